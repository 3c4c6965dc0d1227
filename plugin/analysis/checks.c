/* Make a loop's checks of its invariants once, at the launch.

       for (i = 0; i < n; i++)               if (order >= 1)
         {                                     launch:
           if (order < 1)            =>          for (i = 0; i < n; i++)
             usage (), exit (1);                   ...
           ...

   Functions check their arguments like that, and are then called in a loop.
   If a check would fail, the user's loop runs, and takes the exit.

   The launch may evaluate a check that the loop would never reach, so that
   must not trap, or raise the invalid flag.

   Tests: testsuite/ncx.dg/parallel/checks.c.  */

#include "analysis/checks.h"

#include "analysis/hoist.h"
#include "analysis/indices.h"
#include "analysis/simplify.h"

#include <string.h>

enum
{
  MOST_DEPTH = 8 /* Of a condition's operations.  */
};

static bool
is_written (const struct ncx_body *body, struct ncx_value *address)
{
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->is_write
          && ncx_address_anchor (op->operands.at[effect->operand])
                 == ncx_address_anchor (address))
        return true;
  return false;
}

/* Does OP convert a double to a signed integer that is no smaller than int? */

static bool
truncates (const struct ncx_op *op)
{
  return op->code == NCX_OP_PURE && op->name
         && strcmp (op->name, "fix_trunc_expr") == 0
         && op->operands.at[0]->type.bits == 64 && op->result->type.is_signed
         && op->result->type.bits >= 32;
}

static bool
can_be_lifted (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code == NCX_OP_LOAD)
    return op->result->type.kind != NCX_TYPE_OTHER
           && ncx_body_is_invariant (body, op->operands.at[0])
           && !is_written (body, op->operands.at[0]);
  return ncx_op_is_comparison (op) || truncates (op)
         || (op->code > NCX_OP_PHI && op->code <= NCX_OP_XOR
             && op->code != NCX_OP_DIVIDE && op->code != NCX_OP_REMAINDER
             && ncx_type_is_discrete (op->result->type));
}

static bool
is_fixed (const struct ncx_body *body, const struct ncx_value *value,
          int depth)
{
  if (ncx_body_is_invariant (body, value))
    return true;
  const struct ncx_op *op = value->definition;
  if (!op || depth == MOST_DEPTH || !can_be_lifted (body, op))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!is_fixed (body, operand, depth + 1))
      return false;
  return true;
}

static struct ncx_value *
negation (struct ncx_body *body, struct ncx_value *truth)
{
  return ncx_body_compute (body, NCX_OP_EQUAL, ncx_type_truth, truth,
                           ncx_constant_new (truth->type, 0));
}

/* The double REAL if an int can hold it.  Otherwise 0, and the check that
   needs it is taken to fail.  */

static struct ncx_value *
made_small (struct ncx_plan *plan, struct ncx_value *real)
{
  struct ncx_body *body = plan->body;
  const int64_t two_to_the_31 = INT64_C (0x41e) << 52;
  struct ncx_value *bits
      = ncx_body_compute (body, NCX_OP_BITCAST, ncx_type_long, real, NULL);
  struct ncx_value *is_large = ncx_body_compute (
      body, NCX_OP_GREATER_EQUAL, ncx_type_truth,
      ncx_body_compute (body, NCX_OP_AND, ncx_type_long, bits,
                        ncx_constant_new (ncx_type_long, INT64_MAX)),
      ncx_constant_new (ncx_type_long, two_to_the_31));
  NCX_PUSH (plan->checks, is_large);
  return ncx_body_compute (
      body, NCX_OP_BITCAST, real->type,
      ncx_body_select (body, is_large, ncx_constant_new (ncx_type_long, 0),
                       bits),
      NULL);
}

/* The fixed VALUE, computed in the prologue.  */

