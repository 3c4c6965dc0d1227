/* Backward slicing of one trip: an operation brings in those that compute its
   operands, the stores to locals that it loads, and the branches that decide
   whether it runs.

       k = index[i];         in the slice of the address of x[k]
       v = f (y[i]);         not in it
       x[k] += v;  */

#include "analysis/slice.h"

#include "analysis/simplify.h"

#include <limits.h>
#include <string.h>

static void
widen (int range[2], const struct ncx_value *value)
{
  if (value && value->id < range[0])
    range[0] = value->id;
  if (value && value->id > range[1])
    range[1] = value->id;
}

int
ncx_body_count_ids (const struct ncx_body *body, int *first)
{
  int ids[2] = { INT_MAX, 0 };
  NCX_FOR_EACH_PHI (phi, body)
    widen (ids, phi->result);
  NCX_FOR_EACH_OP (op, body)
    widen (ids, op->result);
  *first = ids[0];
  return ids[1] ? ids[1] - ids[0] + 1 : 0;
}

struct ncx_slice *
ncx_slice_new (const struct ncx_body *body, const struct ncx_loop *pinned,
               bool speculates)
{
  int first_id, ids = ncx_body_count_ids (body, &first_id);
  size_t blocks = (size_t)body->blocks.count;
  struct ncx_slice *slice = NCX_NEW (struct ncx_slice);
  *slice
      = (struct ncx_slice){ .body = body,
                            .pinned = pinned,
                            .speculates = speculates,
                            .has_value = ncx_arena_allocate ((size_t)ids + 1),
                            .first_id = first_id,
                            .is_live = ncx_arena_allocate (blocks),
                            .next_live
                            = ncx_arena_allocate (blocks * sizeof (void *)) };
  return slice;
}

bool
ncx_slice_pins (const struct ncx_slice *slice, const struct ncx_loop *loop)
{
  return ncx_loop_contains (loop, slice->pinned);
}

bool
ncx_slice_ends_at (const struct ncx_slice *slice, const struct ncx_block *from,
                   const struct ncx_block *to)
{
  return to == slice->body->exit
         || (to->order <= from->order && ncx_slice_pins (slice, to->loop));
}

bool
ncx_slice_has (const struct ncx_slice *slice, const struct ncx_op *op)
{
  if (op->result)
    return slice->has_value[op->result->id - slice->first_id];
  NCX_FOR_EACH (member, slice->ops)
    if (member == op)
      return true;
  return false;
}

bool
ncx_op_is_shared (const struct ncx_body *body, const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (!ncx_address_is_local (body, op->operands.at[effect->operand]))
      return true;
  return false;
}

bool
ncx_is_written_between (const struct ncx_body *body, const struct ncx_op *a,
                        const struct ncx_op *b)
{
  bool is_between = false;
  NCX_FOR_EACH_OP (op, body)
    if (op == a || op == b)
      is_between = !is_between;
    else if (is_between && ncx_op_writes (op))
      return true;
  return a->block->loop != b->block->loop;
}

bool
ncx_values_match (const struct ncx_body *body, const struct ncx_value *a,
                  const struct ncx_value *b)
{
  const struct ncx_op *first = a->definition, *second = b->definition;
  if (ncx_values_equal (a, b)
      || (a->kind == NCX_VALUE_LITERAL && a->native == b->native))
    return true;
  if (!first || !second || !ncx_ops_alike (first, second))
    return false;
  if (first->code == NCX_OP_LOAD && !ncx_op_is_shared (body, first)
      && ncx_is_written_between (body, first, second))
    return false;
  NCX_FOR_EACH (operand, first->operands)
    if (!ncx_values_match (body, operand, second->operands.at[operand_index]))
      return false;
  return true;
}

static bool
is_used_in_place (const struct ncx_op *op, int operand)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->operand == operand)
      return true;
  return op->code == NCX_OP_END_OF_LIFE || ncx_op_is_comparison (op);
}

static bool
lets_escape (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code != NCX_OP_PHI && op->result
      && ncx_address_is_local (body, op->result))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_address_is_local (body, operand)
        && !is_used_in_place (op, operand_index))
      return true;
  return false;
}

