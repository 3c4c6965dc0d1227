/* Remove a conflict by giving each worker its own copy of an array.

       count[key[i]]++;             a reduction: the copies are merged
       for (j...) t[j] = ...;       scratch: each trip writes T before it reads
       for (j...) ... = t[j];       it, so nothing passes between trips

   Floating sums need a reduction clause, since merging changes their
   order.  */

#include "analysis/memory/private-arrays.h"

#include "analysis/memory/dependence.h"
#include "analysis/memory/liveness.h"
#include "analysis/memory/private-clause.h"
#include "analysis/memory/redirect.h"
#include "analysis/indices.h"
#include "analysis/memory/tile-scratch.h"
#include "analysis/memory/trace.h"
#include "analysis/memory/updates.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/carried/sums.h"

#include <inttypes.h>
#include <string.h>

struct updates
{
  NCX_VECTOR (struct ncx_element_update *) all;
  enum ncx_merge merge;
  struct ncx_type type;
};

/* The first store to the member that REFERENCE goes to, or NULL.  */

static const struct ncx_op *
store_to_member (const struct ncx_plan *plan,
                 const struct ncx_reference *reference)
{
  NCX_FOR_EACH (write, plan->references)
    if (write->op->code == NCX_OP_STORE
        && ncx_references_share_home (write, reference)
        && !ncx_references_differ_in_member (write, reference))
      return write->op;
  return NULL;
}

static int
merge_stored_by (const struct ncx_op *store)
{
  const struct ncx_op *source = store->operands.at[1]->definition;
  while (source && source->code == NCX_OP_CONVERT)
    source = source->operands.at[0]->definition;
  return source ? ncx_merge_of (source) : -1;
}

/* Would REFERENCE be in one reduction with SAMPLE?  In an array of structures,
   the members that are updated alike make one, and the rest stay out.  */

static bool
is_reduced_with (const struct ncx_plan *plan,
                 const struct ncx_reference *reference,
                 const struct ncx_reference *sample)
{
  if (!reference || !ncx_references_share_home (reference, sample))
    return false;
  if (!ncx_references_differ_in_member (reference, sample))
    return true;
  const struct ncx_op *own = store_to_member (plan, reference);
  const struct ncx_op *other = store_to_member (plan, sample);
  return own && other && !reference->private_array
         && merge_stored_by (own) == merge_stored_by (other)
         && ncx_types_equal (own->operands.at[1]->type,
                             other->operands.at[1]->type);
}

static bool
is_in (const struct ncx_effect *effect, const struct ncx_reference *sample)
{
  return effect->reference
         && ncx_references_share_home (effect->reference, sample);
}

static bool
add_update (struct updates *updates, struct ncx_element_update *update)
{
  if (!update)
    return false;
  struct ncx_type type = update->load->result->type;
  int merge = ncx_merge_of (update->operation);
  bool compares = merge >= NCX_MERGE_MIN_SIGNED && merge < NCX_MERGE_SUM;
  if (merge < 0 || merge > NCX_MERGE_SUM
      || !(ncx_type_is_long_double (type)
           || (type.bits == 8 * type.size && type.size <= 8))
      || (compares && !ncx_types_equal (update->operation->result->type, type))
      || (updates->all.count
          && (merge != (int)updates->merge
              || type.size != updates->type.size)))
    return false;
  updates->merge = (enum ncx_merge)merge;
  updates->type = type;
  NCX_PUSH (updates->all, update);
  return true;
}

/* Do the loads FIRST and SECOND fetch two parts of one element?  Both parts of
 * a complex number are loaded before either is stored.  */

static bool
is_next_part (const struct ncx_op *first, const struct ncx_op *second)
{
  int64_t low, high;
  return ncx_values_same (ncx_address_split (first->operands.at[0], &low),
                          ncx_address_split (second->operands.at[0], &high),
                          NULL, NULL)
         && imaxabs (high - low) >= first->result->type.size;
}

/* Is the array of SAMPLE touched by nothing but updates of one kind?  */

