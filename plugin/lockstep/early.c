/* A load that no write can precede finds what was there when the nest began.
   If all processors make it at one address it is made once, beforehand, and
   then holds up no later write.  The same goes for one row of processors.  */

#include "lockstep/stages.h"

#include "analysis/hoist.h"
#include "analysis/simplify.h"

bool
ncx_lockstep_is_harmless (const struct ncx_op *op)
{
  if (!ncx_op_is_pure (op) || op->is_call || !op->result
      || !ncx_type_is_discrete (op->result->type))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_type_is_discrete (operand->type))
      return false;
  return (op->code != NCX_OP_DIVIDE && op->code != NCX_OP_REMAINDER)
         || (op->operands.at[1]->kind == NCX_VALUE_CONSTANT
             && op->operands.at[1]->constant > 0);
}

/* The order of the last block that can run before BLOCK does.  */

static int
horizon (const struct ncx_lockstep *lockstep, const struct ncx_block *block)
{
  NCX_FOR_EACH (cycle, lockstep->cycles)
    if (cycle->header->order <= block->order
        && block->order <= cycle->last->order)
      return cycle->last->order;
  return block->order - 1;
}

static bool
may_overwrite (const struct ncx_lockstep *lockstep, const struct ncx_op *op,
               const struct ncx_op *load)
{
  NCX_FOR_EACH (effect, op->effects)
    NCX_FOR_EACH (read, load->effects)
      if (effect->is_write
          && ncx_lockstep_may_alias (lockstep, op, effect, load, read))
        return true;
  return false;
}

static bool
sees_first_value (const struct ncx_lockstep *lockstep,
                  const struct ncx_op *load)
{
  int last = horizon (lockstep, load->block);
  if (ncx_lockstep_reduction_of (lockstep, load)
      || !ncx_lockstep_is_shared (lockstep, load, load->effects.at[0]))
    return false;
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (op->block && may_overwrite (lockstep, op, load)
        && (op->block->order <= last
            || (op->block == load->block
                && ncx_op_position (op) < ncx_op_position (load))))
      return false;
  return true;
}

/* Does every processor that reaches the dominator of BLOCK reach BLOCK?  */

static bool
is_inevitable (const struct ncx_lockstep *lockstep,
               const struct ncx_block *block)
{
  const struct ncx_block *top = block->dominator;
  for (int i = top->order; i < block->order; i++)
    {
      const struct ncx_block *between = lockstep->body->blocks.at[i];
      if (!ncx_block_dominates (top, between))
        continue;
      if (between->successors.count == 0)
        return false;
      NCX_FOR_EACH (to, between->successors)
        if (to->order < top->order || to->order > block->order
            || !ncx_block_dominates (top, to))
          return false;
    }
  return true;
}

static bool
is_always_run (const struct ncx_lockstep *lockstep,
               const struct ncx_block *block)
{
  if (!ncx_lockstep_in_body (lockstep, block))
    return ncx_block_is_unconditional (block);
  for (; block != lockstep->entry; block = block->dominator)
    if (!is_inevitable (lockstep, block))
      return false;
  return true;
}

/* A member that may not be there is worth a probe if it can be a subscript or
   an array.  */

static bool
can_hoist_load (const struct ncx_lockstep *lockstep, struct ncx_op *load)
{
  bool is_there = is_always_run (lockstep, load->block)
                  || ncx_op_safety (lockstep->body, load) == NCX_SAFE_ALWAYS;
  load->safety = is_there ? NCX_SAFE_IF_ENTERED : NCX_SAFE_AFTER_PROBE;
  if (!is_there
      && !(load->effects.at[0]->is_member
           && ncx_type_is_discrete (load->result->type)))
    return false;
  return !ncx_lockstep_in_body (lockstep, load->block)
         || sees_first_value (lockstep, load);
}

static bool
can_hoist (const struct ncx_lockstep *lockstep, struct ncx_op *op)
{
  bool is_invariant = op->result != NULL;
  NCX_FOR_EACH (operand, op->operands)
    {
      while (operand->replacement)
        operand = operand->replacement;
      op->operands.at[operand_index] = operand;
      is_invariant &= ncx_body_is_invariant (lockstep->body, operand);
    }
  if (!is_invariant)
    return false;
  if (op->code == NCX_OP_LOAD)
    return can_hoist_load (lockstep, op);
  if (op->code == NCX_OP_BULK)
    return !ncx_lockstep_in_body (lockstep, op->block) && !ncx_op_writes (op)
           && is_always_run (lockstep, op->block);
  return ncx_lockstep_is_harmless (op)
         || (ncx_op_is_pure (op) && !op->sets_errno
             && is_always_run (lockstep, op->block));
}

static struct ncx_value *
hoisted (struct ncx_lockstep *lockstep, struct ncx_op *op)
{
  const struct ncx_lockstep_scalar *scalar
      = ncx_lockstep_scalar_of (lockstep, op);
  return scalar ? scalar->initial : ncx_body_hoist (lockstep->body, op);
}

void
ncx_lockstep_hoist (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (can_hoist (lockstep, op))
      ncx_op_replace (op, hoisted (lockstep, op));
  ncx_body_simplify (lockstep->body);
}

static bool
is_same_in_row (struct ncx_lockstep *lockstep, struct ncx_value *value)
{
  return ncx_lockstep_level_of (lockstep, value) < lockstep->levels.count;
}

/* Find the conditions, outer ones last, under which a row reaches STEP.  */

static bool
find_conditions (struct ncx_lockstep *lockstep, struct ncx_lockstep_step *step)
{
  for (const struct ncx_block *block = step->block; block != lockstep->entry;
       block = block->dominator)
    {
      const struct ncx_block *test = block->dominator;
      const struct ncx_op *branch = ncx_block_ending (test, NCX_OP_BRANCH);
      if (is_inevitable (lockstep, block))
        continue;
      if (!branch || block->predecessors.count != 1
          || !is_same_in_row (lockstep, branch->operands.at[0]))
        return false;
      NCX_PUSH (step->conditions, NCX_NEW (struct ncx_lockstep_condition));
      *step->conditions.at[step->conditions.count - 1]
          = (struct ncx_lockstep_condition){ branch->operands.at[0],
                                             test->successors.at[0] == block };
    }
  return true;
}

static bool
is_overwritten (const struct ncx_lockstep *lockstep, const struct ncx_op *load)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (may_overwrite (lockstep, op, load))
      return true;
  return false;
}

void
ncx_lockstep_find_early_loads (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH (step, lockstep->steps)
    step->serves_row = lockstep->levels.count > 1 && !lockstep->is_naive
                       && step->op && step->op->code == NCX_OP_LOAD
                       && is_same_in_row (lockstep, step->op->operands.at[0])
                       && sees_first_value (lockstep, step->op)
                       && find_conditions (lockstep, step);
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (op->effects.count && op->result
        && !ncx_lockstep_in_body (lockstep, op->block)
        && is_same_in_row (lockstep, op->result)
        && is_overwritten (lockstep, op))
      NCX_PUSH (lockstep->saved, op->result);
}