const struct ncx_op *
ncx_body_find_escape (const struct ncx_body *body)
{
  NCX_FOR_EACH_PHI (phi, body)
    if (lets_escape (body, phi))
      return phi;
  NCX_FOR_EACH_OP (op, body)
    if (lets_escape (body, op))
      return op;
  return NULL;
}

void
ncx_slice_add_block (struct ncx_slice *slice, const struct ncx_block *block)
{
  slice->is_live[block->order] = true;
}

static bool
can_be_speculated (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return op->operands.at[1]->kind == NCX_VALUE_CONSTANT
           && op->operands.at[1]->constant > 0;
  if (op->code == NCX_OP_LOAD)
    return ncx_op_is_shared (body, op);
  return ncx_op_is_pure (op) && op->code != NCX_OP_PURE;
}

static void
add_writers (struct ncx_slice *slice, struct ncx_value *address)
{
  const struct ncx_value *anchor = ncx_address_anchor (address);
  NCX_FOR_EACH_OP (op, slice->body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->is_write
          && ncx_address_anchor (op->operands.at[effect->operand]) == anchor)
        ncx_slice_add_op (slice, op);
}

static void
add_phi (struct ncx_slice *slice, const struct ncx_op *phi)
{
  const struct ncx_block *block = phi->block;
  if (block == block->loop->header && ncx_slice_pins (slice, block->loop))
    {
      NCX_PUSH (slice->given, phi->result);
      return;
    }
  NCX_FOR_EACH (from, block->predecessors)
    ncx_slice_add_block (slice, from);
  NCX_FOR_EACH (operand, phi->operands)
    ncx_slice_add_value (slice, operand);
}

void
ncx_slice_add_op (struct ncx_slice *slice, const struct ncx_op *op)
{
  if (ncx_slice_has (slice, op))
    return;
  if (op->result)
    slice->has_value[op->result->id - slice->first_id] = true;
  else
    NCX_PUSH (slice->ops, op);
  if (!slice->speculates || !can_be_speculated (slice->body, op))
    ncx_slice_add_block (slice, op->block);
  if (op->code == NCX_OP_PHI)
    {
      add_phi (slice, op);
      return;
    }

  NCX_FOR_EACH (operand, op->operands)
    ncx_slice_add_value (slice, operand);
  NCX_FOR_EACH (effect, op->effects)
    if (!effect->is_write
        && ncx_address_is_local (slice->body,
                                 op->operands.at[effect->operand]))
      add_writers (slice, op->operands.at[effect->operand]);
}

void
ncx_slice_add_value (struct ncx_slice *slice, struct ncx_value *value)
{
  if (value->definition && !ncx_body_is_invariant (slice->body, value))
    ncx_slice_add_op (slice, value->definition);
}

/* The live block that all known ways out of BLOCK lead to, or NULL if none is
   known.  If they disagree, its branch is added.  The root's own test is the
   caller's business.  */

static const struct ncx_block *
common_target (struct ncx_slice *slice, const struct ncx_block *block)
{
  const struct ncx_block *exit = slice->body->exit;
  const struct ncx_block *common
      = block->successors.count || slice->ignores_failures ? NULL : exit;
  NCX_FOR_EACH (to, block->successors)
    {
      const struct ncx_block *target = ncx_slice_ends_at (slice, block, to)
                                           ? exit
                                           : slice->next_live[to->order];
      if (to == exit || !target)
        continue;
      if (common && target != common)
        ncx_slice_add_op (slice, block->ops.at[block->ops.count - 1]);
      common = target;
    }
  return common;
}

/* Returns false as soon as a branch is added, which outdates the rest.  */

static bool
find_targets (struct ncx_slice *slice)
{
  const struct ncx_body *body = slice->body;
  int known = slice->ops.count;
  memset (slice->next_live, 0, (size_t)body->blocks.count * sizeof (void *));
  for (bool changed = true; changed;)
    {
      changed = false;
      for (int order = body->blocks.count - 1; order >= 0; order--)
        {
          const struct ncx_block *block = body->blocks.at[order];
          const struct ncx_block *target = common_target (slice, block);
          if (slice->ops.count != known)
            return false;
          if (slice->is_live[order])
            target = block;
          changed |= slice->next_live[order] != target;
          slice->next_live[order] = target;
        }
    }
  return true;
}

void
ncx_slice_close (struct ncx_slice *slice)
{
  while (!find_targets (slice))
    continue;
}
