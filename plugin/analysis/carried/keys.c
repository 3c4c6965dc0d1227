/* Give a search that carries only an index a second variable for its key, so
   that extrema.c recognises it:

       if (a[i] > a[best])     =>    if (a[i] > key)
         best = i;                     best = i, key = a[i];  */

#include "analysis/carried/keys.h"

#include "analysis/hoist.h"
#include "analysis/simplify.h"
#include "analysis/carried/web.h"

/* The one value of WEB that VALUE is a function of, given invariants.  */

static bool
find_argument (const struct ncx_body *body, const struct ncx_web *web,
               struct ncx_value *value, struct ncx_value **argument, int depth)
{
  if (ncx_web_has (web, value))
    {
      bool agrees = !*argument || *argument == value;
      *argument = value;
      return agrees;
    }
  if (ncx_body_is_invariant (body, value))
    return true;

  const struct ncx_op *op = value->definition;
  if (!op || depth == 0 || !(ncx_op_is_pure (op) || op->code == NCX_OP_LOAD)
      || op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!find_argument (body, web, operand, argument, depth - 1))
      return false;
  return true;
}

/* VALUE before the loop, when WEB has its initial value.  */

static struct ncx_value *
initial_key (struct ncx_body *body, const struct ncx_web *web,
             struct ncx_value *value)
{
  if (ncx_web_has (web, value))
    return web->phi->operands.at[0];
  if (ncx_body_is_invariant (body, value))
    return value;

  struct ncx_op *op = ncx_op_copy (value->definition);
  NCX_FOR_EACH (operand, op->operands)
    op->operands.at[operand_index] = initial_key (body, web, operand);
  NCX_FOR_EACH (effect, op->effects)
    effect->member = NULL;
  op->safety = ncx_op_safety (body, value->definition);
  return ncx_body_hoist (body, op);
}

static bool
carry_key (struct ncx_body *body, const struct ncx_web *web,
           struct ncx_op *test, int side)
{
  enum
  {
    MAX_KEY_DEPTH = 16
  };
  struct ncx_value *key = test->operands.at[side], *argument = NULL;
  struct ncx_value *candidate = test->operands.at[!side];
  if (!find_argument (body, web, key, &argument, MAX_KEY_DEPTH) || !argument
      || ncx_value_strip (key) == argument)
    return false;

  NCX_VECTOR (struct ncx_value *) keys = { 0 };
  bool is_quiet = body->function->moves_quietly
                  && test->code <= NCX_OP_GREATER_EQUAL
                  && test->block->successors.count == 2;
  NCX_FOR_EACH (update, web->updates)
    {
      const struct ncx_block *from
          = update->node->block->predecessors.at[update->number];
      if (!ncx_block_dominates (test->block, from)
          || !ncx_values_same (candidate, key, argument,
                               update->node->operands.at[update->number]))
        return false;
      NCX_PUSH (keys, candidate);
      is_quiet &= ncx_block_is_in_arm (test->block, 0, from);
    }
  test->is_quiet |= is_quiet;
  ncx_web_shadow (web, initial_key (body, web, key), keys.at);
  test->operands.at[side] = argument->shadow;
  return true;
}

void
ncx_plan_carry_keys (struct ncx_plan *plan)
{
  struct ncx_body *body = plan->body;
  NCX_FOR_EACH_OP (op, body)
    if (ncx_op_writes (op))
      return;

  int count = body->root->header->phis.count;
  for (int i = 0; i < count; i++)
    {
      struct ncx_web *web
          = ncx_web_find (body, body->root->header->phis.at[i], NULL);
      if (web->nodes.count == 1 || !web->updates.count || web->is_tangled)
        continue;
      NCX_FOR_EACH_OP (op, body)
        if (ncx_op_is_comparison (op) && !carry_key (body, web, op, 0))
          carry_key (body, web, op, 1);
    }
  ncx_body_remove_dead (body);
}
