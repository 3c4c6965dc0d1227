/* Deciding whether and how to spread a nest over ranks.  Every rank makes its
   own plan, and the plans fit together.  They need not agree by messages,
   except on what index tables hold (inspector.c).

     1. Find which arrays each access may reach (reach.c).
     2. Choose which rank runs each point (choice.c), so that few bytes
        move.
     3. Give homes to the written bytes that have none, to match (adopt.c).
     4. Sort the accesses of each array into those that all ranks make alike,
        those that stay at home, and those that may leave their rank.
     5. Move the homes of what is written far from them (moves.c).
     6. Find what the last kind needs from whom (links.c).

   For b[i] = a[i - 1] + a[i + 1] + c[0], with a and b in blocks, point i runs
   at the home of b[i].  Then c[0] is broadcast if it is stale, and each rank
   needs one element of a from each neighbour.  Plans are kept in cache.c.  */

#include "mpi/plan/plan.h"

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "footprint/forms.h"
#include "mpi/pending.h"
#include "mpi/plan/adopt.h"
#include "mpi/plan/choice/choice.h"
#include "mpi/plan/moves.h"

enum
{
  /* How much an uneven nest's work is likely to be underrated.  */
  UNEVEN_FACTOR = 16,
  /* How much less work is worth spreading if repeating it needs a gather.  */
  GATHER_FACTOR = 64,
  /* The operations that pay for planning one entry of a table behind a write,
     within a few calls.  */
  WORK_PER_ENTRY = 64
};

struct planner
{
  struct ncx_plan *plan;
  struct ncx_binding *binding;
  int64_t work;
  bool takes_blurred; /* Its caller can carry out such writes.  */
};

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

/* About how many entries of tables lie behind REACH.  */

static int64_t
count_entries (const struct planner *planner, const struct ncx_reach *reach)
{
  const struct ncx_binding *binding = planner->binding;
  const struct ncx_forms *forms = binding->forms;
  uint64_t loops
      = forms->loops
        & ncx_forms_closure (forms, forms->accesses[reach->access].needs
                                        & forms->loads);
  int64_t entries = 1;

  if (loops >> binding->nest->box_rank && !reach->scattered)
    return ncx_segment_length (reach->addresses) / (int64_t)sizeof (double);
  for (int d = 0; d < binding->nest->box_rank; d++)
    entries *= loops & ncx_axis_bit (d) ? binding->box.end[d] : 1;
  return entries;
}

/* Has the nest the work to pay for finding out what the blurred REACH writes?
 */

static bool
affords (const struct planner *planner, const struct ncx_reach *reach)
{
  bool uneven = planner->binding->nest->flags & NCX_NEST_UNEVEN;
  ncx_wide work = (ncx_wide)planner->work * (uneven ? UNEVEN_FACTOR : 1);

  return ncx_settings.min_work == 0
         || (ncx_reach_is_wild (planner->binding, reach)
                 ? work / NCX_WORK_PER_BYTE
                       >= ncx_segment_length (reach->addresses)
                 : work / WORK_PER_ENTRY >= count_entries (planner, reach));
}

/* Can the nest's writes be sent between ranks?  Bytes that are only perhaps
   written travel too.  They must exist and, unless they are a field's, lie at
   strides that leave out any pointers between.  Where a footprint has lost
   those, the tables or a twin must tell.  */

static bool
writes_are_bounded (const struct planner *planner)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &planner->plan->reaches[i];
      if (reach->write
          && (!reach->inside
              || (reach->blurred && !ncx_reach_lies_in_field (reach)
                  && !(planner->takes_blurred && affords (planner, reach)))))
        return false;
    }
  return true;
}

static bool
is_less_than (const struct planner *planner, int64_t work)
{
  bool uneven = planner->binding->nest->flags & NCX_NEST_UNEVEN;

  return ncx_settings.min_work > 0
         && planner->work < work / (uneven ? UNEVEN_FACTOR : 1);
}

/* Is any of what PLAN reaches stale outside the fields, or about to be?  */

