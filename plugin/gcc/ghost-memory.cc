/* A ghost's accesses.  They go through the runtime, which logs them, unless
   they read what is stable or stay in a copy.  */

#include "ghost-emitter.h"

#include "reader.h"
#include "speculate/copies.h"
#include "speculate/stability.h"
#include "translate.h"

static tree
distance (tree from, tree to)
{
  return fold_build2 (MINUS_EXPR, sizetype, fold_convert (sizetype, to),
                      fold_convert (sizetype, from));
}

static tree
is_at_most (tree left, tree right)
{
  return fold_build2 (LE_EXPR, boolean_type_node,
                      fold_convert (sizetype, left),
                      fold_convert (sizetype, right));
}

static tree
both (tree first, tree second)
{
  return fold_build2 (TRUTH_AND_EXPR, boolean_type_node, first, second);
}

void
ncx_ghost_emitter::jump_if (tree condition, tree label)
{
  m_out.add (build3 (COND_EXPR, void_type_node, condition,
                     build1 (GOTO_EXPR, void_type_node, label), NULL_TREE));
}

tree
ncx_ghost_emitter::copy_address (const ncx_object *object)
{
  tree &known = m_copies[object];
  if (!known)
    suppress_warning (known = own_copy (object));
  return ncx_take_address (known);
}

tree
ncx_ghost_emitter::value (ncx_value *value)
{
  return value->object && ncx_pointer_is_in_copy (m_slice, value)
             ? copy_address (value->object)
             : ncx_emitter::value (value);
}

tree
ncx_ghost_emitter::imitate (ncx_imitation function,
                            const std::vector<tree> &arguments)
{
  for (size_t i = 0; i < arguments.size (); i++)
    m_out.assign (ncx_word_tree (m_words, i), ncx_to_bits (arguments[i]));
  return call (NCX_RT_GHOST_IMITATE,
               build_int_cst (integer_type_node, function),
               ncx_take_address (m_words));
}

/* An assignment of a structure is a memmove or a memset.  */

tree
ncx_ghost_emitter::imitate (const ncx_op *op)
{
  std::vector<tree> arguments = operands (op);
  if (!op->is_call)
    {
      arguments.resize (2, integer_zero_node);
      arguments.push_back (size_int (op->effects.at[0]->size));
    }
  if (!op->effects.count || !ncx_op_writes (op)
      || !ncx_effect_is_in_copy (m_slice, op, op->effects.at[0]))
    return imitate (ncx_op_imitation (op), arguments);
  check_bounds (op, op->effects.at[0]);
  return imitate (NCX_IMITATE_FETCH, arguments);
}

tree
ncx_ghost_emitter::load (const ncx_op *op)
{
  if (!ncx_access_is_word (op))
    return ncx_op_tree (op, operands (op));
  return ncx_from_bits (
      ncx_type_tree (op->result->type),
      call (NCX_RT_GHOST_LOAD,
            fold_convert (ptr_type_node, value (op->operands.at[0])),
            build_int_cst (size_type_node, op->effects.at[0]->size)));
}

void
ncx_ghost_emitter::store (const ncx_op *op)
{
  if (ncx_access_is_word (op))
    m_out.add (call (NCX_RT_GHOST_STORE,
                     fold_convert (ptr_type_node, value (op->operands.at[0])),
                     build_int_cst (size_type_node, op->effects.at[0]->size),
                     ncx_to_bits (value (op->operands.at[1]))));
}

/* Only the reads of slices have presumptions.  */

bool
ncx_ghost_emitter::is_direct (const ncx_op *op) const
{
  ncx_stability least = m_slice && m_doubt ? NCX_STABLE_IF_APART : NCX_STABLE;
  if (op->code != NCX_OP_LOAD && !(m_slice && op->effects.count))
    return false;
  NCX_FOR_EACH (effect, op->effects)
    if (!ncx_effect_is_in_copy (m_slice, op, effect)
        && ncx_effect_stability (m_guesses, op, effect) < least)
      return false;
  return true;
}

/* On a wrong guess a subscript may be anything.  */

void
ncx_ghost_emitter::check_bounds (const ncx_op *op, const ncx_effect *effect)
{
  ncx_value *address = op->operands.at[effect->operand];
  ncx_values origins = ncx_address_origins (address, nullptr);
  tree inside = m_out.label ();
  NCX_FOR_EACH (origin, origins.all)
    {
      tree room = size_int (origin->object->size);
      tree size = effect->size_operand
                      ? value (op->operands.at[effect->size_operand])
                      : size_int (effect->size);
      jump_if (both (is_at_most (size, room),
                     is_at_most (distance (value (origin), value (address)),
                                 distance (size, room))),
               inside);
    }
  m_out.jump (m_end);
  m_out.land (inside);
}