static bool
find_updates (const struct ncx_plan *plan, const struct ncx_reference *sample,
              struct updates *updates)
{
  const struct ncx_body *body = plan->body;
  NCX_VECTOR (struct ncx_op *) loads = { 0 };
  int stores = 0;
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (effect, op->effects)
      {
        if (!is_reduced_with (plan, effect->reference, sample))
          continue;
        if (op->code == NCX_OP_LOAD
            && (stores == loads.count
                || (stores + 1 == loads.count
                    && is_next_part (loads.at[stores], op))))
          NCX_PUSH (loads, op);
        else if (op->code != NCX_OP_STORE || stores == loads.count
                 || !add_update (
                     updates, ncx_update_match (body, op, loads.at[stores++])))
          return false;
      }
  return stores == loads.count && stores > 0;
}

/* In a time loop every array looks like scratch or like a sum.  The loops
   inside it are the better choice.  */

static bool
iterations_differ (const struct ncx_plan *plan, bool by_writes)
{
  const struct ncx_index *counter = plan->body->root->trips->counter;
  NCX_FOR_EACH (reference, plan->references)
    if ((reference->is_write || !by_writes)
        && ncx_poly_depends_on (reference->address, counter))
      return true;
  return false;
}

/* Do the trips leave anything but their scratch behind?  */

static bool
has_other_results (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (phi, plan->body->root->header->phis)
    if (!ncx_induction_of (phi))
      return true;
  return iterations_differ (plan, true);
}

/* The bytes that ALLOCATION gives, or NULL.  */

static const struct ncx_poly *
allocated_size (const struct ncx_op *allocation)
{
  const char *name = allocation ? allocation->name : NULL;
  if (name && strcmp (name, "calloc") == 0)
    return ncx_poly_multiply (ncx_poly_invariant (allocation->operands.at[0]),
                              ncx_poly_invariant (allocation->operands.at[1]));
  if (name && strcmp (name, "aligned_alloc") == 0)
    return ncx_poly_invariant (allocation->operands.at[1]);
  return name && strcmp (name, "stack_save") != 0 && allocation->operands.count
                 && (strcmp (name, "malloc") == 0 || strstr (name, "alloca"))
             ? ncx_poly_invariant (allocation->operands.at[0])
             : NULL;
}

/* Bound REFERENCE, whose subscript is unknown, by a length that the program
   states: in a clause, or where it allocates the array.  The runtime keeps no
   record of small blocks, and most histograms are small.  */

static void
bound_by_stated_size (const struct ncx_plan *plan,
                      struct ncx_reference *reference)
{
  const struct ncx_poly *low = reference->home;
  const struct ncx_poly *size = allocated_size (
      ncx_value_defined_by (reference->anchor, NCX_OP_ALLOCATE));
  NCX_FOR_EACH (item, plan->body->root->reductions)
    if (item->is_section && !item->rows
        && ncx_summand_names (item, reference->op)
        && ncx_value_strip (item->address)
               == ncx_address_anchor (item->address))
      size = ncx_poly_invariant (item->size);
  if (!size || reference->home_size)
    return;
  reference->address = low;
  reference->size = size;
  reference->is_conditional = true;
}

static struct ncx_private_array *
make_private (struct ncx_plan *plan, const struct ncx_reference *sample,
              enum ncx_merge merge, int element_size)
{
  struct ncx_private_array *array = NCX_NEW (struct ncx_private_array);
  *array
      = (struct ncx_private_array){ .number = plan->private_arrays.count,
                                    .merge = merge,
                                    .element_size = element_size,
                                    .buffer = NCX_NONE,
                                    .name = ncx_reference_describe (sample) };
  NCX_PUSH (plan->private_arrays, array);
  NCX_FOR_EACH (reference, plan->references)
    if (merge == NCX_MERGE_SCRATCH
            ? ncx_references_share_home (reference, sample)
            : is_reduced_with (plan, reference, sample))
      {
        reference->private_array = array;
        if (!reference->address && merge != NCX_MERGE_SCRATCH)
          bound_by_stated_size (plan, reference);
      }
  return array;
}

