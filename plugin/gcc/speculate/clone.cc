/* Write the control flow of a run-ahead clone: a copy of a region that other
   threads run, and that tells the runtime where each slice begins and ends,
   with its inputs and outputs.  */

#include "gcc/speculate/clone-emitter.h"

#include "gcc/reading/reader.h"
#include "speculate/calls.h"
#include "speculate/classify.h"
#include "speculate/cost.h"
#include "speculate/library.h"
#include "gcc/emitting/translate.h"

static tree
unsigned_like (tree type)
{
  return build_nonstandard_integer_type (8 * int_size_in_bytes (type), true);
}

tree
ncx_to_bits (tree value)
{
  tree type = TREE_TYPE (value);
  tree_code code = SCALAR_FLOAT_TYPE_P (type) ? VIEW_CONVERT_EXPR : NOP_EXPR;
  return fold_convert (uint64_type_node,
                       fold_build1 (code, unsigned_like (type), value));
}

tree
ncx_from_bits (tree type, tree bits)
{
  return fold_build1 (SCALAR_FLOAT_TYPE_P (type) ? VIEW_CONVERT_EXPR
                                                 : NOP_EXPR,
                      type, fold_convert (unsigned_like (type), bits));
}

tree
ncx_word_tree (tree words, int number)
{
  return build4 (ARRAY_REF, TREE_TYPE (TREE_TYPE (words)), words,
                 size_int (number), NULL_TREE, NULL_TREE);
}

ncx_clone_emitter::ncx_clone_emitter (const ncx_guesses *guesses,
                                      location_t location)
    : ncx_logging_emitter ({ location, { "ncx_args", "ncx_clone" } }, 1),
      m_guesses (guesses), m_callees (guesses), m_end (m_out.label ())
{
}

/* Have the user's code pass VALUE, and return where.  */

tree
ncx_clone_emitter::argument (const ncx_value *value)
{
  size_t offset = m_result.size;
  m_result.arguments.emplace_back (value, offset);
  m_result.size += ROUND_UP (value->type.size, 8);
  return ncx_slot_tree (m_out.parameter (0), offset,
                        ncx_type_tree (value->type));
}

/* The user's own variables are reached at their real addresses, since the
   clone's stores never get there.  */

tree
ncx_clone_emitter::declare (ncx_value *value)
{
  tree known = m_out.variable (ncx_type_tree (value->type));
  bool is_own = value->definition
                && m_guesses->covers[value->definition->block->order];
  m_out.assign_first (known, is_own ? build_zero_cst (TREE_TYPE (known))
                                    : argument (value));
  return known;
}

/* What cannot be done on a guess is taken to succeed: it yields zero, or some
   address that is not null.  Slices have no such operations.  */

tree
ncx_clone_emitter::outcome (const ncx_op *op)
{
  tree type = ncx_type_tree (op->result->type);
  if (ncx_op_finds_locale (op))
    return argument (op->result);
  if (ncx_op_is_pure (op)
      && (!op->is_call || m_guesses->freedom_of (op) != NCX_CALL_NOWHERE))
    return ncx_op_tree (op, operands (op));
  if (m_slice && ncx_user_call_of (m_guesses, op))
    return call_user (op);
  if (op->code == NCX_OP_LOAD)
    return load (op);
  if (ncx_op_imitation (op) != NCX_IMITATE_NOTHING)
    return ncx_from_bits (type, imitate (op));
  return POINTER_TYPE_P (type) ? m_out.parameter (0) : build_zero_cst (type);
}

void
ncx_clone_emitter::visit (const ncx_op *op)
{
  m_out.move_to (op->place.native);
  check_addresses (op);
  if (op->code == NCX_OP_ABORT)
    m_out.jump (m_end);
  else if (is_direct (op))
    access_directly (op);
  else if (op->code == NCX_OP_STORE && ncx_access_is_word (op))
    logged_store (op, is_mirrored (op));
  else if (op->result)
    m_out.assign (value (op->result), outcome (op));
  else if (m_slice && ncx_user_call_of (m_guesses, op))
    m_out.add (call_user (op));
  else if (ncx_op_imitation (op) != NCX_IMITATE_NOTHING)
    m_out.add (imitate (op));
}

void
ncx_clone_emitter::begin_slice (int number)
{
  NCX_FOR_EACH (input, m_guesses->slices.at[number]->inputs)
    m_out.assign (ncx_word_tree (m_words, input_index),
                  ncx_to_bits (value (input)));
  m_out.add (build3 (COND_EXPR, void_type_node,
                     call (NCX_RT_CLONE_BEGIN,
                           build_int_cst (integer_type_node, number),
                           ncx_take_address (m_words)),
                     NULL_TREE,
                     build1 (GOTO_EXPR, void_type_node,
                             m_past_slice[number] = m_out.label ())));
  enter (m_guesses->slices.at[number]);
}