static struct ncx_value *
lift (struct ncx_plan *plan, struct ncx_value *value)
{
  if (ncx_body_is_invariant (plan->body, value))
    return value;
  struct ncx_op *op = ncx_op_copy (value->definition);
  NCX_FOR_EACH (operand, op->operands)
    op->operands.at[operand_index] = lift (plan, operand);
  if (op->code == NCX_OP_LOAD)
    op->safety = ncx_op_safety (plan->body, value->definition);
  if (truncates (op))
    op->operands.at[0] = made_small (plan, op->operands.at[0]);
  op->is_quiet = op->code >= NCX_OP_LESS && op->code <= NCX_OP_GREATER_EQUAL;
  return ncx_body_hoist (plan->body, op);
}

/* A branch, and the number of one of its successors.  */
struct turn
{
  struct ncx_op *branch;
  int way;
};

struct turns
{
  NCX_VECTOR (struct turn) all;
};

/* Add the turns that lead to BLOCK within a trip of its loops.  False if one
   depends on the trip.  */

static bool
find_turns (const struct ncx_body *body, const struct ncx_block *block,
            struct turns *turns)
{
  for (const struct ncx_block *test = block->dominator; test != body->prologue;
       test = test->dominator)
    {
      struct ncx_op *branch = ncx_block_ending (test, NCX_OP_BRANCH);
      if (ncx_block_ending (test, NCX_OP_SWITCH))
        return false;
      for (int way = 0; branch && way < 2; way++)
        if (!ncx_block_leaves (test, test->loop)
            && ncx_block_is_in_arm (test, way, block))
          {
            if (!is_fixed (body, branch->operands.at[0], 0))
              return false;
            NCX_PUSH (turns->all, (struct turn){ branch, way });
          }
    }
  return true;
}

/* Whether all TURNS are taken.  */

static struct ncx_value *
are_taken (struct ncx_plan *plan, const struct turns *turns)
{
  struct ncx_value *all = ncx_constant_new (ncx_type_truth, 1);
  for (int k = 0; k < turns->all.count; k++)
    {
      struct turn turn = turns->all.at[k];
      struct ncx_value *is_taken
          = negation (plan->body, lift (plan, turn.branch->operands.at[0]));
      all = ncx_body_compute (plan->body, NCX_OP_AND, ncx_type_truth, all,
                              turn.way ? is_taken
                                       : negation (plan->body, is_taken));
    }
  return all;
}

void
ncx_plan_lift_checks (struct ncx_plan *plan)
{
  struct ncx_body *body = plan->body;
  NCX_FOR_EACH (block, body->blocks)
    {
      struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
      if (!branch || block == body->root->header
          || !ncx_block_leaves (block, body->root))
        continue;
      struct turns turns = { 0 };
      int way = block->successors.at[1] == body->exit;
      NCX_PUSH (turns.all, (struct turn){ branch, way });
      if (block->successors.at[!way] == body->exit
          || !is_fixed (body, branch->operands.at[0], 0)
          || !find_turns (body, block, &turns))
        continue;
      struct ncx_value *is_left = are_taken (plan, &turns);
      NCX_PUSH (plan->checks, is_left);
      block->successors.at[0] = block->successors.at[!way];
      block->successors.count = 1;
      ncx_op_replace (branch, NULL);
      ncx_body_simplify (body);
    }
}

void
ncx_plan_require_checks (struct ncx_plan *plan)
{
  struct ncx_op *place = ncx_op_new (NCX_OP_BRANCH, NULL, NULL, NULL);
  place->place = plan->body->root->place;
  const struct ncx_poly *zero = ncx_poly_constant (0);
  NCX_FOR_EACH (is_left, plan->checks)
    ncx_plan_require (
        plan, (struct ncx_bound){ ncx_poly_invariant (ncx_body_compute (
                                      plan->body, NCX_OP_CONVERT,
                                      ncx_type_long, is_left, NULL)),
                                  zero, zero, NULL, place });
}