void
ncx_ghost_emitter::access_directly (const ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write)
      check_bounds (op, effect);
  add_op (op, operands (op));
}

void
ncx_ghost_emitter::enter (const ncx_guessed_slice *slice)
{
  m_slice = slice;
  NCX_FOR_EACH (copy, slice->copies)
    if (copy->is_fetched)
      m_out.add (imitate (NCX_IMITATE_FETCH,
                          { value (copy->object->address),
                            ncx_emitter::value (copy->object->address),
                            size_int (copy->object->size) }));
  NCX_FOR_EACH (input, slice->inputs)
    if (ncx_pointer_is_in_copy (slice, input))
      {
        ncx_value *origin = ncx_address_origins (input, nullptr).all.at[0];
        m_unmoved[input] = keep (value (input));
        m_out.assign (value (input), fold_build_pointer_plus (
                                         value (origin),
                                         distance (ncx_emitter::value (origin),
                                                   value (input))));
      }
  NCX_FOR_EACH (presumption, m_guesses->presumptions)
    if (presumption->slice == slice
        && !ncx_slice_defines (slice, presumption->read))
      guard (presumption->read);
}

void
ncx_ghost_emitter::leave (const ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (input, slice->inputs)
    if (ncx_pointer_is_in_copy (slice, input))
      m_out.assign (value (input), m_unmoved.at (input));
  NCX_FOR_EACH (copy, slice->copies)
    if (copy->is_returned)
      m_out.add (imitate (NCX_IMITATE_MEMMOVE,
                          { ncx_emitter::value (copy->object->address),
                            copy_address (copy->object),
                            size_int (copy->object->size) }));
}

/* VALUE, which stays the same in the region, before that has begun.  */

tree
ncx_ghost_emitter::foresee (ncx_value *value)
{
  const ncx_op *op = value->definition;
  if (!op || !m_guesses->covers[op->block->order])
    return ncx_emitter::value (value);
  std::vector<tree> trees = ncx_operand_trees (
      op, [this] (ncx_value *operand) { return foresee (operand); });
  return keep (
      fold_convert (ncx_type_tree (value->type), ncx_op_tree (op, trees)));
}

ncx_ghost_emitter::bounds
ncx_ghost_emitter::bounds_around (ncx_value *pointer)
{
  bounds &known = m_bounds[pointer];
  if (known.first)
    return known;
  if (pointer->object && pointer->object->size)
    return known = { keep (fold_convert (sizetype, foresee (pointer))),
                     size_int (pointer->object->size) };
  m_out.add (call (NCX_RT_GHOST_FIND_BLOCK,
                   fold_convert (ptr_type_node, foresee (pointer)),
                   ncx_take_address (m_words)));
  return known = { keep (ncx_word_tree (m_words, 0)),
                   keep (ncx_word_tree (m_words, 1)) };
}

/* Does POINTER point into the object, or just past it?  */

static tree
points_into (tree pointer, const std::pair<tree, tree> &object)
{
  return is_at_most (distance (object.first, pointer), object.second);
}

/* Test what can be at the start, and return the label for when it fails.  It
   is enough to know one of two objects.  */

tree
ncx_ghost_emitter::presume ()
{
  tree otherwise = m_out.skip_unless (call (NCX_RT_GHOST_MAY_PRESUME));
  m_doubt = m_out.label ();
  NCX_FOR_EACH (presumption, m_guesses->presumptions)
    {
      ncx_value *read = presumption->read, *written = presumption->written;
      bounds target = bounds_around (written);
      if (presumption->slice)
        continue;
      bounds source = bounds_around (read);
      jump_if (both (points_into (foresee (read), target),
                     points_into (foresee (written), source)),
               otherwise);
    }
  return otherwise;
}

/* POINTER has just got its value.  */

void
ncx_ghost_emitter::guard (ncx_value *pointer)
{
  NCX_FOR_EACH (presumption, m_guesses->presumptions)
    if (m_doubt && m_slice && presumption->slice == m_slice
        && presumption->read == pointer)
      jump_if (
          points_into (value (pointer), m_bounds.at (presumption->written)),
          m_doubt);
}