void
ncx_clone_emitter::end_slice (int number)
{
  const ncx_guessed_slice *slice = m_guesses->slices.at[number];
  conclude_checks ();
  leave (slice);
  NCX_FOR_EACH (output, slice->outputs)
    m_out.assign (ncx_word_tree (m_words, output_index),
                  ncx_to_bits (value (output)));
  m_out.add (call (NCX_RT_CLONE_END, build_int_cst (integer_type_node, number),
                   ncx_take_address (m_words)));
  m_out.land (m_past_slice[number]);
  NCX_FOR_EACH (output, slice->outputs)
    m_out.assign (value (output),
                  ncx_from_bits (ncx_type_tree (output->type),
                                 ncx_word_tree (m_words, output_index)));
}

/* End and begin the slices that do so before operation OP of BLOCK.  */

void
ncx_clone_emitter::add_borders (const ncx_block *block, int op)
{
  NCX_FOR_EACH (slice, m_guesses->slices)
    if (slice->end.block == block && slice->end.op == op)
      end_slice (slice_index);
  NCX_FOR_EACH (slice, m_guesses->slices)
    if (slice->start.block == block && slice->start.op == op)
      begin_slice (slice_index);
  m_slice = nullptr;
  NCX_FOR_EACH (slice, m_guesses->slices)
    if (ncx_slice_includes (slice, block, op))
      m_slice = slice;
}

/* A block is passed through many times, so a costly loop that is no slice ends
   the pass.  */

bool
ncx_clone_emitter::is_too_long (const ncx_block *block) const
{
  if (!m_guesses->is_block || block != block->loop->header)
    return false;
  NCX_FOR_EACH (slice, m_guesses->slices)
    if (slice->blocks[block->order])
      return false;
  return ncx_loop_cost (m_guesses->function, block->loop) >= NCX_LEAST_COST;
}

void
ncx_clone_emitter::go (const ncx_block *from, const ncx_block *to)
{
  if (!m_guesses->covers[to->order] || is_too_long (to))
    return m_out.jump (m_end);
  pass_to_phis (from, to);
  m_out.jump (label (to));
}

void
ncx_clone_emitter::end_block (const ncx_block *block)
{
  NCX_FOR_EACH (branch, m_guesses->open_branches)
    if (branch->block == block)
      return add_branch (branch,
                         call (NCX_RT_CLONE_BRANCH,
                               build_int_cst (integer_type_node, branch_index),
                               condition (branch)));
  add_ending (block, m_end);
}

/* Every clone visits every node, so a list's cache misses would not be shared
   out.  This hides some of them behind slices.  */

void
ncx_clone_emitter::prefetch_next_node (const ncx_op *phi)
{
  int64_t offset;
  if (phi->result->type.kind != NCX_TYPE_POINTER
      || !ncx_phi_walks_list (phi, &offset))
    return;
  tree at_end = m_out.skip_unless (build2 (
      NE_EXPR, boolean_type_node, value (phi->result), null_pointer_node));
  m_out.add (build_call_expr (
      builtin_decl_explicit (BUILT_IN_PREFETCH), 1,
      ncx_slot_tree (value (phi->result), offset, ptr_type_node)));
  m_out.land (at_end);
}

void
ncx_clone_emitter::add_block (const ncx_block *block)
{
  m_out.land (label (block));
  take_phis (block);
  if (block == m_guesses->entry && !m_guesses->is_block)
    {
      m_out.add (call (NCX_RT_CLONE_STEP));
      NCX_FOR_EACH (phi, block->phis)
        prefetch_next_node (phi);
    }
  if (m_guesses->closes && m_guesses->closes[block->order])
    m_out.add (call (NCX_RT_CLONE_CLOSE));
  NCX_FOR_EACH (op, block->ops)
    {
      add_borders (block, op_index);
      visit (op);
    }
  add_borders (block, block->ops.count);
  end_block (block);
}

void
ncx_clone_emitter::add_blocks ()
{
  NCX_FOR_EACH_COVERED (block, m_guesses)
    add_block (block);
  forget_labels ();
}

/* The entry comes first, and its phis start from their present values.  The
   code is written again, with more logging, for when a run-time alias check
   fails.  */

ncx_clone_function
ncx_clone_emitter::build ()
{
  NCX_FOR_EACH (phi, m_guesses->entry->phis)
    m_out.assign (incoming (phi), argument (phi->result));
  fetch_copies (&m_guesses->between);
  if (m_guesses->alias_checks.count)
    {
      tree otherwise = assume_apart ();
      add_blocks ();
      m_out.land (m_doubt);
      m_out.add (call (NCX_RT_CLONE_DOUBT));
      m_out.jump (m_end);
      m_out.land (otherwise);
      m_doubt = NULL_TREE;
    }
  add_blocks ();
  m_out.land (m_end);
  m_result.decl = finish ();
  return m_result;
}

ncx_clone_function
ncx_clone_build (const ncx_guesses *guesses, location_t location)
{
  return ncx_clone_emitter (guesses, location).build ();
}
