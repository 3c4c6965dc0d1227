/* Deciding whether and how to spread a nest over ranks.  Every rank makes its
   own plan, without a message, and the plans fit together.

     1. Find which arrays each access may reach (reach.c).
     2. Choose which rank runs each point (placement.c): the home of what it
        writes, if that has one, and otherwise by dealing out a loop.
     3. Give homes to the written bytes that have none, to match.
     4. Sort the accesses of each array into those that all ranks make alike,
        those that stay at home, and those that may leave their rank.
     5. Find what the last kind needs from whom (links.c).

   For b[i] = a[i - 1] + a[i + 1] + c[0], with a and b in blocks, point i runs
   at the home of b[i].  Then c[0] is broadcast if it is stale, and each rank
   needs one element of a from each neighbour.  Plans are kept in cache.c.  */

#include "mpi/plan/plan.h"

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/plan/comb.h"
#include "mpi/share.h"

enum
{
  /* How much an uneven nest's work is likely to be underrated.  */
  UNEVEN_FACTOR = 16
};

struct planner
{
  struct ncx_plan *plan;
  struct ncx_binding *binding;
  int64_t work;
};

typedef bool leader_test (const struct planner *planner,
                          const struct ncx_reach *reach,
                          const struct ncx_array *array);

/* Find the reach of each access that the kernel makes to shared memory.  */

static void
survey (struct planner *planner)
{
  const struct ncx_nest *nest = planner->binding->nest;

  planner->plan->reaches = ncx_allocate (nest->accesses.count + 1,
                                         sizeof *planner->plan->reaches);
  for (int access = 0; access < nest->accesses.count; access++)
    if (ncx_reach_matters (nest, access))
      {
        struct ncx_reach reach = ncx_reach_find (planner->binding, access);
        planner->plan->scanned |= reach.anywhere;
        ncx_reach_follow_pointers (planner->binding, &reach);
        planner->plan->reaches[planner->plan->reach_count++] = reach;
      }
}

/* Can the nest's writes be sent between ranks?  Bytes that are only perhaps
   written travel too.  They must exist and, unless they are a field's, lie at
   strides that leave out any pointers between.  */

static bool
writes_are_bounded (const struct planner *planner)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &planner->plan->reaches[i];
      if (reach->write
          && (!reach->inside
              || (reach->blurred && !ncx_reach_lies_in_field (reach))))
        return false;
    }
  return true;
}

static int64_t
breadth (const struct ncx_reach *reach)
{
  return reach->addresses.high - reach->addresses.low;
}

static bool
is_small (const struct planner *planner)
{
  bool uneven = planner->binding->nest->flags & NCX_NEST_UNEVEN;

  return ncx_settings.min_work > 0
         && planner->work < NCX_MIN_SPREAD_WORK / (uneven ? UNEVEN_FACTOR : 1);
}

static bool
is_written_field (const struct planner *planner, const struct ncx_reach *reach,
                  const struct ncx_array *array)
{
  (void)planner;
  return reach->write && array->is_field;
}

static bool
is_shared_field (const struct planner *planner, const struct ncx_reach *reach,
                 const struct ncx_array *array)
{
  (void)reach;
  return array->is_field
         && ncx_placement_sole_rank (&planner->plan->placement) == NCX_NONE;
}

/* May the nest follow an output that is no field?  Its distribution is only
   what some earlier nest found handy, so it must also balance this one.  */

static bool
is_well_laid_output (const struct planner *planner,
                     const struct ncx_reach *reach,
                     const struct ncx_array *array)
{
  bool uneven = planner->binding->nest->flags & NCX_NEST_UNEVEN;

  return reach->write && !is_small (planner)
         && (!uneven || array->grid.cuts[0].cycle)
         && ncx_placement_is_balanced (&planner->plan->placement,
                                       &planner->binding->box);
}

/* May the nest follow a field even if one rank then runs it all?  That beats
   sending the data when there is little work, as in the search for a
   pivot.  */

static bool
is_lightly_used_field (const struct planner *planner,
                       const struct ncx_reach *reach,
                       const struct ncx_array *array)
{
  return array->is_field
         && (is_small (planner)
             || planner->work / NCX_WORK_PER_BYTE <= breadth (reach));
}

/* Follow the first access that passes TEST, if there is one.  */

static bool
follow (const struct planner *planner, leader_test *test)
{
  struct ncx_placement *placement = &planner->plan->placement;
  bool ordered = planner->binding->nest->flags & NCX_NEST_ORDERED;

  for (int i = 0; i < planner->plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &planner->plan->reaches[i];
      for (const struct ncx_array *array = NULL;
           (array = ncx_reach_next (reach, array));)
        if (ncx_placement_follow (placement, planner->binding, reach, array)
            && (!ordered || ncx_placement_keeps_order (placement))
            && test (planner, reach, array))
          return true;
    }
  return false;
}

static int
first_write (const struct planner *planner)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    if (planner->plan->reaches[i].write)
      return planner->plan->reaches[i].access;
  return NCX_NONE;
}

