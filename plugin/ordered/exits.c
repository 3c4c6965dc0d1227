/* Breaks, returns, error exits and failed assertions.

   An exit in the lead-in is known before any work is done for later trips.
   Any other is found while those are under way.  They are then undone from a
   log, which is enough only if they can do no harm: they must not fault on
   data that the program would never have looked at.  So a subscript or a
   divisor that comes from data is checked first, and the chunk is given up if
   it is bad.  The user's loop then finds out whether that trip is reached.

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

static bool
has_plain_counts (const struct ncx_loop *loop)
{
  return !loop->parent
         || (ncx_loop_has_plain_count (loop)
             && has_plain_counts (loop->parent));
}

/* The runtime bounds the shared accesses that need no check.  */

bool
ncx_effect_needs_check (const struct ncx_body *body, const struct ncx_op *op,
                        const struct ncx_effect *effect)
{
  const struct ncx_reference *reference = effect->reference;
  int mark = ncx_mark_new ();
  if (ncx_effect_is_shared (effect))
    return !ncx_poly_is_affine (reference->address)
           || !ncx_poly_is_affine (reference->size)
           || !has_plain_counts (op->block->loop);
  return !(effect->size || effect->size_operand)
         || !ignores_data (body, op->operands.at[effect->operand], mark)
         || !ignores_data (body, op->operands.at[effect->size_operand], mark);
}

/* Is it known which storage EFFECT, of OP, has to stay in?  */

static bool
can_check (const struct ncx_op *op, const struct ncx_effect *effect)
{
  const struct ncx_reference *reference = effect->reference;
  if (!effect->size)
    return false;
  if (reference)
    return reference->home
           && (!reference->private_array || reference->private_array->low);
  const struct ncx_object *local
      = ncx_address_anchor (op->operands.at[effect->operand])->object;
  return local && local->size;
}

/* Can NODE run in a trip that the program never reaches, perhaps after a
   check? A function of the user's might not end.  */

static bool
make_harmless (const struct ncx_body *body, struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  if (op->is_foreign || (op->code == NCX_OP_BULK && op->is_confined))
    return false;
  NCX_FOR_EACH (effect, op->effects)
    if (ncx_effect_needs_check (body, op, effect))
      {
        if (!can_check (op, effect))
          return false;
        node->is_checked = true;
      }
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    node->is_checked = op->operands.at[1]->kind != NCX_VALUE_CONSTANT;
  if (op->code == NCX_OP_ALLOCATE)
    return !op->result || ignores_data (body, op->result, ncx_mark_new ());
  return !op->is_call || op->name;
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
          && (op->code == NCX_OP_CALL || op->has_state
              || (ncx_op_writes (op)
                  && ncx_op_is_shared (ordered->plan->body, op)))
          && !ncx_op_precedes (exit->op, op))
        return true;
    }
  return false;
}

/* Does a stage before the tail write a log in BLOCK?  */

static bool
fills_log (const struct ncx_trip_block *block)
{
  NCX_FOR_EACH (node, block->ops)
    if (node->op->code == NCX_OP_TERM && node->stage != NCX_TAIL)
      return true;
  return block->transfers.count > 0;
}

/* Can one trip fill a log of any length?  */

static bool
logs_without_bound (const struct ncx_ordered_plan *ordered)
{
  int64_t last;
  NCX_FOR_EACH (block, ordered->blocks)
    for (const struct ncx_loop *loop = block->block->loop;
         loop->parent && fills_log (block); loop = loop->parent)
      if (!loop->trips->counter
          || !ncx_poly_is_constant (loop->trips->counter->b, &last)
          || block->frequency > NCX_TERM_CAPACITY)
        return true;
  return false;
}

/* Does the work store to shared memory in BLOCK?  */

static bool
work_stores_in (const struct ncx_trip_block *block)
{
  NCX_FOR_EACH (node, block->ops)
    if (node->stage == NCX_WORK && node->op->code == NCX_OP_STORE
        && ncx_effect_is_shared (node->op->effects.at[0]))
      return true;
  return false;
}

/* Is it a sweep that stores as it sums, in inner loops whose counts are known
   at the launch?  An undo log would cost more than its work, and its estimate
   bounds its logs as well.  */

static bool
is_even_sweep (const struct ncx_ordered_plan *ordered)
{
  bool stores = false;
  NCX_FOR_EACH (term, ordered->terms)
    if (term->write)
      return false;
  NCX_FOR_EACH (block, ordered->blocks)
    for (const struct ncx_loop *loop = block->block->loop;
         loop->parent && fills_log (block); loop = loop->parent)
      {
        if (block->transfers.count || !loop->trips->is_exact
            || !loop->trips->counter
            || !ncx_poly_is_invariant (loop->trips->counter->b))
          return false;
        stores |= work_stores_in (block);
      }
  return stores;
}

/* Can NODE take part, now that it is known which stages may be undone?  */

static bool
can_take_part (const struct ncx_ordered_plan *ordered, struct ncx_node *node)
{
  int state = ncx_op_ordered_state (node->op);
  if (node->stage == NCX_TAIL)
    return !(ordered->logs_stores[NCX_TAIL] && state);
  if (ordered->flags & NCX_ORDERED_UNDOES && state == NCX_ORDERED_STATE)
    return false;
  return !ordered->speculates || make_harmless (ordered->plan->body, node);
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
  bool passes_exit = ordered->speculates || !ordered->ends_in_lead_in;
  bool has_long_logs = logs_without_bound (ordered);
  if (!passes_exit && has_long_logs && is_even_sweep (ordered))
    ordered->flags |= NCX_ORDERED_LONG_LOGS;
  else if (passes_exit || has_long_logs)
    {
      ordered->flags |= NCX_ORDERED_UNDOES;
      ordered->logs_stores[NCX_LEAD_IN] = true;
      ordered->logs_stores[NCX_WORK] = true;
    }

  NCX_FOR_EACH (node, ordered->nodes)
    if (!can_take_part (ordered, node))
      return false;
  return true;
}
