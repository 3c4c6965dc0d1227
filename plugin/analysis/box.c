/* Find a nest's box, the loops that the runtime may cut into pieces, and
   estimate the nest's work.

   The box starts as the root.  A loop just inside joins it if its trips are
   counted and independent, and the code around it only prepares for it:

       for (i = 0; i < n; i++)            in the box
         for (j = 0; j < m; j++)          in the box
           for (k = 0; k < l; k++)        not: it carries c[i][j]
             c[i][j] += ...;

   The work is an expression that the launch evaluates: the cost of each loop's
   operations times its trips.  */

#include "analysis/box.h"

#include "analysis/carried/sums.h"
#include "analysis/memory/conflicts.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "model/cost.h"

/* Guesses at trips.  */
enum
{
  MOST_TRIPS = 1 << 30, /* That are offered of a loop with no count.  */
  INDEXED_TRIPS = 8
};

static bool
is_defined_in (const struct ncx_value *value, const struct ncx_loop *loop)
{
  return value->definition && value->definition->block
         && ncx_loop_contains (loop, value->definition->block->loop);
}

bool
ncx_phi_relays_carried (const struct ncx_op *phi)
{
  const struct ncx_loop *outer = phi->block->loop->parent;
  if (!outer)
    return !ncx_induction_of (phi);
  const struct ncx_op *source
      = ncx_value_defined_by (phi->operands.at[0], NCX_OP_PHI);
  return source && source->block == outer->header
         && source->operands.at[1] == phi->result
         && ncx_phi_relays_carried (source);
}

/* What OUTER does beside running INNER is repeated by every piece, so it must
   only prepare values for INNER.  A wavefront may also open a row by stores.
 */

static bool
only_prepares (const struct ncx_plan *plan, const struct ncx_loop *outer,
               const struct ncx_loop *inner)
{
  const struct ncx_body *body = plan->body;
  NCX_FOR_EACH (phi, outer->header->phis)
    {
      const struct ncx_op *next
          = ncx_value_defined_by (phi->operands.at[1], NCX_OP_PHI);
      if (!ncx_induction_of (phi) && next != phi
          && !(next && next->block == inner->header
               && ncx_phi_relays_carried (next)))
        return false;
    }
  NCX_FOR_EACH_PHI (phi, body)
    NCX_FOR_EACH (operand, phi->operands)
      if (phi->block->loop == outer && phi->block != outer->header
          && is_defined_in (operand, inner))
        return false;
  NCX_FOR_EACH_OP (op, body)
    {
      if (op->block->loop != outer)
        continue;
      if (ncx_op_has_side_effect (op) && op->code != NCX_OP_END_OF_LIFE
          && !(plan->wavefront && op->code == NCX_OP_STORE
               && op->block != outer->header))
        return false;
      NCX_FOR_EACH (operand, op->operands)
        if (is_defined_in (operand, inner))
          return false;
    }
  return true;
}

static bool
loads_pointers (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (index, plan->indices)
    if (index->kind == NCX_AXIS_LOAD_POINTER)
      return true;
  return false;
}

bool
ncx_box_can_cut (const struct ncx_plan *plan, const struct ncx_loop *inner)
{
  const struct ncx_loop *outer = inner->parent;
  const struct ncx_trips *trips = inner->trips;
  return !(plan->flags & NCX_NEST_ORDERED) && !inner->is_serial
         && outer->children.count == 1 && trips->is_exact
         && trips->limits.at[0]->exit == inner->header
         && ncx_poly_is_invariant (trips->counter->b)
         && ncx_block_dominates (inner->header, ncx_loop_latch (outer))
         && only_prepares (plan, outer, inner);
}

static bool
can_join_box (const struct ncx_plan *plan, const struct ncx_loop *inner)
{
  if (plan->box.count == NCX_MAX_BOX_RANK || loads_pointers (plan))
    return false;
  NCX_FOR_EACH (array, plan->private_arrays)
    if (array->merge == NCX_MERGE_SCRATCH)
      return false;
  NCX_FOR_EACH (phi, inner->header->phis)
    if (!ncx_induction_of (phi) && !ncx_phi_relays_carried (phi))
      return false;
  return ncx_box_can_cut (plan, inner);
}

