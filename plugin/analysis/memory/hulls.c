/* Merge the references of a large body, whose pairs would be too many to test.

   Reads, or writes, that move alike and differ by multiples of one unit become
   a hull that covers them all:

       y[c * 500 + 0] ... y[c * 500 + 499]    4,000 bytes at y[c * 500]
       y[0 * n + c] ... y[499 * n + c]        y[r * n + c], for any r to 499

   A hull may cover more than its members do.  So it never refuses a loop:
   where it may conflict it is opened again, and its members are tested.  */

#include "analysis/memory/hulls.h"

#include "analysis/indices.h"
#include "analysis/references.h"

#include <inttypes.h>

enum
{
  MANY_REFERENCES = 128,
  FEWEST_MEMBERS = 8,
  MOST_DISTANCE = INT32_MAX
};

/* References at the first one's address plus multiples of UNIT.  */
struct group
{
  NCX_VECTOR (struct ncx_reference *) members;
  NCX_VECTOR (int64_t) offsets; /* The constants of their distances.  */
  struct ncx_product unit;      /* Its constant is 0 until two differ.  */
  int64_t low, high;
  bool is_open; /* To further members.  */
};

/* Scratch does not move with the root, and must be seen element by element
   until it is private.  From then on its hulls are made, OF_SCRATCH.  */

static bool
can_merge (const struct ncx_plan *plan, const struct ncx_reference *reference,
           bool of_scratch)
{
  const struct ncx_private_array *array = reference->private_array;
  int64_t size;
  return reference->loop && reference->loop == reference->block->loop
         && !reference->is_index && !reference->is_repeated
         && !reference->effect->is_bit_field && reference->address
         && ncx_poly_is_constant (reference->size, &size)
         && (of_scratch ? array && array->merge == NCX_MERGE_SCRATCH
                              && !array->shift && !reference->members.count
                              && ncx_poly_is_invariant (reference->address)
                        : !array
                              && ncx_poly_depends_on (
                                  reference->address,
                                  plan->body->root->trips->counter));
}

/* May B join the group that A leads?  The reads of scratch go with its writes,
   which cover them.  */

static bool
are_alike (const struct ncx_reference *a, const struct ncx_reference *b)
{
  return a->anchor == b->anchor && a->loop == b->loop
         && a->private_array == b->private_array
         && (a->is_write == b->is_write || (a->private_array && a->is_write))
         && a->effect->alias_set == b->effect->alias_set
         && a->effect->is_member == b->effect->is_member
         && ncx_polys_equal (a->size, b->size)
         && (a->home ? ncx_references_share_home (a, b) : !b->home);
}

/* Is B one invariant TERM beyond A?  */

static bool
find_distance (const struct ncx_reference *a, const struct ncx_reference *b,
               struct ncx_product *term)
{
  const void *mark = ncx_arena_mark ();
  const struct ncx_poly *distance = ncx_poly_subtract (b->address, a->address);
  bool is_found = ncx_poly_is_invariant (distance) && distance->count <= 1;
  *term = is_found && distance->count ? distance->term[0]
                                      : (struct ncx_product){ 0 };
  ncx_arena_rewind (mark);
  return is_found && term->constant > -MOST_DISTANCE
         && term->constant < MOST_DISTANCE;
}

static bool
join (struct group *group, struct ncx_reference *reference)
{
  struct ncx_product term = { 0 };
  if (group->members.count
      && !(are_alike (group->members.at[0], reference)
           && find_distance (group->members.at[0], reference, &term)))
    return false;
  int64_t offset = term.constant;
  if (offset && group->unit.constant
      && !ncx_products_share_factors (&group->unit, &term))
    return false;

  term.constant = ncx_gcd (offset, group->unit.constant);
  if (offset)
    group->unit = term;
  group->low = offset < group->low ? offset : group->low;
  group->high = offset > group->high ? offset : group->high;
  NCX_PUSH (group->members, reference);
  NCX_PUSH (group->offsets, offset);
  return true;
}

/* Do the unconditional members of GROUP leave no byte of SIZE out?  */

static bool
is_dense (const struct group *group, int64_t size)
{
  int64_t wanted = (group->high - group->low) / size + 1, found = 0;
  if (wanted > group->members.count || group->unit.constant % size)
    return false;
  bool *is_found = ncx_arena_allocate ((size_t)wanted);
  NCX_FOR_EACH (member, group->members)
    {
      bool *seen
          = &is_found[(group->offsets.at[member_index] - group->low) / size];
      found += !*seen && !member->is_conditional;
      *seen |= !member->is_conditional;
    }
  return found == wanted;
}

/* May so many BYTES at ADDRESS be one record, which no index steps into?  */

static bool
is_record (const struct ncx_poly *address, int64_t bytes)
{
  for (int i = 0; i < address->count; i++)
    if (address->term[i].index && !address->term[i].degree
        && address->term[i].constant < bytes
        && address->term[i].constant > -bytes)
      return false;
  return true;
}