static bool
is_summand (const struct ncx_plan *plan, const struct updates *updates)
{
  NCX_FOR_EACH (update, updates->all)
    if (!ncx_address_is_summand (plan, update->store))
      return false;
  return true;
}

static void
make_sum (struct ncx_plan *plan, const struct ncx_reference *sample,
          const struct updates *updates)
{
  struct ncx_private_array *array
      = make_private (plan, sample, NCX_MERGE_SUM, updates->type.size);
  array->buffer = ncx_plan_add_buffer (plan);
  NCX_FOR_EACH (update, updates->all)
    {
      ncx_term_insert (update->store, update->operation, update->term,
                       update->store->operands.at[0], array->buffer);
      ncx_op_replace (update->store, NULL);
    }
}

bool
ncx_privatise_updates (struct ncx_plan *plan,
                       const struct ncx_reference *sample)
{
  struct updates updates = { 0 };
  if (!find_updates (plan, sample, &updates))
    return false;
  if (updates.merge == NCX_MERGE_SUM)
    {
      if (!is_summand (plan, &updates)
          && !ncx_plan_suppose (plan, ncx_summand_spell (sample->op, true),
                                NULL))
        return false;
      make_sum (plan, sample, &updates);
      return true;
    }

  if (!iterations_differ (plan, false) && ncx_poly_is_affine (sample->address)
      && sample->loop->parent)
    return false;
  make_private (plan, sample, updates.merge, updates.type.size);
  NCX_FOR_EACH (update, updates.all)
    NCX_FOR_EACH (step, update->steps)
      step->must_wrap = true;
  return true;
}

static bool
is_same_in_every_trip (const struct ncx_plan *plan,
                       const struct ncx_reference *write)
{
  const struct ncx_index *counter = plan->body->root->trips->counter;
  return (ncx_poly_is_affine (write->address)
              ? !ncx_poly_slope (write->address, counter)->count
              : !ncx_poly_depends_on (write->address, counter))
         && !ncx_poly_depends_on (write->size, counter);
}

static bool
varies_with_root (const struct ncx_plan *plan, const struct ncx_loop *loop)
{
  return ncx_poly_depends_on (loop->trips->counter->b,
                              plan->body->root->trips->counter);
}

/* A last tile may be short.  */

static bool
has_fixed_loops (struct ncx_plan *plan, const struct ncx_reference *write)
{
  for (const struct ncx_loop *loop = write->loop; loop->parent;
       loop = loop->parent)
    if (varies_with_root (plan, loop)
        && !ncx_loop_walks_tile (plan, loop, NULL))
      return false;
  return true;
}

/* Have the user's loop run a trip in which WRITE does all that it can.  */

static void
spare_full_trip (struct ncx_plan *plan, const struct ncx_reference *write)
{
  plan->spares_last_trip = true;
  for (const struct ncx_loop *loop = write->loop; loop->parent;
       loop = loop->parent)
    {
      const struct ncx_poly *room;
      if (!varies_with_root (plan, loop)
          || !ncx_loop_walks_tile (plan, loop, &room))
        continue;
      plan->spares_full_tile = true;
      ncx_plan_require (plan, (struct ncx_bound){ room, ncx_poly_constant (0),
                                                  ncx_poly_constant (NCX_HUGE),
                                                  NULL, write->op });
    }
}

/* Is SAMPLE's array also reached through a pointer that may go elsewhere, or
   by a callee that may hand one back?  */

static bool
has_indirect_access (const struct ncx_plan *plan,
                     const struct ncx_reference *sample)
{
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      if (is_in (effect, sample) && ncx_op_hands_back_pointer (op))
        return true;
  NCX_FOR_EACH (other, plan->references)
    {
      if (other->home)
        continue;
      struct ncx_origins origins = ncx_address_anchors (
          plan->body, other->op->operands.at[other->effect->operand]);
      NCX_FOR_EACH (origin, origins.all)
        if (origin == sample->anchor)
          return true;
    }
  return false;
}

