/* Recognise a branch that only chooses between values, as in `if (x > m) m =
   x'.  Its arms must meet again without a side effect, a trap or an exit,
   since a piece of the loop starts with another M and may take the other
   arm.  */

#include "analysis/carried/branches.h"

#include "analysis/simplify.h"

bool
ncx_branch_governs (const struct ncx_block *test, const struct ncx_block *join,
                    const struct ncx_block *from)
{
  return ncx_block_dominates (test, from) && !ncx_block_dominates (join, from);
}

/* Could OP be what a branch protects: a division, a call that may contain one,
   or a load from an address that is read from memory?  */

static bool
may_trap (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return !ncx_body_is_invariant (body, op->operands.at[1]);
  NCX_FOR_EACH (effect, op->effects)
    if (effect->reference && !ncx_poly_is_affine (effect->reference->address)
        && !ncx_body_is_invariant (body, op->operands.at[effect->operand]))
      return true;
  return op->code == NCX_OP_PURE && op->is_call && !op->name;
}

/* Was the like of OP computed on every way to the end of TEST?  */

static bool
is_repeated (const struct ncx_block *test, const struct ncx_op *op)
{
  for (; test && op->result; test = test->dominator)
    NCX_FOR_EACH (earlier, test->ops)
      if (earlier->result
          && ncx_values_same (earlier->result, op->result, NULL, NULL))
        return true;
  return false;
}

/* A piece takes ways that the whole loop would not have taken.  */

static bool
is_quiet (const struct ncx_body *body, const struct ncx_block *test,
          const struct ncx_op *op)
{
  if (op->sets_errno || may_trap (body, op))
    return is_repeated (test, op);
  return !ncx_op_has_side_effect (op) || op->code == NCX_OP_END_OF_LIFE;
}

static bool
is_quiet_until (const struct ncx_body *body, const struct ncx_block *test,
                const struct ncx_block *join)
{
  NCX_FOR_EACH (block, body->blocks)
    {
      if (!ncx_branch_governs (test, join, block))
        continue;
      if (block->loop != test->loop)
        return false;
      NCX_FOR_EACH (op, block->ops)
        if (block != test && !is_quiet (body, test, op))
          return false;
      NCX_FOR_EACH (to, block->successors)
        if (to != join && (to == test || !ncx_branch_governs (test, join, to)))
          return false;
    }
  return true;
}

struct ncx_block *
ncx_branch_quiet_join (const struct ncx_body *body,
                       const struct ncx_block *test)
{
  NCX_FOR_EACH (join, body->blocks)
    if (join->order > test->order && join->loop == test->loop
        && join->predecessors.count > 1 && is_quiet_until (body, test, join))
      return join;
  return NULL;
}