static bool
meets_spread_data (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &plan->reaches[i];
      for (const struct ncx_array *array = NULL;
           (array = ncx_reach_next (reach, array));)
        if (!array->is_field
            && (ncx_set_meets (&array->stale,
                               ncx_array_offsets (array, reach->addresses))
                || ncx_set_meets (
                    ncx_pending_written (),
                    ncx_segment_meet (ncx_array_addresses (array),
                                      reach->addresses))))
          return true;
    }
  return false;
}

static void
weigh (const struct planner *planner)
{
  struct ncx_plan *plan = planner->plan;

  plan->is_small = is_less_than (planner, NCX_MIN_SPREAD_WORK);
  plan->is_marginal
      = plan->is_small
        && !is_less_than (planner, NCX_MIN_SPREAD_WORK / GATHER_FACTOR);
  if (plan->is_marginal)
    plan->is_small = !meets_spread_data (plan);
}

bool
ncx_plan_fits (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].old_homes
        != ncx_grid_moves_hash (&plan->roles[i].array->grid))
      return false;
  return !plan->is_marginal || plan->is_small != meets_spread_data (plan);
}

/* Choose the placement, or return why every rank should repeat the nest.  */

static enum ncx_unspread
place (const struct planner *planner)
{
  if (!writes_are_bounded (planner))
    return NCX_UNSPREAD_UNBOUNDED;
  return ncx_choose_placement (planner->plan, planner->binding, planner->work)
             ? NCX_UNSPREAD_NONE
             : NCX_UNSPREAD_SMALL;
}

int
ncx_plan_role (struct ncx_plan *plan, struct ncx_array *array)
{
  static int64_t last_serial;

  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].array == array)
      return i;
  plan->roles = ncx_reallocate (plan->roles, plan->role_count + 1,
                                sizeof *plan->roles);
  plan->roles[plan->role_count]
      = (struct ncx_role){ .array = array,
                           .writer.serial = ++last_serial,
                           .old_homes = ncx_grid_moves_hash (&array->grid) };
  return plan->role_count++;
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

/* Make uses of the accesses that stay at home only by the grid's cuts, since
   those homes have moved.  */

static void
heed_moves (struct ncx_plan *plan)
{
  int kept = 0;

  for (int i = 0; i < plan->local_count; i++)
    {
      struct ncx_use use = plan->locals[i];
      const struct ncx_array *array = plan->roles[use.role].array;
      if (ncx_grid_has_moves (&array->grid,
                              ncx_array_offsets (array, use.reach.addresses)))
        plan->uses = append_use (plan->uses, &plan->use_count, use);
      else
        plan->locals[kept++] = use;
    }
  plan->local_count = kept;
}

/* Add the OFFSETS that REACH may write to ROLE.  False if only a twin can tell
   which are written, for which all ranks need them.  */

static bool
cast_write (const struct planner *planner, const struct ncx_reach *reach,
            struct ncx_role *role, struct ncx_segment offsets)
{
  struct ncx_target target
      = { planner->binding, reach->access, &planner->binding->box,
          role->array->base, offsets };

  if (role->array->is_field)
    ncx_set_add (&role->written, offsets);
  else if (!reach->blurred)
    ncx_comb_append_written (&target, &role->open, &role->written);
  else if (ncx_reach_is_wild (planner->binding, reach)
           || !ncx_comb_append_walked (&target, &role->written))
    {
      ncx_set_add (&role->twinned, offsets);
      ncx_set_add (&role->common, offsets);
      return false;
    }
  return true;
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
  if (!reach->write || cast_write (planner, reach, role, offsets))
    add_use (planner, reach, index);
}

/* Do that for each array that REACH may touch.  Transient arrays are current
   everywhere beforehand, so only a wavefront's reads heed them.  */

static void
cast_all (const struct planner *planner, const struct ncx_reach *reach)
{
  struct ncx_plan *plan = planner->plan;
  bool heeds_transients
      = reach->write
        || (planner->binding->nest->flags & NCX_NEST_WAVEFRONT
            && ncx_address_is_on_stack (reach->anchor));

  if (reach->anywhere)
    {
      plan->loose = ncx_reallocate (plan->loose, plan->loose_count + 1,
                                    sizeof *plan->loose);
      plan->loose[plan->loose_count++] = reach->access;
    }
  for (struct ncx_array *array = NULL;
       (array = ncx_reach_next (reach, array));)
    cast (planner, reach, array);
  for (int i = 0; heeds_transients && i < plan->role_count; i++)
    if (plan->roles[i].transient
        && !ncx_segment_is_empty (
            ncx_array_offsets (plan->roles[i].array, reach->addresses)))
      cast (planner, reach, plan->roles[i].array);
}

