/* Move invariant operations and loads into a body's prologue, and promote
   scalars in memory, until nothing more moves.

       for (i = 0; i < p->n; i++)  =>  n = p->n, x = p->x;
         p->x[i] = 0;                  for (i = 0; i < n; i++) x[i] = 0;

   That the loop does not store to what is hoisted is assumed here, and tested
   in memory/conflicts.c.  A load that the loop might never make is marked, so
   that the launch probes its address first.  */

#include "analysis/hoist.h"

#include "analysis/promote.h"
#include "analysis/simplify.h"

/* May a failed assertion keep BLOCK from ever being reached?  */

static bool
follows_assertion (const struct ncx_body *body, const struct ncx_block *block)
{
  NCX_FOR_EACH (failure, body->blocks)
    if (ncx_block_ending (failure, NCX_OP_ABORT))
      NCX_FOR_EACH (test, failure->predecessors)
        if (test->order < block->order)
          return true;
  return false;
}

static enum ncx_safety
block_safety (const struct ncx_body *body, const struct ncx_block *block)
{
  if (block->loop != body->root || !ncx_block_is_unconditional (block)
      || follows_assertion (body, block))
    return NCX_SAFE_AFTER_PROBE;
  NCX_FOR_EACH (exit, body->blocks)
    if (ncx_block_leaves (exit, body->root)
        && !ncx_block_dominates (block, exit))
      return body->may_end_at_once ? NCX_SAFE_AFTER_PROBE
                                   : NCX_SAFE_IF_ENTERED;
  return NCX_SAFE_ALWAYS;
}

static bool
is_member_of (const struct ncx_op *op, const struct ncx_value *structure)
{
  int64_t offset;
  return (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
         && op->effects.at[0]->is_member
         && ncx_address_split (op->operands.at[0], &offset) == structure;
}

static enum ncx_safety
safer (enum ncx_safety a, enum ncx_safety b)
{
  return a > b ? a : b;
}

/* When BODY is sure to access some member of the structure at BASE.  */

static enum ncx_safety
structure_safety (const struct ncx_body *body, const struct ncx_value *base)
{
  enum ncx_safety safety = NCX_SAFE_AFTER_PROBE;
  NCX_FOR_EACH (other, body->prologue->ops)
    if (is_member_of (other, base))
      safety = safer (safety, other->safety);
  NCX_FOR_EACH_OP (other, body)
    if (other->block && is_member_of (other, base))
      safety = safer (safety, block_safety (body, other->block));
  return safety;
}

enum ncx_safety
ncx_op_safety (const struct ncx_body *body, const struct ncx_op *op)
{
  enum ncx_safety safety = block_safety (body, op->block);
  if (op->effects.count == 0)
    return safety;

  int64_t offset;
  const struct ncx_value *base
      = ncx_address_split (op->operands.at[0], &offset);
  if (base->object && !base->object->is_alias && offset >= 0
      && offset + op->effects.at[0]->size <= base->object->size)
    return NCX_SAFE_ALWAYS;
  if (op->code == NCX_OP_STORE || !is_member_of (op, base))
    return safety;
  return safer (safety, structure_safety (body, base));
}

bool
ncx_pointer_is_in_object (const struct ncx_body *body,
                          const struct ncx_value *pointer)
{
  return pointer->is_unmoved
         || structure_safety (body, pointer) >= NCX_SAFE_IF_ENTERED;
}

/* Mark what addresses and loop exits are computed from; and calls to libm,
   which GCC may then fold in front of the loop as it would have in it.  */

static int
mark_needed (const struct ncx_body *body)
{
  NCX_VECTOR (struct ncx_value *) pending = { 0 };
  NCX_FOR_EACH_OP (op, body)
    {
      NCX_FOR_EACH (effect, op->effects)
        {
          NCX_PUSH (pending, op->operands.at[effect->operand]);
          NCX_PUSH (pending, op->operands.at[effect->size_operand]);
        }
      if (op->code == NCX_OP_PURE && (op->is_call || op->asks_callee)
          && op->name && op->result)
        NCX_PUSH (pending, op->result);
      if (op->code == NCX_OP_BRANCH
          && ncx_block_leaves (op->block, op->block->loop))
        NCX_PUSH (pending, op->operands.at[0]);
    }

  int mark = ncx_mark_new ();
  NCX_FOR_EACH (value, pending)
    {
      if (value->mark == mark || !value->definition
          || ncx_body_is_invariant (body, value))
        continue;
      value->mark = mark;
      NCX_FOR_EACH (operand, value->definition->operands)
        NCX_PUSH (pending, operand);
    }
  return mark;
}

static bool
operands_are_invariant (const struct ncx_body *body, struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    {
      while (operand->replacement)
        operand = operand->replacement;
      op->operands.at[operand_index] = operand;
      if (!ncx_body_is_invariant (body, operand))
        return false;
    }
  return true;
}

/* Can OP run where the source would not, with no trap and no flag raised?  */

static bool
is_harmless (const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_type_is_discrete (operand->type))
      return false;
  return !op->is_call && ncx_type_is_discrete (op->result->type);
}

