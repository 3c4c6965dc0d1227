/* A clone's tests that what it reads without a log is apart from all that the
   region writes.

   The real loop may make stores that no clone does, so the storage behind each
   written pointer must be named at the start.  Any pointer may lie far from
   its array, as `a - 1900' does, so each access is tested by its address: here
   if a clone makes it, and by the runtime if the real loop stores.  */

#include "gcc/speculate/clone-emitter.h"

#include "gcc/reading/reader.h"
#include "speculate/copies.h"
#include "speculate/stability.h"
#include "gcc/emitting/translate.h"

/* VALUE, which stays the same in the region, before that has begun.  */

tree
ncx_clone_emitter::foresee (ncx_value *value)
{
  const ncx_op *op = value->definition;
  if (!op || !m_guesses->covers[op->block->order])
    return ncx_emitter::value (value);
  std::vector<tree> trees = ncx_operand_trees (
      op, [this] (ncx_value *operand) { return foresee (operand); });
  return keep (
      fold_convert (ncx_type_tree (value->type), ncx_op_tree (op, trees)));
}

/* The storage that ALIAS_CHECK's writes stay in; its start is 0 if unknown. */

ncx_clone_emitter::bounds
ncx_clone_emitter::written_bounds (const ncx_alias_check *alias_check)
{
  ncx_value *pointer = alias_check->written;
  bounds &known = m_bounds[pointer];
  if (known.first)
    return known;
  tree address = keep (fold_convert (sizetype, foresee (pointer)));
  if (pointer->object && pointer->object->size)
    return known = { address, size_int (pointer->object->size) };

  int64_t low, high;
  if (ncx_alias_check_find_offsets (m_guesses, alias_check, &low, &high))
    return known = { keep (size_binop (PLUS_EXPR, address, size_int (low))),
                     size_int (high - low) };
  if (!pointer->object && !pointer->is_unmoved
      && alias_check->watched == NCX_NONE)
    return known = { size_zero_node, size_zero_node };

  m_out.add (call (NCX_RT_CLONE_FIND_BLOCK,
                   fold_convert (ptr_type_node, address),
                   build_int_cst (integer_type_node, alias_check->watched),
                   ncx_take_address (m_words)));
  return known
         = { keep (fold_convert (sizetype, ncx_word_tree (m_words, 0))),
             keep (fold_convert (sizetype, ncx_word_tree (m_words, 1))) };
}

/* Do the SIZE bytes at ADDRESS meet the object?  */

static tree
meets (tree address, tree size, const std::pair<tree, tree> &object)
{
  tree rest = size_binop (MINUS_EXPR, size, size_one_node);
  tree last = size_binop (PLUS_EXPR, fold_convert (sizetype, address), rest);
  return fold_build2 (LT_EXPR, boolean_type_node,
                      ncx_distance_tree (object.first, last),
                      size_binop (PLUS_EXPR, object.second, rest));
}

/* Test what can be at the start, and return the label for when it fails.  */

tree
ncx_clone_emitter::assume_apart ()
{
  tree otherwise = m_out.skip_unless (call (NCX_RT_CLONE_MAY_ASSUME_APART));
  m_doubt = m_out.label ();
  m_out.assign (m_has_met = m_out.variable (sizetype), size_zero_node);
  NCX_FOR_EACH (alias_check, m_guesses->alias_checks)
    {
      bounds target = written_bounds (alias_check);
      jump_if (fold_build2 (EQ_EXPR, boolean_type_node, target.first,
                            size_zero_node),
               otherwise);
      if (!alias_check->slice)
        jump_if (meets (foresee (alias_check->read), size_one_node, target),
                 otherwise);
    }
  return otherwise;
}

/* Note if EFFECT of OP is a read within TARGET or a write outside it.  A
   branch is cheaper, but would keep a loop that has no others from being
   vectorised.  */

void
ncx_clone_emitter::check_address (const ncx_op *op, const ncx_effect *effect,
                                  const bounds &target)
{
  tree address = size_binop (
      PLUS_EXPR,
      fold_convert (sizetype, value (op->operands.at[effect->operand])),
      size_int (effect->offset));
  tree size = effect->size_operand ? fold_convert (
                  sizetype, value (op->operands.at[effect->size_operand]))
                                   : size_int (MAX (effect->size, 1));
  tree is_within = meets (address, size, target);
  tree is_wrong = effect->is_write ? invert_truthvalue (is_within) : is_within;
  if (is_mirrored (op))
    return jump_if (is_wrong, m_doubt);
  m_out.assign (m_has_met, size_binop (BIT_IOR_EXPR, m_has_met,
                                       fold_convert (sizetype, is_wrong)));
}

void
ncx_clone_emitter::check_addresses (const ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    NCX_FOR_EACH (alias_check, m_guesses->alias_checks)
      if (m_doubt
          && (!alias_check->slice
              || (effect->is_write ? alias_check->watched != NCX_NONE
                                   : alias_check->slice == m_slice))
          && (effect->is_write || !m_slice || is_direct (op))
          && !ncx_effect_is_in_copy (present_slice (), op, effect)
          && ncx_alias_check_concerns (m_guesses, alias_check, op, effect))
        check_address (op, effect, m_bounds.at (alias_check->written));
}

/* A slice is about to end, and to be offered to the real loop.  */

void
ncx_clone_emitter::conclude_checks ()
{
  if (m_doubt)
    jump_if (
        fold_build2 (NE_EXPR, boolean_type_node, m_has_met, size_zero_node),
        m_doubt);
}