/* Memory can be tracked only if its end would be noticed.  */

static bool
can_track (struct ncx_segment addresses)
{
  struct ncx_extent block;

  return ncx_storage_find (addresses.low, &block)
         || ncx_address_is_static (addresses.low);
}

/* Would making the outputs whole at once cost more than computing them?  */

static bool
is_cheaper_to_repeat (const struct planner *planner)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &planner->plan->reaches[i];
      if (reach->write && !can_track (reach->addresses)
          && planner->work / NCX_WORK_PER_BYTE < breadth (reach))
        return ncx_settings.min_work > 0;
    }
  return false;
}

/* Choose the placement, or return why every rank should repeat the nest.  */

static enum ncx_unspread
place (const struct planner *planner)
{
  if (!writes_are_bounded (planner))
    return NCX_UNSPREAD_UNBOUNDED;
  if (follow (planner, is_written_field) || follow (planner, is_shared_field)
      || follow (planner, is_well_laid_output)
      || follow (planner, is_lightly_used_field))
    return NCX_UNSPREAD_NONE;
  if (is_small (planner) || is_cheaper_to_repeat (planner))
    return NCX_UNSPREAD_SMALL;
  ncx_placement_deal (&planner->plan->placement, planner->binding,
                      first_write (planner), planner->plan->size);
  return NCX_UNSPREAD_NONE;
}

int
ncx_plan_role (struct ncx_plan *plan, struct ncx_array *array)
{
  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].array == array)
      return i;
  plan->roles = ncx_reallocate (plan->roles, plan->role_count + 1,
                                sizeof *plan->roles);
  plan->roles[plan->role_count] = (struct ncx_role){ .array = array };
  return plan->role_count++;
}

static struct ncx_array *
new_array (const struct planner *planner, int access,
           struct ncx_segment addresses)
{
  struct ncx_grid grid;

  ncx_placement_mirror (&planner->plan->placement, planner->binding, access,
                        addresses, planner->plan->size, &grid);
  return ncx_array_new (addresses, &grid);
}

/* Widen ADDRESSES by the other writes that overlap them, such as those to
   other members of the same structs.  */

static struct ncx_segment
join_writes (const struct planner *planner, struct ncx_segment addresses)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    {
      struct ncx_segment other = planner->plan->reaches[i].addresses;
      if (planner->plan->reaches[i].write
          && !ncx_segment_covers (addresses, other)
          && !ncx_segment_is_empty (ncx_segment_meet (addresses, other)))
        {
          addresses.low = ncx_least (addresses.low, other.low);
          addresses.high = ncx_most (addresses.high, other.high);
          i = -1;
        }
    }
  return addresses;
}

/* Set REST to ADDRESSES without the fields and, if ALL, the other arrays.  */

static void
find_rest (const struct ncx_plan *plan, struct ncx_segment addresses, bool all,
           struct ncx_set *rest)
{
  struct ncx_set whole = ncx_set_view (&addresses);

  ncx_set_copy (rest, &whole);
  for (const struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    if (all || array->is_field)
      ncx_set_remove (rest, ncx_array_addresses (array));
  for (int i = 0; i < plan->role_count; i++)
    ncx_set_remove (rest, ncx_array_addresses (plan->roles[i].array));
}

/* Have one array in the table for all of ADDRESSES, which meet no field.  */

static void
track (const struct planner *planner, int access, struct ncx_segment addresses)
{
  struct ncx_array *old = ncx_array_find (addresses);

  if (old && ncx_segment_covers (ncx_array_addresses (old), addresses))
    return;
  for (; old; old = ncx_array_find (addresses))
    {
      addresses.low = ncx_least (addresses.low, old->base);
      addresses.high
          = ncx_most (addresses.high, ncx_array_addresses (old).high);
      ncx_share_retire (old);
    }
  ncx_array_enter (new_array (planner, access, addresses));
}

/* Give a home to every byte that REACH writes.  What one rank writes alone is
   not worth tracking, since no later nest could follow it.  */

static void
adopt (const struct planner *planner, const struct ncx_reach *reach)
{
  static struct ncx_set rest;
  struct ncx_plan *plan = planner->plan;
  struct ncx_segment addresses = join_writes (planner, reach->addresses);
  bool lasting = ncx_placement_sole_rank (&plan->placement) == NCX_NONE
                 && can_track (addresses);

  find_rest (plan, addresses, !lasting, &rest);
  for (int64_t i = 0; i < rest.count; i++)
    if (lasting)
      track (planner, reach->access, rest.runs[i]);
    else
      {
        int role = ncx_plan_role (
            plan, new_array (planner, reach->access, rest.runs[i]));
        plan->roles[role].transient = true;
      }
}

static struct ncx_use *
append_use (struct ncx_use *uses, int *count, struct ncx_use use)
{
  uses = ncx_reallocate (uses, *count + 1, sizeof *uses);
  uses[(*count)++] = use;
  return uses;
}

/* List REACH, in the array of ROLE, as staying at home or as perhaps leaving
   its rank.  */

static void
add_use (const struct planner *planner, const struct ncx_reach *reach,
         int role)
{
  struct ncx_plan *plan = planner->plan;
  struct ncx_use use = { *reach, role };

  if (!reach->indirect
      && ncx_placement_is_at_home (&plan->placement, planner->binding,
                                   reach->access, plan->roles[role].array))
    plan->locals = append_use (plan->locals, &plan->local_count, use);
  else
    plan->uses = append_use (plan->uses, &plan->use_count, use);
  plan->scanned |= reach->indirect;
}

/* Add REACH to the role of ARRAY, as a read that all ranks make alike or else
   as a use.  */

static void
cast (const struct planner *planner, const struct ncx_reach *reach,
      struct ncx_array *array)
{
  int index = ncx_plan_role (planner->plan, array);
  struct ncx_role *role = &planner->plan->roles[index];
  struct ncx_segment offsets = ncx_array_offsets (array, reach->addresses);

