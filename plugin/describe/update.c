/* Recognising a rank-1 update: a nest with one inner loop, which adds a
   multiple of one vector to another.  The rest of a trip may do anything.

       for (j = k + 1; j < n; j++)
         {
           t = a[j][p], a[j][p] = a[j][k], a[j][k] = t;
           for (i = k + 1; i < n; i++)
             a[j][i] -= t * a[k][i];
         }

   Only the form is checked here.  What depends on addresses is left to
   runtime/queue/update.c.  Other steps of factorisations, such as a reflection
   with its inner product, are recognised too, but keep their arithmetic.

   Tests: testsuite/ncx.dg/queue/panels.c.  */

#include "describe/update.h"

enum
{
  MOST_INTERLEAVED = 150 /* Operations, since each is written many times.  */
};

static bool
is_in (const struct ncx_loop *loop, const struct ncx_value *value)
{
  return value->definition && value->definition->block
         && value->definition->block->loop == loop;
}

/* The operation with CODE in LOOP that gives VALUE, or NULL.  */

static struct ncx_op *
made_in (const struct ncx_loop *loop, const struct ncx_value *value,
         enum ncx_opcode code)
{
  while (ncx_value_defined_by (value, NCX_OP_COPY))
    value = value->definition->operands.at[0];
  return is_in (loop, value) ? ncx_value_defined_by (value, code) : NULL;
}

/* Find the store of a counted loop that has no branch and no other effect, and
   leaves no value behind.  */

static bool
find_store (const struct ncx_body *body, struct ncx_update_shape *shape)
{
  const struct ncx_loop *loop = shape->loop;
  if (!loop->trips->is_exact
      || loop->trips->limits.at[0]->exit != loop->header)
    return false;
  NCX_FOR_EACH_PHI (phi, body)
    {
      if (phi->block->loop == loop && !ncx_induction_of (phi))
        return false;
      NCX_FOR_EACH (operand, phi->operands)
        if (phi->block->loop != loop && is_in (loop, operand))
          return false;
    }
  NCX_FOR_EACH_OP (op, body)
    if (op->block->loop != loop)
      {
        NCX_FOR_EACH (operand, op->operands)
          if (is_in (loop, operand))
            return false;
      }
    else if (op->code == NCX_OP_STORE && !shape->store
             && op->block != loop->header)
      shape->store = op;
    else if (op->code >= NCX_OP_BRANCH ? op->block != loop->header
                                       : ncx_op_has_side_effect (op))
      return false;
  NCX_FOR_EACH (to, loop->header->successors)
    if (to->loop != loop)
      shape->exit = to;
  return shape->store;
}

/* The address that OP, a load or a store, has to itself; or NULL.  */

static const struct ncx_poly *
address_of (const struct ncx_op *op)
{
  const struct ncx_reference *reference
      = op ? op->effects.at[0]->reference : NULL;
  return reference && reference->op == op && !reference->members.count
             ? reference->address
             : NULL;
}

/* Is VALUE the same in all trips of the loop?  List what computes it there. */

static bool
add_factor_ops (struct ncx_update_shape *shape, struct ncx_value *value)
{
  if (!is_in (shape->loop, value))
    return true;
  struct ncx_op *op = value->definition;
  NCX_FOR_EACH (known, shape->factor_ops)
    if (known == op)
      return true;
  if (op->code == NCX_OP_PHI)
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!add_factor_ops (shape, operand))
      return false;
  NCX_PUSH (shape->factor_ops, op);
  return true;
}

/* Is PRODUCT an invariant times an element?  */

static bool
match_product (struct ncx_update_shape *shape, const struct ncx_op *product)
{
  for (int side = 0; product && side < 2; side++)
    {
      shape->source
          = made_in (shape->loop, product->operands.at[side], NCX_OP_LOAD);
      shape->factor = product->operands.at[!side];
      shape->factor_ops.count = 0;
      if (address_of (shape->source) && add_factor_ops (shape, shape->factor))
        return true;
    }
  return false;
}

/* Does operand SIDE of SUM read the stored element, and the other a
   product?  */

