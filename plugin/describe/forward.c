#include "describe/forward.h"

/* Accesses whose values memory still holds.  */
struct known
{
  NCX_VECTOR (const struct ncx_op *) all;
};

static struct ncx_value *
value_of (const struct ncx_op *access)
{
  return access->code == NCX_OP_LOAD ? access->result : access->operands.at[1];
}

static bool
is_plain (const struct ncx_op *op)
{
  return (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
         && op->effects.at[0]->reference && !op->effects.at[0]->is_bit_field;
}

/* Is B a constant DISTANCE beyond A?  */

static bool
find_distance (const struct ncx_effect *a, const struct ncx_effect *b,
               int64_t *distance)
{
  return ncx_poly_is_constant (
      ncx_poly_subtract (b->reference->address, a->reference->address),
      distance);
}

static bool
may_change (const struct ncx_effect *write, const struct ncx_effect *held)
{
  int64_t distance;
  if (!write->reference)
    return true;
  if (write->reference->private_array != held->reference->private_array)
    return false;
  return !write->size || !find_distance (write, held, &distance)
         || (distance < write->size && -distance < held->size);
}

static void
forget (struct known *known, const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    for (int i = known->all.count - 1; effect->is_write && i >= 0; i--)
      if (may_change (effect, known->all.at[i]->effects.at[0]))
        known->all.at[i] = known->all.at[--known->all.count];
}

static bool
forward (const struct known *known, struct ncx_op *load)
{
  int64_t distance;
  NCX_FOR_EACH (earlier, known->all)
    if (ncx_types_equal (value_of (earlier)->type, load->result->type)
        && ncx_block_dominates (earlier->block, load->block)
        && find_distance (earlier->effects.at[0], load->effects.at[0],
                          &distance)
        && distance == 0)
      {
        load->code = NCX_OP_COPY;
        load->operands.at[0] = value_of (earlier);
        load->effects.count = 0;
        return true;
      }
  return false;
}

static void
pass_block (struct known *known, const struct ncx_block *block)
{
  NCX_FOR_EACH (op, block->ops)
    {
      forget (known, op);
      if (is_plain (op) && !(op->code == NCX_OP_LOAD && forward (known, op)))
        NCX_PUSH (known->all, op);
    }
}

static void
pass_inner_loop (struct known *known, const struct ncx_body *body,
                 const struct ncx_loop *inner)
{
  NCX_FOR_EACH_OP (op, body)
    if (ncx_loop_contains (inner, op->block->loop))
      forget (known, op);
}

/* Every way from one block to another keeps to the blocks between them.  */

void
ncx_plan_forward_loads (const struct ncx_plan *plan,
                        const struct ncx_loop *loop)
{
  struct known known = { 0 };
  NCX_FOR_EACH (block, plan->body->blocks)
    if (block->loop == loop)
      pass_block (&known, block);
    else if (block->loop->parent == loop && block == block->loop->header)
      pass_inner_loop (&known, plan->body, block->loop);
}
