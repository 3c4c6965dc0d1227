/* A plan that rests on index tables is made by walking them, and stands until
   they are written.  Where sequential code sorts the atoms of a cell list in
   every step, a loop that only moves them gains far less than its plan costs.
   Its data are whole by then, so every rank may as well run all of it.

   Tests: testsuite/ncx.dg/mpi/resorted-cells.c.  */

#include "targets/ranks/replanning.h"

#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/plan/inspector.h"
#include "mpi/replicas/compare.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

enum
{
  /* A plan is taken to have cost as much as so many calls.  */
  CALLS_PER_PLAN = 16
};

/* The account of a site's last plan, in nanoseconds.  */
struct ncx_replanning
{
  struct ncx_governor governor;
  uint64_t key; /* A hash of the arguments that it was made for.  */
  int64_t cost, saved;
};

static uint64_t
hash_key (const struct ncx_binding *binding)
{
  int64_t args = (int64_t)binding->args;

  return ncx_compare_hash ((struct ncx_segment){
      args, args + binding->nest->key_count * (int64_t)sizeof args });
}

/* Could every rank run all of the nest with what it has?  */

static bool
is_all_here (struct ncx_binding *binding)
{
  for (int access = 0; access < binding->nest->accesses.count; access++)
    {
      struct ncx_reach reach = ncx_reach_find (binding, access);
      if (reach.anywhere)
        reach = (struct ncx_reach){ .inside = true,
                                    .addresses = { 0, NCX_FAR } };
      for (const struct ncx_array *array = NULL;
           (array = ncx_reach_next (&reach, array));)
        if (array->is_field
            || ncx_set_meets (&array->stale,
                              ncx_array_offsets (array, reach.addresses)))
          return false;
    }
  return true;
}

/* CALL needs a plan.  If the last was for the same arguments, that one has
   been voided, and its account is closed.  */

static bool
is_resting (struct ncx_call *call, struct ncx_replanning *last)
{
  if (last->saved)
    ncx_governor_count (
        &last->governor, ncx_saturate ((ncx_wide)call->work * CALLS_PER_PLAN),
        !ncx_collective_all (last->key == hash_key (&call->binding)
                             && last->cost > 2 * last->saved));
  last->saved = 0;
  return !ncx_governor_allows (&last->governor, call->work)
         && is_all_here (&call->binding);
}

const struct ncx_plan *
ncx_replanning_plan (struct ncx_call *call, struct ncx_cached_plan *entry)
{
  static const struct ncx_plan repeated
      = { .unspread = NCX_UNSPREAD_SMALL, .scanned = true };
  struct ncx_replanning *last = call->site->replanning;

  if (entry->made || !ncx_reach_has_tables (call->binding.nest)
      || !ncx_settings.min_work || ncx_settings.repeats || ncx_settings.strict)
    return ncx_inspector_plan (entry, &call->binding);
  if (!last)
    last = call->site->replanning = ncx_allocate (1, sizeof *last);
  if (is_resting (call, last))
    {
      call->binding.absent = 0;
      return &repeated;
    }

  int64_t start = ncx_clock ();
  const struct ncx_plan *plan = ncx_inspector_plan (entry, &call->binding);
  last->cost = ncx_clock () - start;
  last->key = hash_key (&call->binding);
  return plan;
}

void
ncx_replanning_run (struct ncx_call *call, const struct ncx_plan *plan)
{
  struct ncx_replanning *last = call->site->replanning;
  int64_t start = last ? ncx_clock () : 0;

  ncx_spread_run (call, plan);
  if (last)
    last->saved += (ncx_clock () - start) * (ncx_world.size - 1) + 1;
}
