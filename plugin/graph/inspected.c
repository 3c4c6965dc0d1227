/* Plan an inspector-executor loop.  The inspector is the slice that computes
   the addresses, and the executor is the whole trip.  */

#include "graph/inspected.h"

#include "analysis/carried/sums.h"
#include "analysis/hoist.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "model/cost.h"

#include <string.h>

enum
{
  MAX_OPERATIONS = 400000, /* As for nests, whose refusal names it.  */
  INNER_TRIPS = 8,
  MOST_TRIP_COST = 1000000
};

static bool
admits_ops (const struct ncx_body *body)
{
  int operations = 0;
  NCX_FOR_EACH (block, body->blocks)
    if (block->has_abnormal_edge || !body->is_reducible)
      return false;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_CALL || op->code == NCX_OP_UNSUPPORTED
        || op->code == NCX_OP_ALLOCATE || op->code == NCX_OP_RELEASE
        || ++operations > MAX_OPERATIONS)
      return false;
  return true;
}

static bool
carries_only_counters (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (phi, plan->body->root->header->phis)
    if (!ncx_induction_of (phi))
      return false;
  return plan->scalars.count == 0;
}

/* Does BODY add in order to what a clause lets another launch reorder?  */

static bool
sets_summand (const struct ncx_body *body)
{
  NCX_FOR_EACH (loop, body->loops)
    NCX_FOR_EACH (summand, loop->summands)
      NCX_FOR_EACH_OP (op, body)
        if (op->code != NCX_OP_LOAD && ncx_summand_names (summand, op)
            && (!op->result || op->result->type.kind != NCX_TYPE_INTEGER))
          return true;
  return false;
}

bool
ncx_inspected_find_accesses (struct ncx_inspected_plan *inspected)
{
  const struct ncx_body *body = inspected->plan->body;
  if (sets_summand (body) || ncx_body_find_escape (body))
    return false;
  NCX_FOR_EACH (op, body->prologue->ops)
    if (op->code == NCX_OP_LOAD)
      NCX_PUSH (inspected->accesses, op);
  NCX_FOR_EACH_OP (op, body)
    if (ncx_op_is_shared (body, op))
      NCX_PUSH (inspected->accesses, op);
  NCX_FOR_EACH (op, inspected->accesses)
    if (op->code == NCX_OP_BULK || op->effects.at[0]->is_bit_field
        || op->effects.at[0]->size <= 0)
      return false;
  return true;
}

bool
ncx_inspected_access_moves (const struct ncx_body *body,
                            const struct ncx_op *access)
{
  struct ncx_slice *address = ncx_slice_new (body, body->root, true);
  ncx_slice_add_value (address, access->operands.at[0]);
  return address->given.count > 0;
}

/* A time loop stores to the same places on every trip.  */

static bool
stores_move (const struct ncx_inspected_plan *inspected)
{
  const struct ncx_body *body = inspected->plan->body;
  bool stores = false;
  NCX_FOR_EACH (op, inspected->accesses)
    if (op->code == NCX_OP_STORE)
      {
        if (!ncx_inspected_access_moves (body, op))
          return false;
        stores = true;
      }
  return stores;
}

/* The count of trips and the inductions' steps assume that nothing wraps, so
   the inspector runs the loop's own tests and increments to confirm them.  */

void
ncx_inspected_add_trip_end (struct ncx_inspected_plan *inspected)
{
  const struct ncx_body *body = inspected->plan->body;
  struct ncx_op *end = ncx_op_new (NCX_OP_POSITION, NULL, NULL, NULL);
  NCX_FOR_EACH (phi, body->root->header->phis)
    NCX_PUSH (end->operands, phi->operands.at[1]);
  ncx_op_append (ncx_loop_latch (body->root), end);
  inspected->trip_end = end;
  NCX_FOR_EACH (next, end->operands)
    ncx_slice_add_value (inspected->inspector, next);
  NCX_FOR_EACH (block, body->blocks)
    if (ncx_block_leaves (block, body->root))
      ncx_slice_add_op (inspected->inspector,
                        block->ops.at[block->ops.count - 1]);
}

static void
make_slices (struct ncx_inspected_plan *inspected)
{
  const struct ncx_body *body = inspected->plan->body;
  inspected->inspector = ncx_slice_new (body, body->root, true);
  inspected->executor = ncx_slice_new (body, body->root, false);
  NCX_FOR_EACH_OP (op, body)
    {
      if (op->code != NCX_OP_END_OF_LIFE && ncx_op_has_side_effect (op))
        ncx_slice_add_op (inspected->executor, op);
      if (!ncx_op_is_shared (body, op))
        continue;
      ncx_slice_add_value (inspected->inspector, op->operands.at[0]);
      ncx_slice_add_block (inspected->inspector, op->block->loop->header);
    }
  ncx_inspected_add_trip_end (inspected);
  ncx_slice_close (inspected->inspector);
  ncx_slice_close (inspected->executor);
}

static bool
is_own_load (const struct ncx_body *body, const struct ncx_op *store,
             const struct ncx_value *value)
{
  const struct ncx_op *load = ncx_value_defined_by (value, NCX_OP_LOAD);
  return load && load->block->loop == store->block->loop
         && ncx_body_count_uses (body, value) == 1
         && ncx_values_match (body, load->operands.at[0],
                              store->operands.at[0]);
}

