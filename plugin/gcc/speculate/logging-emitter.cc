/* A clone's calls of the runtime for loads, stores and the C library, and the
   fast path through the mirror that ncx-guess-abi.h describes.  */

#include "gcc/speculate/logging-emitter.h"

#include "gcc/emitting/translate.h"
#include "gcc/reading/reader.h"

ncx_logging_emitter::ncx_logging_emitter (const ncx_outline &begun, int clone)
    : ncx_emitter (begun), m_clone (m_out.parameter (clone)),
      m_words (m_out.variable (
          build_array_type_nelts (uint64_type_node, NCX_MAX_SLICE_VALUES)))
{
}

void
ncx_logging_emitter::jump_if (tree condition, tree label)
{
  m_out.add (build3 (COND_EXPR, void_type_node, condition,
                     build1 (GOTO_EXPR, void_type_node, label), NULL_TREE));
}

tree
ncx_logging_emitter::imitate (ncx_imitation function,
                              const std::vector<tree> &arguments)
{
  for (size_t i = 0; i < arguments.size (); i++)
    m_out.assign (ncx_word_tree (m_words, i), ncx_to_bits (arguments[i]));
  return call (NCX_RT_CLONE_IMITATE,
               build_int_cst (integer_type_node, function),
               ncx_take_address (m_words));
}

/* An assignment of a structure is a memmove or a memset.  */

std::vector<tree>
ncx_logging_emitter::imitated (const ncx_op *op, std::vector<tree> operands)
{
  if (!op->is_call)
    {
      operands.resize (2, integer_zero_node);
      operands.push_back (size_int (op->effects.at[0]->size));
    }
  return operands;
}

static tree
masked (tree number, uint64_t mask)
{
  return fold_build2 (BIT_AND_EXPR, TREE_TYPE (number), number,
                      build_int_cstu (TREE_TYPE (number), mask));
}

static tree
differ (tree a, tree b)
{
  return build2 (NE_EXPR, boolean_type_node, a, b);
}

/* In integers, since the result is in another object.  */

static tree
shifted (tree address, tree shift)
{
  return fold_convert (
      ptr_type_node,
      build2 (PLUS_EXPR, sizetype, fold_convert (sizetype, address), shift));
}

/* The bytes that OP accesses, as an integer, at OFFSET from POINTER.  */

static tree
bits_at (const ncx_op *op, tree pointer, size_t offset)
{
  tree type
      = build_nonstandard_integer_type (8 * op->effects.at[0]->size, true);
  return build2 (MEM_REF, build_aligned_type (type, BITS_PER_UNIT), pointer,
                 build_int_cst (build_pointer_type (char_type_node), offset));
}

/* The place in the mirror for OP's ADDRESS.  Go to MISSED unless that is
   aligned, and its entry has its page.  */

tree
ncx_logging_emitter::find_page (const ncx_op *op, tree address, tree missed)
{
  const uint64_t size = sizeof (ncx_mirror_entry);
  size_t tag = op->code == NCX_OP_STORE
                   ? offsetof (ncx_mirror_entry, writable)
                   : offsetof (ncx_mirror_entry, readable);
  tree place = masked (
      size_binop (TRUNC_DIV_EXPR, address, size_int (NCX_MIRROR_PAGE / size)),
      (NCX_MIRROR_ENTRIES - 1) * size);
  tree entry = keep (fold_build_pointer_plus (m_clone, place));
  jump_if (differ (masked (address, -uint64_t (NCX_MIRROR_PAGE)
                                        | (op->effects.at[0]->size - 1)),
                   ncx_slot_tree (entry, tag, sizetype)),
           missed);
  tree shift
      = ncx_slot_tree (entry, offsetof (ncx_mirror_entry, shift), sizetype);
  return keep (shifted (address, shift));
}

/* The MEMBER of PIN's entry in the table, which is loaded once.  */

tree
ncx_logging_emitter::pin_member (const ncx_pin *pin, size_t member)
{
  size_t offset = offsetof (ncx_mirror_table, pins)
                  + pin->number * sizeof (ncx_mirror_pin) + member;
  tree &known = m_pin_members[offset];
  if (!known)
    m_out.assign_first (known = m_out.variable (sizetype),
                        ncx_slot_tree (m_clone, offset, sizetype));
  return known;
}