static bool
match_sum (struct ncx_update_shape *shape, const struct ncx_op *sum, int side)
{
  if (!sum)
    return false;
  shape->adds = sum->code == NCX_OP_ADD;
  shape->target = made_in (shape->loop, sum->operands.at[side], NCX_OP_LOAD);
  return ncx_polys_equal (address_of (shape->target),
                          address_of (shape->store))
         && match_product (
             shape,
             made_in (shape->loop, sum->operands.at[!side], NCX_OP_MULTIPLY))
         && shape->source != shape->target;
}

static bool
match_store (struct ncx_update_shape *shape)
{
  const struct ncx_value *value = shape->store->operands.at[1];
  const struct ncx_op *sum = made_in (shape->loop, value, NCX_OP_ADD);
  return value->type.kind == NCX_TYPE_REAL
         && (value->type.size == sizeof (float)
             || value->type.size == sizeof (double))
         && (match_sum (shape, made_in (shape->loop, value, NCX_OP_SUBTRACT),
                        0)
             || match_sum (shape, sum, 0) || match_sum (shape, sum, 1));
}

const struct ncx_update_shape *
ncx_update_shape_find (const struct ncx_plan *plan)
{
  const struct ncx_body *body = plan->body;
  if (body->loops.count != 2 || plan->wavefront || plan->carried.count
      || plan->private_arrays.count
      || plan->flags & (NCX_NEST_SETS_ERRNO | NCX_NEST_OPAQUE))
    return NULL;
  struct ncx_update_shape *shape = NCX_NEW (struct ncx_update_shape);
  shape->loop = body->root->children.at[0];
  return find_store (body, shape) && match_store (shape) ? shape : NULL;
}

/* Does REFERENCE move by BYTES in each trip of LOOP, as the runtime will see
   it?  */

static bool
steps_by (const struct ncx_plan *plan, const struct ncx_reference *reference,
          const struct ncx_loop *loop, int64_t bytes)
{
  return reference->address && loop->trips->counter
         && ncx_polys_equal (
             ncx_poly_slope (ncx_poly_from_origins (plan, reference->address),
                             loop->trips->counter),
             ncx_poly_constant (bytes));
}

/* Is it in a loop just inside the root, which takes it along memory?  */

static bool
walks_row (const struct ncx_plan *plan, const struct ncx_reference *reference)
{
  return reference->loop && reference->loop->parent == plan->body->root
         && steps_by (plan, reference, reference->loop,
                      reference->effect->size);
}

/* Does the inner LOOP carry a chain of floating operations, and store
   nothing?  */

static bool
is_inner_product (const struct ncx_plan *plan, const struct ncx_loop *loop)
{
  NCX_FOR_EACH (reference, plan->references)
    if (reference->is_write && reference->loop == loop)
      return false;
  return ncx_block_has_chain (loop->header);
}

/* Is READ the same in every trip, and in a loop beside that of WRITE?  */

static bool
is_common (const struct ncx_plan *plan, const struct ncx_reference *read,
           const struct ncx_reference *write)
{
  return !read->is_write && read->loop
         && read->loop->parent == write->loop->parent
         && steps_by (plan, read, plan->body->root, 0);
}

/* Does every trip read one row, or column, of the array that WRITE is in; or
   a copy of it, in an inner product?  */

static bool
reads_common_row (const struct ncx_plan *plan,
                  const struct ncx_reference *write)
{
  NCX_FOR_EACH (read, plan->references)
    if (is_common (plan, read, write)
        && (ncx_polys_equal (read->home, write->home)
                ? walks_row (plan, read) == walks_row (plan, write)
                : walks_row (plan, read)
                      && is_inner_product (plan, read->loop)))
      return true;
  return false;
}

/* Is it in a loop just inside the root, with its neighbour in memory in the
   root's next trip?  */

static bool
walks_column (const struct ncx_plan *plan,
              const struct ncx_reference *reference)
{
  return reference->loop && reference->loop->parent == plan->body->root
         && steps_by (plan, reference, plan->body->root,
                      reference->effect->size);
}

/* Does PLAN write as WALKS says, with the help of a row that all trips read?
 */