/* Enter REACH in the plan's inputs on the stack, if it is of that kind.  A
   write that leaves nothing as it was has no inputs.  */

static void
list_on_stack (const struct planner *planner, struct ncx_reach *reach)
{
  struct ncx_footprint footprint;

  if (!reach->inside || !ncx_address_is_on_stack (reach->addresses.low))
    return;
  ncx_footprint_find (planner->binding, reach->access, &planner->binding->box,
                      &footprint);
  reach->is_listed
      = footprint.exact && footprint.count > 0 && footprint.spans[0].rank > 0
        && (!reach->write
            || (ncx_nest_access (planner->binding->nest, reach->access)->flags
                    & NCX_ACCESS_OVERWRITES
                && ncx_comb_is_exact (
                    &(struct ncx_target){ .binding = planner->binding,
                                          .access = reach->access,
                                          .box = &planner->binding->box })));
  if (reach->is_listed && !reach->write)
    ncx_comb_add_touched (planner->binding, reach->access, 0, reach->addresses,
                          &planner->plan->stack_inputs);
}

/* With the placement chosen, give homes to what is written, and find every
   array's role.  */

static void
spread (const struct planner *planner)
{
  for (int i = 0; i < planner->plan->reach_count; i++)
    if (planner->plan->reaches[i].write)
      ncx_adopt (planner->plan, planner->binding, &planner->plan->reaches[i]);
  for (int i = 0; i < planner->plan->reach_count; i++)
    {
      cast_all (planner, &planner->plan->reaches[i]);
      list_on_stack (planner, &planner->plan->reaches[i]);
    }
  for (int i = 0; i < planner->plan->role_count; i++)
    {
      struct ncx_role *role = &planner->plan->roles[i];
      ncx_comb_close (&role->open, &role->written);
      ncx_set_sort (&role->written);
    }
  heed_moves (planner->plan);
}

static void
cast_nest (struct planner planner, int rank, int size)
{
  struct ncx_plan *plan = planner.plan;
  const struct ncx_binding *binding = planner.binding;

  plan->rank = rank;
  plan->size = size;
  if (binding->nest->flags & NCX_NEST_OPAQUE)
    plan->unspread = NCX_UNSPREAD_OPAQUE;
  else if (binding->nest->flags & NCX_NEST_ADDRESSES)
    plan->unspread = NCX_UNSPREAD_ADDRESSES;
  else
    {
      survey (&planner);
      weigh (&planner);
      plan->unspread = place (&planner);
    }
  if (plan->unspread == NCX_UNSPREAD_NONE)
    spread (&planner);
}

void
ncx_plan_cast (struct ncx_plan *plan, struct ncx_binding *binding,
               int64_t work, int rank, int size)
{
  cast_nest ((struct planner){ plan, binding, work, false }, rank, size);
}

void
ncx_plan_make (struct ncx_plan *plan, struct ncx_binding *binding,
               int64_t work, int rank, int size)
{
  cast_nest ((struct planner){ plan, binding, work, true }, rank, size);
  if (plan->unspread == NCX_UNSPREAD_NONE
      && binding->nest->flags & NCX_NEST_WAVEFRONT
      && !ncx_relays_find (plan, binding, work))
    plan->unspread = NCX_UNSPREAD_ORDERED;
  if (plan->unspread != NCX_UNSPREAD_NONE)
    return;
  ncx_moves_plan (plan, binding);
  ncx_moves_make (plan->moving);
  heed_moves (plan);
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
      ncx_set_release (&plan->roles[i].twinned);
      ncx_moves_let_go (plan->roles[i].new_homes);
    }
  for (int i = 0; i < plan->link_count; i++)
    {
      release_demand (&plan->links[i].ours);
      release_demand (&plan->links[i].theirs);
    }
  if (plan->moving)
    ncx_plan_release (plan->moving);
  free (plan->moving);
  ncx_set_release (&plan->stack_inputs);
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
