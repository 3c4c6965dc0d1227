/* A clone's tests that what it reads without a log is apart from all that the
   region writes.  */

#include "gcc/speculate/clone-emitter.h"

#include "gcc/reading/reader.h"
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

ncx_clone_emitter::bounds
ncx_clone_emitter::bounds_around (ncx_value *pointer)
{
  bounds &known = m_bounds[pointer];
  if (known.first)
    return known;
  if (pointer->object && pointer->object->size)
    return known = { keep (fold_convert (sizetype, foresee (pointer))),
                     size_int (pointer->object->size) };
  m_out.add (call (NCX_RT_CLONE_FIND_BLOCK,
                   fold_convert (ptr_type_node, foresee (pointer)),
                   ncx_take_address (m_words)));
  return known = { keep (ncx_word_tree (m_words, 0)),
                   keep (ncx_word_tree (m_words, 1)) };
}

/* Does POINTER point into the object, or just past it?  */

static tree
points_into (tree pointer, const std::pair<tree, tree> &object)
{
  return ncx_at_most_tree (ncx_distance_tree (object.first, pointer),
                           object.second);
}

/* Or just below it?  */

static tree
points_near (tree pointer, const std::pair<tree, tree> &object)
{
  return fold_build2 (
      TRUTH_OR_EXPR, boolean_type_node, points_into (pointer, object),
      ncx_at_most_tree (ncx_distance_tree (pointer, object.first),
                        size_int (NCX_POINTER_SLACK)));
}

/* Is the object known, and ADDRESS one of its bytes?  */

static tree
lies_in (tree address, const std::pair<tree, tree> &object)
{
  return fold_build2 (
      TRUTH_AND_EXPR, boolean_type_node,
      fold_build2 (NE_EXPR, boolean_type_node, object.first, size_zero_node),
      fold_build2 (LT_EXPR, boolean_type_node,
                   ncx_distance_tree (object.first, address), object.second));
}

/* Test what can be at the start, and return the label for when it fails.  It
   is enough to know one of two objects.  */

tree
ncx_clone_emitter::assume_apart ()
{
  tree otherwise = m_out.skip_unless (call (NCX_RT_CLONE_MAY_ASSUME_APART));
  m_doubt = m_out.label ();
  NCX_FOR_EACH (alias_check, m_guesses->alias_checks)
    {
      ncx_value *read = alias_check->read, *written = alias_check->written;
      bounds target = bounds_around (written);
      if (alias_check->slice)
        continue;
      bounds source = bounds_around (read);
      jump_if (fold_build2 (TRUTH_AND_EXPR, boolean_type_node,
                            points_near (foresee (read), target),
                            points_near (foresee (written), source)),
               otherwise);
    }
  return otherwise;
}

/* POINTER has just got its value.  */

void
ncx_clone_emitter::guard (ncx_value *pointer)
{
  NCX_FOR_EACH (alias_check, m_guesses->alias_checks)
    if (m_doubt && m_slice && alias_check->slice == m_slice
        && alias_check->read == pointer)
      jump_if (
          points_into (value (pointer), m_bounds.at (alias_check->written)),
          m_doubt);
}

/* A pointer such as `a - 1900' does not tell its array, but the addresses that
   it leads to do.  Each write is tested at once.  Of reads, which are many,
   only the last of a slice is.  */

void
ncx_clone_emitter::sample (const ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    NCX_FOR_EACH (alias_check, m_guesses->alias_checks)
      {
        if (!m_doubt || !(effect->is_write || (m_slice && is_direct (op)))
            || !ncx_alias_check_concerns (m_guesses, alias_check, op, effect))
          continue;
        tree address = fold_build2 (
            PLUS_EXPR, sizetype,
            fold_convert (sizetype, value (op->operands.at[effect->operand])),
            size_int (effect->offset));
        if (effect->is_write)
          jump_if (lies_in (address, m_bounds.at (alias_check->read)),
                   m_doubt);
        else
          m_out.assign (last_read (alias_check), address);
      }
}

tree
ncx_clone_emitter::last_read (const ncx_alias_check *alias_check)
{
  tree &known = m_last_reads[alias_check];
  if (!known)
    m_out.assign_first (known = m_out.variable (sizetype), size_zero_node);
  return known;
}

/* SLICE is about to end.  */

void
ncx_clone_emitter::test_samples (const ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (alias_check, m_guesses->alias_checks)
    if (m_doubt && (!alias_check->slice || alias_check->slice == slice))
      jump_if (lies_in (last_read (alias_check),
                        m_bounds.at (alias_check->written)),
               m_doubt);
}
