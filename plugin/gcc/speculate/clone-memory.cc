/* A clone's accesses.  They go through the runtime, which logs them, unless
   they read what is stable or stay in a copy.  */

#include "gcc/speculate/clone-emitter.h"

#include "gcc/reading/reader.h"
#include "speculate/copies.h"
#include "speculate/pins.h"
#include "speculate/stability.h"
#include "gcc/emitting/translate.h"

tree
ncx_distance_tree (tree from, tree to)
{
  return fold_build2 (MINUS_EXPR, sizetype, fold_convert (sizetype, to),
                      fold_convert (sizetype, from));
}

tree
ncx_at_most_tree (tree left, tree right)
{
  return fold_build2 (LE_EXPR, boolean_type_node,
                      fold_convert (sizetype, left),
                      fold_convert (sizetype, right));
}

tree
ncx_clone_emitter::copy_address (const ncx_object *object)
{
  tree &known = m_copies[object];
  if (!known)
    suppress_warning (known = own_copy (object));
  return ncx_take_address (known);
}

/* The slice, or the code between slices, that is being written, for its
 * copies.  */

const ncx_guessed_slice *
ncx_clone_emitter::present_slice () const
{
  return m_slice ? m_slice : &m_guesses->between;
}

tree
ncx_clone_emitter::value (ncx_value *value)
{
  return value->object && ncx_pointer_is_in_copy (present_slice (), value)
             ? copy_address (value->object)
             : ncx_emitter::value (value);
}

tree
ncx_clone_emitter::imitate (const ncx_op *op)
{
  std::vector<tree> arguments = imitated (op, operands_in_spans (op));
  if (!op->effects.count || !ncx_op_writes (op)
      || !ncx_effect_is_in_copy (present_slice (), op, op->effects.at[0]))
    return imitate (ncx_op_imitation (op), arguments);
  check_bounds (op, op->effects.at[0]);
  return imitate (NCX_IMITATE_FETCH, arguments);
}

/* The fast path is worth its code only in a loop.  */

bool
ncx_clone_emitter::is_mirrored (const ncx_op *op) const
{
  return m_slice && m_slice->is_mirrored
         && op->block->loop != m_guesses->level;
}

tree
ncx_clone_emitter::load (const ncx_op *op)
{
  return ncx_access_is_word (op) ? logged_load (op, is_mirrored (op))
                                 : ncx_op_tree (op, operands (op));
}

/* A slice's call of one of the file's functions; see speculate/calls.h.  */

tree
ncx_clone_emitter::call_user (const ncx_op *op)
{
  if (m_slice->calls_clones)
    return m_callees.call (op, m_clone, operands (op));
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write)
      check_bounds (op, effect);
  return ncx_op_tree (op, operands (op));
}

/* Only the reads of slices have run-time alias checks.  */

bool
ncx_clone_emitter::is_direct (const ncx_op *op) const
{
  ncx_stability least = m_slice && m_doubt ? NCX_STABLE_IF_APART : NCX_STABLE;
  if (!op->effects.count || op->code > NCX_OP_BULK
      || (!m_slice && op->is_call))
    return false;
  NCX_FOR_EACH (effect, op->effects)
    if (!ncx_effect_is_in_copy (present_slice (), op, effect)
        && ncx_effect_stability (m_guesses, op, effect) < least)
      return false;
  return true;
}

/* On a wrong guess a subscript may be anything.  */

void
ncx_clone_emitter::check_bounds (const ncx_op *op, const ncx_effect *effect)
{
  if (ncx_effect_span (m_slice, effect, nullptr))
    return;
  ncx_value *address = op->operands.at[effect->operand];
  ncx_values origins = ncx_address_origins (address, nullptr);
  tree inside = m_out.label ();
  NCX_FOR_EACH (origin, origins.all)
    {
      tree room = size_int (origin->object->size);
      tree size = effect->size_operand
                      ? value (op->operands.at[effect->size_operand])
                      : size_int (effect->size);
      jump_if (
          fold_build2 (TRUTH_AND_EXPR, boolean_type_node,
                       ncx_at_most_tree (size, room),
                       ncx_at_most_tree (
                           ncx_distance_tree (value (origin), value (address)),
                           ncx_distance_tree (size, room))),
          inside);
    }
  m_out.jump (m_end);
  m_out.land (inside);
}

void
ncx_clone_emitter::access_directly (const ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write)
      check_bounds (op, effect);
  add_op (op, operands_in_spans (op));
}

void
ncx_clone_emitter::fetch_copies (const ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (copy, slice->copies)
    if (copy->is_fetched)
      m_out.add (imitate (NCX_IMITATE_FETCH,
                          { copy_address (copy->object),
                            ncx_emitter::value (copy->object->address),
                            size_int (copy->object->size) }));
}

void
ncx_clone_emitter::pin_variables ()
{
  std::vector<tree> arguments = { size_int (m_guesses->pins.count) };
  NCX_FOR_EACH (pin, m_guesses->pins)
    {
      int64_t offset;
      ncx_value *start = ncx_pin_start (m_guesses, m_slice, pin, &offset);
      arguments.push_back (
          start ? fold_build_pointer_plus_hwi (value (start), offset)
                : null_pointer_node);
      arguments.push_back (size_int (pin->size));
    }
  m_out.add (imitate (NCX_IMITATE_PIN, arguments));
}

void
ncx_clone_emitter::enter (const ncx_guessed_slice *slice)
{
  m_slice = slice;
  if (slice->calls_clones && m_guesses->pins.count)
    pin_variables ();
  fetch_copies (slice);
  NCX_FOR_EACH (span, slice->spans)
    open_span (span);
  NCX_FOR_EACH (input, slice->inputs)
    if (ncx_pointer_is_in_copy (slice, input))
      {
        ncx_value *origin = ncx_address_origins (input, nullptr).all.at[0];
        m_unmoved[input] = keep (value (input));
        m_out.assign (
            value (input),
            fold_build_pointer_plus (
                value (origin), ncx_distance_tree (ncx_emitter::value (origin),
                                                   value (input))));
      }
}

void
ncx_clone_emitter::leave (const ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (input, slice->inputs)
    if (ncx_pointer_is_in_copy (slice, input))
      m_out.assign (value (input), m_unmoved.at (input));
  NCX_FOR_EACH (span, slice->spans)
    close_span (span);
  NCX_FOR_EACH (copy, slice->copies)
    if (copy->is_returned)
      m_out.add (imitate (NCX_IMITATE_MEMMOVE,
                          { ncx_emitter::value (copy->object->address),
                            copy_address (copy->object),
                            size_int (copy->object->size) }));
}