static struct ncx_reference *
hull_of (struct ncx_plan *plan, const struct group *group)
{
  struct ncx_reference *hull = NCX_NEW (struct ncx_reference);
  *hull = *group->members.at[0];
  hull->block = hull->loop->header;
  NCX_FOR_EACH (member, group->members)
    NCX_PUSH (hull->members, member);

  int64_t size, span = group->high - group->low;
  ncx_poly_is_constant (hull->size, &size);
  struct ncx_product first = group->unit;
  first.constant = group->low;
  hull->address = ncx_poly_add (hull->address, ncx_poly_term (first));
  if (!span || (!group->unit.degree && is_record (hull->address, span + size)))
    {
      hull->size = ncx_poly_constant (span + size);
      hull->is_conditional = !is_dense (group, size);
      return hull;
    }

  struct ncx_product step = group->unit;
  step.index = ncx_index_new (plan, NCX_AXIS_RANGE, hull->loop);
  step.index->definition = hull->op;
  step.index->a = ncx_poly_constant (0);
  step.index->b = ncx_poly_constant (span / step.constant);
  hull->address = ncx_poly_add (hull->address, ncx_poly_term (step));
  hull->is_conditional = true;
  return hull;
}

/* Would the hull of GROUP reach from one record into the next, as that of
   y[c * 80 + 0] ... y[c * 80 + 80] does?  Bounds that keep it in its record
   would never hold.  */

static bool
overruns_record (const struct group *group)
{
  const struct ncx_poly *address = group->members.at[0]->address;
  int64_t span = group->high - group->low;
  for (int i = 0; !group->unit.degree && i < address->count; i++)
    if (address->term[i].index && !address->term[i].degree
        && imaxabs (address->term[i].constant) >= group->unit.constant
        && imaxabs (address->term[i].constant) <= span)
      return true;
  return false;
}

static bool
is_array_written (const struct ncx_plan *plan, const struct group *group)
{
  NCX_FOR_EACH (reference, plan->references)
    if (reference->is_write
        && ncx_references_related (reference, group->members.at[0]))
      return true;
  return false;
}

/* A range takes one of a description's few axes.  A hull of scratch has no
   gaps, in which the loop might use other data.  */

static bool
is_worth_hull (const struct ncx_plan *plan, const struct group *group)
{
  const struct ncx_reference *first = group->members.at[0];
  int64_t size;
  if (first->private_array)
    return group->members.count >= FEWEST_MEMBERS && !group->unit.degree
           && ncx_poly_is_constant (first->size, &size) && size > 0
           && is_dense (group, size);
  return group->members.count >= FEWEST_MEMBERS
         && plan->indices.count < NCX_MAX_AXES - 1
         && !(overruns_record (group) && is_array_written (plan, group));
}

static void
merge (struct ncx_plan *plan, bool of_scratch)
{
  NCX_VECTOR (struct group *) groups = { 0 };
  NCX_FOR_EACH (reference, plan->references)
    {
      int i = can_merge (plan, reference, of_scratch) ? 0 : groups.count;
      while (i < groups.count
             && !(groups.at[i]->is_open && join (groups.at[i], reference)))
        i++;
      if (i < groups.count)
        continue;
      NCX_PUSH (groups, NCX_NEW (struct group));
      groups.at[i]->is_open = can_merge (plan, reference, of_scratch);
      join (groups.at[i], reference);
    }

  __typeof__ (plan->references) merged = { 0 };
  NCX_FOR_EACH (group, groups)
    if (is_worth_hull (plan, group))
      NCX_PUSH (merged, hull_of (plan, group));
    else
      NCX_FOR_EACH (member, group->members)
        NCX_PUSH (merged, member);
  plan->references = merged;
}

void
ncx_plan_make_hulls (struct ncx_plan *plan)
{
  if (plan->references.count >= MANY_REFERENCES)
    merge (plan, false);
}

bool
ncx_plan_merge_scratch (struct ncx_plan *plan)
{
  int before = plan->references.count;
  if (plan->private_arrays.count)
    merge (plan, true);
  return plan->references.count < before;
}

static bool
is_in_array_of (const struct ncx_reference *hull,
                const struct ncx_reference *other)
{
  return hull->anchor == other->anchor
         || ncx_references_share_home (hull, other);
}

bool
ncx_plan_open_hulls (struct ncx_plan *plan, const struct ncx_test *test)
{
  __typeof__ (plan->references) old = plan->references;
  plan->references = (__typeof__ (old)){ 0 };
  NCX_FOR_EACH (reference, old)
    if (reference->members.count
        && (is_in_array_of (reference, test->first)
            || is_in_array_of (reference, test->second)))
      {
        NCX_FOR_EACH (member, reference->members)
          NCX_PUSH (plan->references, member);
      }
    else
      NCX_PUSH (plan->references, reference);
  return plan->references.count > old.count;
}