static bool
changes_rows (const struct ncx_plan *plan,
              bool walks (const struct ncx_plan *,
                          const struct ncx_reference *))
{
  if (plan->carried.count || plan->private_arrays.count
      || plan->body->loops.count > 1 + plan->body->root->children.count)
    return false;
  NCX_FOR_EACH (write, plan->references)
    if (write->is_write && walks (plan, write)
        && reads_common_row (plan, write))
      return true;
  return false;
}

bool
ncx_plan_writes_across (const struct ncx_plan *plan)
{
  return changes_rows (plan, walks_column);
}

/* Do all trips of the root take the same way through BLOCK, and call
   nothing?  */

static bool
is_uniform (const struct ncx_block *block)
{
  const struct ncx_trips *trips = block->loop->trips;
  NCX_FOR_EACH (op, block->ops)
    if (op->is_call || op->effects.count > 1
        || (op->code > NCX_OP_STORE && op->code != NCX_OP_BRANCH))
      return false;
  if (block != block->loop->header)
    return block->successors.count == 1;
  return block->successors.count == 2 && trips->is_exact
         && trips->limits.at[0]->exit == block
         && ncx_poly_is_invariant (trips->counter->b);
}

bool
ncx_block_has_chain (const struct ncx_block *header)
{
  NCX_FOR_EACH (phi, header->phis)
    if (phi->result->type.kind == NCX_TYPE_REAL)
      return true;
  return false;
}

bool
ncx_plan_interleaves (const struct ncx_plan *plan)
{
  const struct ncx_body *body = plan->body;
  int ops = 0;
  if (plan->box.count > 1 || plan->wavefront || body->locals.count
      || plan->flags & NCX_NEST_NO_TILE || !ncx_plan_is_surely_parallel (plan)
      || !(changes_rows (plan, walks_row) || ncx_plan_writes_across (plan)))
    return false;
  NCX_FOR_EACH (block, body->blocks)
    if (!is_uniform (block) || (ops += block->ops.count) > MOST_INTERLEAVED)
      return false;
  NCX_FOR_EACH (phi, body->root->header->phis)
    if (!ncx_induction_of (phi))
      return false;
  NCX_FOR_EACH (loop, body->loops)
    if (ncx_block_has_chain (loop->header))
      return true;
  return false;
}

bool
ncx_plan_has_separate_vector (const struct ncx_plan *plan)
{
  if (!ncx_plan_interleaves (plan))
    return false;
  NCX_FOR_EACH (read, plan->references)
    NCX_FOR_EACH (write, plan->references)
      if (write->is_write && write->loop && is_common (plan, read, write)
          && ncx_polys_equal (read->home, write->home))
        return false;
  return true;
}

bool
ncx_plan_suits_panels (const struct ncx_plan *plan)
{
  const struct ncx_loop *root = plan->body->root;
  const struct ncx_update_shape *shape = ncx_update_shape_find (plan);
  if (shape)
    return walks_row (plan, shape->store->effects.at[0]->reference)
           && steps_by (plan, shape->source->effects.at[0]->reference, root,
                        0);
  return changes_rows (plan, walks_row) || ncx_plan_interleaves (plan);
}

/* May REFERENCE, which can stand for several accesses, be made in or after the
   inner loop?  */

static bool
is_late (const struct ncx_update_shape *shape, const struct ncx_plan *plan,
         const struct ncx_reference *reference)
{
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->reference == reference
          && op->block->order >= shape->loop->header->order)
        return true;
  return reference->members.count;
}

void
ncx_update_shape_describe (const struct ncx_update_shape *shape,
                           const struct ncx_plan *plan, struct ncx_nest *nest)
{
  struct ncx_access *accesses
      = (struct ncx_access *)(void *)((char *)nest + nest->accesses.offset);
  nest->flags |= NCX_NEST_UPDATES | (shape->adds ? NCX_NEST_ADDS_PRODUCTS : 0);
  NCX_FOR_EACH (reference, plan->references)
    {
      const struct ncx_op *op = reference->op;
      if (op == shape->store || op == shape->target)
        accesses[reference_index].flags |= NCX_ACCESS_TARGET;
      else if (op == shape->source)
        accesses[reference_index].flags |= NCX_ACCESS_SOURCE;
      else if (is_late (shape, plan, reference))
        accesses[reference_index].flags |= NCX_ACCESS_LATE;
    }
}
