/* Breaks, returns, error exits and failed assertions.

   An exit in the lead-in is known before any work is done for later trips.
   Any other is found while those are under way.  They are then undone from a
   log, which is enough only if they can do no harm: they must not fault on
   data that the program would never have looked at.

   Tests: testsuite/ncx.dg/ordered/exits.c.  */

#include "ordered/steps.h"

#include "analysis/simplify.h"
#include "analysis/slice.h"

/* Does the count of trips allow for all that BLOCK's branch tests?  */

static bool
is_plain_limit (const struct ncx_loop *root, const struct ncx_op *branch)
{
  const struct ncx_op *test
      = ncx_value_strip (branch->operands.at[0])->definition;
  NCX_FOR_EACH (limit, root->trips->limits)
    if (limit->exit == branch->block)
      return test && ncx_op_is_comparison (test)
             && ncx_value_strip (test->operands.at[0])->type.bits > 1;
  return false;
}

bool
ncx_ordered_find_exits (struct ncx_ordered_plan *ordered, bool is_counted)
{
  const struct ncx_loop *root = ordered->plan->body->root;
  NCX_FOR_EACH (block, ordered->blocks)
    {
      const struct ncx_block *source = block->block;
      if (source == ncx_loop_latch (root)
              ? source->successors.count == 1
              : block->successors.count == source->successors.count)
        continue;
      const struct ncx_op *branch = ncx_block_ending (source, NCX_OP_BRANCH);
      if (!branch || block->successors.count != 1)
        return false;
      ncx_node_of (ordered, branch)->is_exit
          = !ncx_block_leaves (source, root)
            || !(is_counted || is_plain_limit (root, branch));
    }

  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_exit)
      NCX_FOR_EACH (reference, ordered->plan->references)
        reference->is_conditional = reference->loop != NULL;
  return true;
}

/* Is VALUE the same whatever the arrays hold?  Values that have MARK are.  */

static bool
ignores_data (const struct ncx_body *body, struct ncx_value *value, int mark)
{
  const struct ncx_op *op = value->definition;
  if (!op || value->mark == mark || ncx_body_is_invariant (body, value))
    return true;
  value->mark = mark;
  if (op->code == NCX_OP_PHI
          ? !ncx_induction_of (op)
                || !ncx_loop_has_plain_count (op->block->loop)
          : !ncx_op_is_pure (op) && op->code != NCX_OP_ALLOCATE)
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!ignores_data (body, operand, mark))
      return false;
  return true;
}

/* Can OP run in a trip that the program never reaches?  The runtime checks the
   bounds of shared accesses.  */

static bool
is_harmless (const struct ncx_body *body, const struct ncx_op *op)
{
  int mark = ncx_mark_new ();
  if (op->code == NCX_OP_BULK && op->is_confined)
    return false;
  NCX_FOR_EACH (effect, op->effects)
    if (effect->reference
            ? !ncx_poly_is_affine (effect->reference->address)
                  || !ncx_poly_is_affine (effect->reference->size)
            : !(effect->size || effect->size_operand)
                  || !ignores_data (body, op->operands.at[effect->operand],
                                    mark)
                  || !ignores_data (
                      body, op->operands.at[effect->size_operand], mark))
      return false;
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return ncx_body_is_invariant (body, op->operands.at[1]);
  if (op->code == NCX_OP_ALLOCATE)
    return !op->result || ignores_data (body, op->result, mark);
  return !op->is_call || op->name; /* A function of the user might not end.  */
}

/* Would the user's loop repeat an effect of the lead-in, if it took over at
   the start of the trip in which EXIT is met?  */

static bool
follows_effect (const struct ncx_ordered_plan *ordered,
                const struct ncx_node *exit)
{
  NCX_FOR_EACH (node, ordered->nodes)
    {
      const struct ncx_op *op = node->op;
      if (node->stage == NCX_LEAD_IN
          && (op->code == NCX_OP_CALL
              || (ncx_op_writes (op)
                  && ncx_op_is_shared (ordered->plan->body, op)))
          && !ncx_op_precedes (exit->op, op))
        return true;
    }
  return false;
}

/* Can one trip fill a log of any length?  */

static bool
logs_without_bound (const struct ncx_ordered_plan *ordered)
{
  int64_t last;
  NCX_FOR_EACH (block, ordered->blocks)
    for (const struct ncx_loop *loop = block->block->loop;
         block->transfers.count && loop->parent; loop = loop->parent)
      if (!loop->trips->counter
          || !ncx_poly_is_constant (loop->trips->counter->b, &last)
          || block->frequency > NCX_TERM_CAPACITY)
        return true;
  return false;
}

bool
ncx_ordered_settle_exits (struct ncx_ordered_plan *ordered)
{
  ordered->ends_in_lead_in = true;
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_exit)
      {
        ordered->speculates |= node->stage != NCX_LEAD_IN;
        ordered->logs_stores[NCX_TAIL] |= node->stage == NCX_TAIL;
        if (node->stage == NCX_LEAD_IN && follows_effect (ordered, node))
          ordered->ends_in_lead_in = false;
      }
  if (ordered->speculates || !ordered->ends_in_lead_in
      || logs_without_bound (ordered))
    {
      ordered->flags |= NCX_ORDERED_UNDOES;
      ordered->logs_stores[NCX_LEAD_IN] = true;
      ordered->logs_stores[NCX_WORK] = true;
    }

  NCX_FOR_EACH (node, ordered->nodes)
    if (node->stage == NCX_TAIL
            ? ordered->logs_stores[NCX_TAIL] && ncx_op_ordered_state (node->op)
            : ordered->speculates
                  && !is_harmless (ordered->plan->body, node->op))
      return false;
  return true;
}
