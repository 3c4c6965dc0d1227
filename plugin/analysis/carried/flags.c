/* Suppose that the flag is stuck at 0 (or at 1), and propagate that.  If the
   update then has the same value, and is otherwise some truth value that
   nothing else depends on, the flag is a minimum (or a maximum).  */

#include "analysis/carried/flags.h"

#include "analysis/carried/branches.h"
#include "analysis/carried/carried.h"
#include "analysis/forms.h"
#include "analysis/simplify.h"

enum
{
  UNKNOWN = -1
};

struct supposition
{
  struct ncx_plan *plan;
  const struct ncx_body *body;
  const struct ncx_web *web;
  int stuck_at;
  int influenced; /* The mark of values that depend on the flag.  */
};

static bool
is_truth_value (struct ncx_value *value, int depth)
{
  if (value->kind == NCX_VALUE_CONSTANT)
    return value->constant == 0 || value->constant == 1;
  value = ncx_value_strip (value);
  const struct ncx_op *op = value->definition;
  if (value->type.bits == 1 && !value->type.is_signed)
    return true;
  if (!op || depth == 0
      || (op->code != NCX_OP_PHI && op->code != NCX_OP_CONVERT))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!is_truth_value (operand, depth - 1))
      return false;
  return true;
}

static int truth_of (const struct supposition *given, struct ncx_value *value);

/* The value that PHI has, if the flag decides which edge is taken.  */

static int
truth_of_phi (const struct supposition *given, const struct ncx_op *phi)
{
  const struct ncx_block *block = phi->block->dominator, *from = NULL;
  while (block != phi->block)
    {
      const struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
      int way = branch ? truth_of (given, branch->operands.at[0])
                : block->successors.count == 1 ? 1
                                               : UNKNOWN;
      if (way == UNKNOWN || block->order > phi->block->order)
        return UNKNOWN;
      from = block;
      block = block->successors.at[!way];
    }
  return truth_of (
      given, phi->operands.at[ncx_block_predecessor_index (block, from)]);
}

static int
truth_of (const struct supposition *given, struct ncx_value *value)
{
  if (value->kind == NCX_VALUE_CONSTANT)
    return value->constant != 0;
  if (ncx_web_has (given->web, value))
    return given->stuck_at;
  if (value->mark != given->influenced)
    return UNKNOWN;

  const struct ncx_op *op = value->definition;
  if (op->code == NCX_OP_PHI)
    return truth_of_phi (given, op);
  int first = truth_of (given, op->operands.at[0]);
  if (op->code == NCX_OP_AND || op->code == NCX_OP_OR)
    {
      int decisive = op->code == NCX_OP_OR;
      return first == decisive
                     || truth_of (given, op->operands.at[1]) == decisive
                 ? decisive
                 : UNKNOWN;
    }
  return op->code == NCX_OP_EQUAL && first != UNKNOWN ? !first : first;
}

/* Does OP look at nothing but whether its operands are zero?  */

static bool
is_logical (const struct ncx_op *op)
{
  switch (op->code)
    {
    case NCX_OP_CONVERT:
      return ncx_type_includes (op->result->type, op->operands.at[0]->type)
             || is_truth_value (op->operands.at[0], 4);
    case NCX_OP_EQUAL:
    case NCX_OP_NOT_EQUAL:
      return ncx_value_is_constant (op->operands.at[1], 0);
    case NCX_OP_AND:
    case NCX_OP_OR:
      return is_truth_value (op->operands.at[0], 4)
             && is_truth_value (op->operands.at[1], 4);
    default:
      return false;
    }
}

/* A piece evaluates operands that the whole loop would have skipped, and the
   flag may be what keeps those within their array.  A clause says that it is
   not, as it does in OpenMP.  */

static bool
is_there_anyway (struct ncx_plan *plan, struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    {
      const struct ncx_reference *read = effect->reference;
      if (!read || !read->is_conditional
          || plan->body->root->has_logical_clause)
        continue;
      if (!read->home_size || !read->address)
        return false;
      ncx_plan_require (plan,
                        (struct ncx_bound){
                            ncx_poly_subtract (read->address, read->home),
                            ncx_poly_constant (0),
                            ncx_poly_constant (read->home_size - effect->size),
                            read->loop, op });
    }
  return true;
}

static bool
spread_branch (const struct supposition *given, const struct ncx_block *test)
{
  const struct ncx_block *join = ncx_branch_quiet_join (given->body, test);
  if (!join)
    return false;
  NCX_FOR_EACH_OP (op, given->body)
    if (op->block != test && ncx_branch_governs (test, join, op->block)
        && !is_there_anyway (given->plan, op))
      return false;
  NCX_FOR_EACH (phi, join->phis)
    phi->result->mark = given->influenced;
  return true;
}

static bool
is_influenced (const struct supposition *given, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (operand->mark == given->influenced)
      return true;
  return false;
}

/* Mark what depends on the flag.  False if that is more than logic.  */

static bool
spread (const struct supposition *given)
{
  NCX_FOR_EACH (node, given->web->nodes)
    node->result->mark = given->influenced;
  NCX_FOR_EACH_OP (op, given->body)
    {
      if (!is_influenced (given, op))
        continue;
      if (op->code == NCX_OP_BRANCH ? !spread_branch (given, op->block)
                                    : !is_logical (op))
        return false;
      if (op->result)
        op->result->mark = given->influenced;
    }
  NCX_FOR_EACH_PHI (phi, given->body)
    if (is_influenced (given, phi) && !ncx_web_has (given->web, phi->result)
        && (phi->result->mark != given->influenced
            || phi->block == phi->block->loop->header))
      return false;
  return true;
}

static bool
stays_stuck (const struct supposition *given)
{
  NCX_FOR_EACH (update, given->web->updates)
    {
      struct ncx_value *value = update->node->operands.at[update->number];
      if (!is_truth_value (value, 4)
          || truth_of (given, value) != given->stuck_at)
        return false;
    }
  return true;
}

bool
ncx_settle_flag (struct ncx_plan *plan, const struct ncx_web *web)
{
  struct supposition given = { plan, plan->body, web, 0, ncx_mark_new () };
  if (web->phi->result->type.kind != NCX_TYPE_INTEGER || !web->updates.count
      || !ncx_web_is_linear (plan->body, web) || !spread (&given))
    return false;
  given.stuck_at = !stays_stuck (&given);
  if (!stays_stuck (&given))
    return false;

  struct ncx_carried *flag
      = ncx_carried_add (plan, web->phi, NCX_MERGE_BEST_SIGNED);
  flag->take = given.stuck_at ? NCX_GREATER : NCX_LESS;
  flag->stamp = ncx_web_stamp (web);
  return true;
}