  if (!reach->write && !reach->indirect
      && ncx_placement_is_common (&planner->plan->placement,
                                  planner->binding->nest, reach->access))
    {
      ncx_comb_add_touched (planner->binding, reach->access, array->base,
                            offsets, &role->common);
      return;
    }
  if (reach->write && array->is_field)
    ncx_set_add (&role->written, offsets);
  else if (reach->write)
    ncx_comb_append_written (planner->binding, reach->access, array->base,
                             offsets, &role->open, &role->written);
  add_use (planner, reach, index);
}

/* Do that for each array that REACH may touch.  Transient arrays are current
   everywhere beforehand, so reads ignore them.  */

static void
cast_all (const struct planner *planner, const struct ncx_reach *reach)
{
  struct ncx_plan *plan = planner->plan;

  if (reach->anywhere)
    {
      plan->loose = ncx_reallocate (plan->loose, plan->loose_count + 1,
                                    sizeof *plan->loose);
      plan->loose[plan->loose_count++] = reach->access;
    }
  for (struct ncx_array *array = NULL;
       (array = ncx_reach_next (reach, array));)
    cast (planner, reach, array);
  for (int i = 0; reach->write && i < plan->role_count; i++)
    if (plan->roles[i].transient
        && !ncx_segment_is_empty (
            ncx_array_offsets (plan->roles[i].array, reach->addresses)))
      cast (planner, reach, plan->roles[i].array);
}

/* With the placement chosen, give homes to what is written, and find every
   array's role.  */

static void
spread (const struct planner *planner)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    if (planner->plan->reaches[i].write)
      adopt (planner, &planner->plan->reaches[i]);
  for (int i = 0; i < planner->plan->reach_count; i++)
    cast_all (planner, &planner->plan->reaches[i]);
  for (int i = 0; i < planner->plan->role_count; i++)
    {
      struct ncx_role *role = &planner->plan->roles[i];
      ncx_comb_close (&role->open, &role->written);
      ncx_set_sort (&role->written);
    }
}

void
ncx_plan_cast (struct ncx_plan *plan, struct ncx_binding *binding,
               int64_t work, int rank, int size)
{
  struct planner planner = { .plan = plan, .binding = binding, .work = work };

  plan->rank = rank;
  plan->size = size;
  if (binding->nest->flags & NCX_NEST_OPAQUE)
    plan->unspread = NCX_UNSPREAD_OPAQUE;
  else if (binding->nest->flags & NCX_NEST_ADDRESSES)
    plan->unspread = NCX_UNSPREAD_ADDRESSES;
  else
    {
      survey (&planner);
      plan->unspread = place (&planner);
    }
  if (plan->unspread == NCX_UNSPREAD_NONE)
    spread (&planner);
}

void
ncx_plan_make (struct ncx_plan *plan, struct ncx_binding *binding,
               int64_t work, int rank, int size)
{
  ncx_plan_cast (plan, binding, work, rank, size);
  if (plan->unspread == NCX_UNSPREAD_NONE
      && binding->nest->flags & NCX_NEST_WAVEFRONT
      && !ncx_relays_find (plan, binding, work))
    plan->unspread = NCX_UNSPREAD_ORDERED;
  if (plan->unspread == NCX_UNSPREAD_NONE)
    ncx_plan_link (plan, binding);
}

static void
release_demand (struct ncx_demand *demand)
{
  ncx_set_release (&demand->read);
  ncx_set_release (&demand->written);
}

void
ncx_plan_release (struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    {
      if (plan->roles[i].transient)
        ncx_array_free (plan->roles[i].array);
      ncx_set_release (&plan->roles[i].common);
      ncx_set_release (&plan->roles[i].written);
    }
  for (int i = 0; i < plan->link_count; i++)
    {
      release_demand (&plan->links[i].ours);
      release_demand (&plan->links[i].theirs);
    }
  ncx_portion_release (&plan->portion);
  ncx_relays_release (&plan->relays);
  free (plan->roles);
  free (plan->reaches);
  free (plan->uses);
  free (plan->locals);
  free (plan->links);
  free (plan->loose);
  *plan = (struct ncx_plan){ 0 };
}