static void
add_to_box (struct ncx_plan *plan, struct ncx_loop *loop)
{
  struct ncx_body *body = plan->body;
  NCX_PUSH (plan->box, loop);
  loop->trips->count = loop->trips->limits.count
                           ? ncx_trips_evaluate (body, loop)
                           : ncx_constant_new (ncx_type_long, MOST_TRIPS);
  if (!loop->parent && plan->spares_last_trip)
    loop->trips->count = ncx_body_compute (
        body, NCX_OP_ADD, ncx_type_long, loop->trips->count,
        ncx_constant_new (ncx_type_long, -1 - plan->spares_full_tile));
  /* A count of the points is part of a sum, so no piece starts it ahead.  */
  NCX_FOR_EACH (induction, loop->trips->inductions)
    induction->stride
        = induction->phi->block && ncx_phi_relays_carried (induction->phi)
              ? ncx_constant_new (ncx_type_long, 0)
              : ncx_poly_evaluate (body, induction->step);
}

static struct ncx_value *
estimate_trips (struct ncx_plan *plan, const struct ncx_loop *loop)
{
  const struct ncx_trips *trips = loop->trips;
  if (trips->count)
    return trips->limits.count
               ? trips->count
               : ncx_constant_new (ncx_type_long, NCX_GENEROUS_TRIPS);
  plan->flags |= trips->is_exact && ncx_poly_is_invariant (trips->counter->b)
                     ? 0
                     : NCX_NEST_UNEVEN;
  if (!trips->counter)
    return ncx_constant_new (ncx_type_long, NCX_GENEROUS_TRIPS);
  if (ncx_poly_is_invariant (trips->counter->b))
    return ncx_trips_evaluate (plan->body, loop);
  if (!ncx_poly_is_affine (trips->counter->b))
    return ncx_constant_new (ncx_type_long, INDEXED_TRIPS);

  /* A triangle: about as long as it is wide, and at least its first row.  */
  return ncx_body_compute (plan->body, NCX_OP_MAX, ncx_type_long,
                           estimate_trips (plan, loop->parent),
                           ncx_constant_new (ncx_type_long, INDEXED_TRIPS));
}

/* Large enough to mean "plenty", and small enough to multiply.  */

static struct ncx_value *
capped (struct ncx_body *body, struct ncx_value *value)
{
  return ncx_body_compute (body, NCX_OP_MIN, ncx_type_long, value,
                           ncx_constant_new (ncx_type_long, INT32_MAX));
}

static struct ncx_value *
estimate_work (struct ncx_plan *plan, const struct ncx_loop *loop)
{
  struct ncx_body *body = plan->body;
  int64_t own = 1;
  NCX_FOR_EACH_OP (op, body)
    if (op->block->loop == loop)
      own += ncx_op_work (op);

  struct ncx_value *per_trip
      = ncx_constant_new (ncx_type_long, own < INT32_MAX ? own : INT32_MAX);
  NCX_FOR_EACH (child, loop->children)
    per_trip = capped (body, ncx_body_compute (body, NCX_OP_ADD, ncx_type_long,
                                               estimate_work (plan, child),
                                               per_trip));
  return ncx_body_compute (body, NCX_OP_MULTIPLY, ncx_type_long,
                           capped (body, estimate_trips (plan, loop)),
                           per_trip);
}

static int
terms_per_point (const struct ncx_plan *plan)
{
  int terms = 0;
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->code == NCX_OP_TERM
        && (op->block->loop != plan->box.at[plan->box.count - 1]
            || (terms += ncx_term_entries (plan, op)) > NCX_TERM_CAPACITY / 8))
      return 0;
  return terms;
}

void
ncx_plan_box_root (struct ncx_plan *plan)
{
  if (!plan->body->root->trips->limits.count)
    plan->flags |= NCX_NEST_UNCOUNTED;
  add_to_box (plan, plan->body->root);
  plan->work = estimate_work (plan, plan->body->root);
}

void
ncx_plan_find_box (struct ncx_plan *plan)
{
  struct ncx_loop *loop = plan->body->root;
  add_to_box (plan, loop);
  if (plan->wavefront)
    add_to_box (plan, plan->wavefront->columns);
  while (!plan->wavefront && loop->children.count
         && can_join_box (plan, loop->children.at[0])
         && ncx_plan_test_inner (plan, loop->children.at[0], true))
    {
      loop = loop->children.at[0];
      add_to_box (plan, loop);
    }

  NCX_FOR_EACH (inner, plan->body->loops)
    if (!inner->children.count && inner->trips->is_exact
        && !inner->trips->is_independent)
      ncx_plan_test_inner (plan, inner, false);
  plan->terms_per_point = terms_per_point (plan);
  plan->work = estimate_work (plan, plan->body->root);
}