/* As find_page, which is spared if OP lies in PIN.  A load that strays from a
   variable does no harm, so that is not tested.  */

tree
ncx_logging_emitter::find_in_mirror (const ncx_op *op, const ncx_pin *pin,
                                     tree missed)
{
  tree address = keep (fold_convert (sizetype, value (op->operands.at[0])));
  int64_t size = op->effects.at[0]->size;
  if (!pin || size > pin->size)
    return find_page (op, address, missed);
  tree byte = keep (
      shifted (address, pin_member (pin, offsetof (ncx_mirror_pin, shift))));
  if (pin->variable && op->code == NCX_OP_LOAD)
    return byte;
  tree start = pin_member (pin, offsetof (ncx_mirror_pin, start));
  tree found = m_out.label (), place = m_out.variable (ptr_type_node);
  m_out.assign (place, byte);
  jump_if (build2 (LE_EXPR, boolean_type_node,
                   fold_build2 (MINUS_EXPR, sizetype, address, start),
                   size_int (pin->size - size)),
           found);
  m_out.add (build_predict_expr (PRED_COLD_LABEL, NOT_TAKEN));
  if (pin->variable)
    m_out.jump (missed);
  else
    m_out.assign (place, find_page (op, address, missed));
  m_out.land (found);
  return place;
}

/* STATE in each byte.  */

static uint64_t
repeated (int state)
{
  return UINT64_MAX / 255 * state;
}

tree
ncx_logging_emitter::logged_load (const ncx_op *op, bool is_mirrored,
                                  const ncx_pin *pin)
{
  tree type = ncx_type_tree (op->result->type);
  tree result = m_out.variable (type), done = m_out.label ();
  if (is_mirrored)
    {
      tree missed = m_out.label ();
      tree byte = find_in_mirror (op, pin, missed);
      tree unknown = masked (bits_at (op, byte, NCX_TO_STATE),
                             repeated (NCX_BYTE_UNKNOWN));
      jump_if (differ (unknown, build_zero_cst (TREE_TYPE (unknown))), missed);
      m_out.assign (result, ncx_from_bits (type, bits_at (op, byte, 0)));
      m_out.jump (done);
      m_out.land (missed);
      m_out.add (build_predict_expr (PRED_COLD_LABEL, NOT_TAKEN));
    }
  m_out.assign (
      result,
      ncx_from_bits (
          type,
          call (NCX_RT_CLONE_LOAD,
                fold_convert (ptr_type_node, value (op->operands.at[0])),
                build_int_cst (size_type_node, op->effects.at[0]->size))));
  m_out.land (done);
  return result;
}

void
ncx_logging_emitter::logged_store (const ncx_op *op, bool is_mirrored,
                                   const ncx_pin *pin)
{
  tree bits = keep (ncx_to_bits (value (op->operands.at[1])));
  tree done = m_out.label ();
  if (is_mirrored)
    {
      tree missed = m_out.label ();
      tree byte = find_in_mirror (op, pin, missed);
      m_out.assign (bits_at (op, byte, 0), bits);
      m_out.assign (
          bits_at (op, byte, NCX_TO_STATE),
          build_int_cstu (uint64_type_node, repeated (NCX_BYTE_WRITTEN)));
      m_out.jump (done);
      m_out.land (missed);
      m_out.add (build_predict_expr (PRED_COLD_LABEL, NOT_TAKEN));
    }
  m_out.add (call (NCX_RT_CLONE_STORE,
                   fold_convert (ptr_type_node, value (op->operands.at[0])),
                   build_int_cst (size_type_node, op->effects.at[0]->size),
                   bits));
  m_out.land (done);
}

/* Nothing may see a wrong guess.  */

tree
ncx_logging_emitter::finish ()
{
  tree decl = m_out.finish ();
  tree all = build_int_cst (unsigned_type_node, UINT_MAX);
  DECL_ATTRIBUTES (decl) = tree_cons (get_identifier ("no_sanitize"), all,
                                      DECL_ATTRIBUTES (decl));
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (decl) = true;
  return decl;
}
