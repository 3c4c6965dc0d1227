/* ncx_ordered_run: a loop with ordered stages, from its tests to its results.
   The launch is governed as any other is, so one that loses is left to the
   user's loop.  */

#include <errno.h>
#include <fenv.h>

#include "footprint/reach.h"
#include "footprint/safety.h"
#include "footprint/walk.h"
#include "ordered/pipeline.h"
#include "profile/sampler.h"
#include "targets/threads/launch.h"
#include "threads/pool.h"
#include "threads/run.h"
#include "threads/stack.h"

enum
{
  TRIPS_PER_THREAD = 4,     /* With fewer, the nests inside serve better.  */
  LOGS_PER_CALL = 128 << 20 /* Bytes in one log of each thread, together.  */
};

static bool
holds (struct ncx_extent outer, struct ncx_extent inner)
{
  return !ncx_extent_is_everything (outer) && outer.low <= inner.low
         && inner.high <= outer.high;
}

/* Can the access at INDEX be made in every trip, even past an exit?  VALUES
   are those of the axes.  A stray read only has to find memory.  */

static bool
stays_in_bounds (struct ncx_binding *binding, int index,
                 const struct ncx_interval *values)
{
  struct ncx_extent bounds,
      bytes = ncx_walk_extent (&ncx_binding_forms (binding)->accesses[index],
                               values, NCX_ALL_MEMORY);
  if (bytes.low == bytes.high
      || holds (ncx_access_object (binding, index, true), bytes))
    return true;
  return !(ncx_binding_access (binding, index)->flags & NCX_ACCESS_WRITE)
         && ncx_storage_find_bounds (bytes.low, &bounds)
         && holds (bounds, bytes);
}

static struct ncx_verdict
test (struct ncx_site *site, struct ncx_binding *binding, int64_t work)
{
  struct ncx_verdict verdict = ncx_safety_test (site, binding, work);
  if (verdict.fallback)
    return verdict;
  struct ncx_interval values[NCX_MAX_AXES];
  ncx_walk_survey (binding, values);
  for (int k = 0; k < binding->nest->accesses.count; k++)
    {
      const struct ncx_access *access = ncx_binding_access (binding, k);
      if (access->flags & NCX_ACCESS_SPECULATIVE
          && !stays_in_bounds (binding, k, values))
        return (struct ncx_verdict){ .fallback = NCX_FALLBACK_UNBOUNDED,
                                     .lines = { access->line, access->line } };
    }
  return verdict;
}

/* A floating-point trap would come in the wrong order, or past an exit.  */

static bool
is_worth_offering (const struct ncx_binding *binding, int64_t work, int flags)
{
  int64_t least = flags & NCX_ORDERED_HAS_NESTS
                      ? (int64_t)TRIPS_PER_THREAD * ncx_pool_size ()
                      : 2;
  return !(binding->nest->flags & NCX_NEST_SERIAL) && ncx_pool_size () > 1
         && binding->points >= least
         && !ncx_run_is_too_small (binding->nest, work) && fegetexcept () <= 0
         && !ncx_stack_is_tight ();
}

/* Run CALL on the pool, if that is free.  */

static struct ncx_pipeline_totals
share (struct ncx_line *line, const struct ncx_ordered_call *call)
{
  struct ncx_pipeline_totals totals = { 0 };
  if (!ncx_pool_acquire ())
    {
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return totals;
    }
  int64_t start = ncx_clock ();
  totals = ncx_pipeline_run (call);
  ncx_pool_release ();
  fesetexcept (totals.exceptions);

  int64_t elapsed = ncx_clock () - start;
  int64_t busy = totals.parallel + totals.serial;
  ncx_profile_count (line, NCX_COUNT_PARALLEL, 1);
  ncx_profile_count (line, NCX_COUNT_TIME, elapsed);
  ncx_profile_count (line, NCX_COUNT_BUSY, busy);
  ncx_profile_count (line, NCX_COUNT_IDLE, elapsed * ncx_pool_size () - busy);
  ncx_trace_event (line, "nest", start);
  return totals;
}

/* In the user's loop, a processor hides much of a cheap tail behind the work,
   so only half of the serial time is credited to the launch.  */

static struct ncx_pipeline_totals
test_and_run (void **state, struct ncx_binding *binding, int64_t work,
              const struct ncx_ordered_call *call)
{
  struct ncx_site *site = *state;
  struct ncx_pipeline_totals totals = { 0 };
  int64_t start = ncx_clock (), alone = 0;
  struct ncx_verdict verdict = test (site, binding, work);
  if (verdict.fallback)
    ncx_site_fall_back (site, verdict.fallback, verdict.lines);
  else
    {
      totals = share (site->line, call);
      alone = totals.parallel + totals.serial / 2 + 1;
    }
  ncx_launch_judge (state, binding->nest, work, start, alone);
  return totals;
}

int64_t
ncx_ordered_run (void **state, const struct ncx_nest *nest,
                 ncx_chunk_function *const *stages, const int64_t *args,
                 struct ncx_result *results, int64_t work, int flags,
                 int lead_results)
{
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  int users_errno = errno;
  struct ncx_site *site = ncx_site_get (state, nest);
  struct ncx_binding binding;
  if (!ncx_binding_init (&binding, nest, args))
    return 0;

  struct ncx_ordered_call call
      = { .stages = stages,
          .args = args,
          .results = results,
          .trips = binding.points,
          .flags = flags,
          .lead_results = lead_results,
          .most_logged = LOGS_PER_CALL / ncx_pool_size (),
          .old_exceptions = fetestexcept (FE_ALL_EXCEPT) };
  struct ncx_pipeline_totals totals = { 0 };
  ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
  if (is_worth_offering (&binding, work, flags)
      && ncx_launch_admit (state, nest, work))
    totals = test_and_run (state, &binding, work, &call);
  else
    ncx_profile_count (site->line, NCX_COUNT_IN_PLACE, 1);
  ncx_binding_release (&binding);
  errno = totals.error ? totals.error : users_errno;
  return totals.trips;
}