static struct ncx_value *
equals (struct ncx_body *body, struct ncx_value *value, int64_t constant)
{
  return ncx_body_compute (body, NCX_OP_EQUAL, ncx_type_truth, value,
                           ncx_constant_new (value->type, constant));
}

/* The loop may never reach a division, so neither a zero nor the least integer
   over -1 may trap here.  */

static void
protect_divisor (struct ncx_body *body, struct ncx_op *op)
{
  struct ncx_value *divisor = op->operands.at[1];
  struct ncx_type type = divisor->type;
  if (divisor->kind == NCX_VALUE_CONSTANT && divisor->constant > 0)
    return;
  struct ncx_value *traps = equals (body, divisor, 0);
  if (type.is_signed)
    {
      int64_t least = INT64_MIN >> (64 - type.bits);
      struct ncx_value *overflows = ncx_body_compute (
          body, NCX_OP_AND, ncx_type_truth, equals (body, divisor, -1),
          equals (body, op->operands.at[0], least));
      traps = ncx_body_compute (body, NCX_OP_OR, ncx_type_truth, traps,
                                overflows);
    }
  op->operands.at[1]
      = ncx_body_select (body, traps, ncx_constant_new (type, 1), divisor);
}

static bool
hoist_function (struct ncx_body *body, struct ncx_op *op, int needed)
{
  if (!ncx_op_is_pure (op) || !op->result
      || !operands_are_invariant (body, op))
    return false;
  if (!is_harmless (op)
      && (op->result->mark != needed
          || ncx_op_safety (body, op) == NCX_SAFE_AFTER_PROBE))
    return false;

  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    protect_divisor (body, op);
  ncx_op_replace (op, ncx_body_hoist (body, op));
  return true;
}

static bool
hoist_choice (struct ncx_body *body, struct ncx_op *phi)
{
  struct ncx_value *choice[3];
  if (!ncx_type_is_discrete (phi->result->type)
      || !operands_are_invariant (body, phi)
      || !ncx_phi_is_choice (phi, choice)
      || !ncx_body_is_invariant (body, choice[0]))
    return false;
  ncx_op_replace (phi,
                  ncx_body_select (body, choice[0], choice[1], choice[2]));
  return true;
}

static bool
hoist_functions (struct ncx_body *body)
{
  int needed = mark_needed (body);
  bool moved = false;
  NCX_FOR_EACH_OP (op, body)
    moved |= hoist_function (body, op, needed);
  ncx_body_simplify (body);

  NCX_FOR_EACH_PHI (phi, body)
    moved |= hoist_choice (body, phi);
  ncx_body_simplify (body);
  return moved;
}

/* Other loads stay: hoisting one costs a test, and perhaps a probe.  */

static bool
is_worth_hoisting (const struct ncx_op *load, int needed)
{
  const struct ncx_object *object = load->operands.at[0]->object;
  if (load->result->type.kind == NCX_TYPE_OTHER)
    return false;
  return (object && object->size == load->effects.at[0]->size)
         || (load->result->mark == needed
             && ncx_type_is_discrete (load->result->type));
}

static bool
hoist_loads (struct ncx_body *body, bool cautious)
{
  int needed = mark_needed (body);
  bool moved = false;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_LOAD
        && ncx_body_is_invariant (body, op->operands.at[0])
        && is_worth_hoisting (op, needed)
        && !(cautious && ncx_is_in_walked_array (body, op)))
      {
        op->safety = ncx_op_safety (body, op);
        ncx_op_replace (op, ncx_body_hoist (body, op));
        moved = true;
      }
  ncx_body_simplify (body);
  return moved;
}

/* Promoted scalars go before loads, or a load from one would pass for an
 * invariant.  */

void
ncx_plan_hoist (struct ncx_plan *plan, bool cautious)
{
  ncx_body_simplify (plan->body);
  while (hoist_functions (plan->body) || ncx_promote_locals (plan->body)
         || ncx_promote_scalars (plan, cautious)
         || hoist_loads (plan->body, cautious))
    continue;
}