struct ncx_scatter *
ncx_inspected_scatter_at (const struct ncx_body *body,
                          const struct ncx_op *store)
{
  const struct ncx_value *sum = store->operands.at[1];
  const struct ncx_op *op = sum->definition;
  if (!op || (op->code != NCX_OP_ADD && op->code != NCX_OP_SUBTRACT)
      || (sum->type.kind != NCX_TYPE_REAL
          && sum->type.kind != NCX_TYPE_INTEGER)
      || (sum->type.bits != 32 && sum->type.bits != 64)
      || ncx_body_count_uses (body, sum) != 1)
    return NULL;
  for (int side = 0; side < (op->code == NCX_OP_ADD ? 2 : 1); side++)
    if (is_own_load (body, store, op->operands.at[side]))
      {
        struct ncx_scatter *scatter = NCX_NEW (struct ncx_scatter);
        *scatter
            = (struct ncx_scatter){ op->operands.at[side]->definition, store,
                                    op, op->operands.at[1 - side] };
        return scatter;
      }
  return NULL;
}

static enum ncx_inspected_role
role_of (const struct ncx_inspected_plan *inspected, const struct ncx_op *op)
{
  if (op->block == inspected->plan->body->prologue)
    return NCX_INSPECTED_FIXED;
  if (op->code == NCX_OP_LOAD && ncx_slice_has (inspected->inspector, op))
    return NCX_INSPECTED_WIRING;
  return op->code == NCX_OP_LOAD ? NCX_INSPECTED_READ : NCX_INSPECTED_WRITE;
}

int
ncx_inspected_trip_cost (const struct ncx_body *body)
{
  int64_t cost = 1;
  NCX_FOR_EACH_OP (op, body)
    cost += ncx_op_work (op)
            * (op->block->loop == body->root ? 1 : INNER_TRIPS);
  return cost < MOST_TRIP_COST ? (int)cost : MOST_TRIP_COST;
}

static void
describe (struct ncx_inspected_plan *inspected)
{
  const struct ncx_place *place = &inspected->plan->body->root->place;
  size_t file = sizeof (struct ncx_inspected_loop)
                + (size_t)inspected->accesses.count
                      * sizeof (struct ncx_inspected_access);
  inspected->description_size = file + strlen (place->file) + 1;
  struct ncx_inspected_loop *out
      = ncx_arena_allocate (inspected->description_size);
  memcpy ((char *)out + file, place->file, strlen (place->file) + 1);
  out->line = place->line;
  out->cost = ncx_inspected_trip_cost (inspected->plan->body);
  out->access_count = inspected->accesses.count;
  struct ncx_inspected_access *accesses
      = (struct ncx_inspected_access *)(out + 1);
  NCX_FOR_EACH (op, inspected->accesses)
    accesses[op_index] = (struct ncx_inspected_access){
      role_of (inspected, op), (int32_t)op->effects.at[0]->size, op->place.line
    };
  inspected->description = out;
}

static bool
has_wiring (const struct ncx_inspected_plan *inspected)
{
  NCX_FOR_EACH (op, inspected->accesses)
    if (role_of (inspected, op) == NCX_INSPECTED_WIRING)
      return true;
  return false;
}

void
ncx_inspected_prepare_launch (struct ncx_inspected_plan *inspected, int cost)
{
  struct ncx_body *body = inspected->plan->body;
  struct ncx_trips *trips = body->root->trips;
  trips->count = ncx_trips_evaluate (body, body->root);
  NCX_FOR_EACH (induction, trips->inductions)
    induction->stride = ncx_poly_evaluate (body, induction->step);
  inspected->plan->work
      = ncx_body_compute (body, NCX_OP_MULTIPLY, ncx_type_long, trips->count,
                          ncx_constant_new (ncx_type_long, cost));
}

struct ncx_inspected_plan *
ncx_inspected_plan_begin (const struct ncx_function *function,
                          struct ncx_loop *loop)
{
  struct ncx_inspected_plan *inspected = NCX_NEW (struct ncx_inspected_plan);
  struct ncx_plan *plan = inspected->plan = NCX_NEW (struct ncx_plan);
  plan->body = ncx_body_copy (function, loop);
  if (!admits_ops (plan->body))
    return NULL;
  ncx_plan_hoist (plan, true);
  return ncx_plan_count_trips (plan) ? inspected : NULL;
}

struct ncx_inspected_plan *
ncx_inspected_plan_make (const struct ncx_function *function,
                         struct ncx_loop *loop)
{
  struct ncx_inspected_plan *inspected
      = ncx_inspected_plan_begin (function, loop);
  if (!inspected || !carries_only_counters (inspected->plan)
      || !ncx_inspected_find_accesses (inspected) || !stores_move (inspected))
    return NULL;
  make_slices (inspected);
  if (!has_wiring (inspected))
    return NULL;
  describe (inspected);
  ncx_inspected_prepare_launch (inspected, inspected->description->cost);
  return inspected;
}