/* Scratch carries nothing between iterations.  If every iteration writes the
   same elements, the last one alone leaves the right contents.  */

static bool
privatise_scratch (struct ncx_plan *plan, const struct ncx_reference *sample)
{
  if (has_indirect_access (plan, sample))
    return false;
  bool is_dead = ncx_array_is_confined (plan, sample);
  NCX_VECTOR (struct ncx_reference *) writes = { 0 };
  NCX_FOR_EACH (write, plan->references)
    if (ncx_references_share_home (write, sample) && write->is_write
        && !write->effect->is_partial && is_same_in_every_trip (plan, write)
        && (is_dead
            || (!write->is_conditional && has_fixed_loops (plan, write))))
      NCX_PUSH (writes, write);

  bool is_read = false;
  NCX_FOR_EACH (reference, plan->references)
    {
      if (!ncx_references_share_home (reference, sample)
          || (is_dead && reference->is_write))
        continue;
      is_read |= !reference->is_write;
      if (!reference->address
          || !ncx_dependence_is_covered (plan, reference, writes.at,
                                         writes.count))
        return false;
    }
  if (!is_read || !has_other_results (plan))
    return false;

  struct ncx_private_array *array
      = make_private (plan, sample, NCX_MERGE_SCRATCH, 1);
  if (is_dead)
    array->dead_object = sample->anchor->object;
  for (int i = 0; !is_dead && i < writes.count; i++)
    spare_full_trip (plan, writes.at[i]);
  return true;
}

bool
ncx_privatise (struct ncx_plan *plan, const struct ncx_reference *sample)
{
  return ncx_privatise_updates (plan, sample)
         || privatise_scratch (plan, sample);
}

static bool
privatise_by_trace (struct ncx_plan *plan, const struct ncx_reference *sample)
{
  return sample->loop && has_other_results (plan)
         && ncx_privatise_by_trace (plan, sample);
}

bool
ncx_privatise_scratch (struct ncx_plan *plan,
                       const struct ncx_reference *sample)
{
  return (sample->home && privatise_scratch (plan, sample))
         || privatise_by_trace (plan, sample);
}

bool
ncx_privatise_for (struct ncx_plan *plan, const struct ncx_test *conflict)
{
  const struct ncx_reference *a = conflict->first, *b = conflict->second;
  return (!a->private_array && ncx_references_share_home (a, b)
          && ncx_privatise (plan, a))
         || privatise_by_trace (plan, a)
         || (a != b && privatise_by_trace (plan, b));
}

static struct ncx_reference *
next_named (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (write, plan->references)
    if (write->loop && write->is_write && !write->private_array
        && ncx_reference_is_named_private (plan, write))
      return write;
  return NULL;
}

/* Scratch that is proved needs no copy of the array's contents.  */

bool
ncx_privatise_clauses (struct ncx_plan *plan)
{
  for (struct ncx_reference *write; (write = next_named (plan));)
    if (!(write->home && privatise_scratch (plan, write))
        && !ncx_privatise_named (plan, write))
      {
        ncx_plan_refuse (
            plan,
            ncx_arena_format ("%s cannot be made private",
                              ncx_reference_describe (write)),
            "name every array that its pointer is swapped with, and pass it "
            "to no function that keeps or returns a pointer",
            write->op, "it is written here");
        plan->refusal.blames_hoisting = true;
        return false;
      }
  return true;
}

bool
ncx_privatise_summands (struct ncx_plan *plan)
{
  NCX_FOR_EACH (reference, plan->references)
    if (reference->loop && reference->is_write && !reference->private_array
        && !ncx_poly_is_affine (reference->address)
        && ncx_address_is_summand (plan, reference->op)
        && !ncx_privatise_updates (plan, reference))
      return ncx_plan_refuse (
          plan,
          ncx_arena_format ("iterations may conflict through %s",
                            ncx_reference_describe (reference)),
          NCX_REDUCTION_LIMITS, reference->op, "it is written here");
  return true;
}
