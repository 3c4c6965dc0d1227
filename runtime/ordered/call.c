/* Where a loop with ordered stages enters the runtime, and what both targets
   do for it: the safety test, the choice of whether it is large enough to
   share, the limits on its logs, and running it on this process's threads
   (blocks.c, pipeline.c).  */

#include "ordered/call.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "footprint/reach.h"
#include "footprint/walk.h"
#include "ncx-abi-libm.h"
#include "ordered/blocks.h"
#include "ordered/scratch.h"
#include "ordered/terms.h"
#include "profile/sampler.h"
#include "threads/handlers.h"
#include "threads/pool.h"
#include "threads/run.h"
#include "threads/stack.h"
#include "threads/team.h"

enum
{
  SOLO_CHUNK_WORK = 1 << 18, /* Its logs should stay in the cache.  */
  TRIPS_PER_WORKER = 4,      /* With fewer, the nests inside serve better.  */
  BYTES_PER_NANOSECOND = 16, /* That a log is written at.  */
  LOGS_PER_CALL = 128 << 20  /* Bytes in one log of each worker, together.  */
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

/* The addresses at which the access at INDEX finds its array, or for a read,
   any memory near it.  */

static struct ncx_valid_addresses
find_valid (struct ncx_binding *binding, int index)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  struct ncx_extent bounds = ncx_access_object (binding, index, true);
  if (ncx_extent_is_everything (bounds)
      && (access->flags & NCX_ACCESS_WRITE
          || !ncx_storage_find_bounds (
              ncx_binding_constant (binding, access->anchor), &bounds)))
    return (struct ncx_valid_addresses){ 0, 0 };
  return (struct ncx_valid_addresses){ bounds.low, bounds.high - bounds.low };
}

/* Can the access at INDEX do no harm past an exit?  */

static bool
is_harmless (struct ncx_ordered_call *call, int index,
             const struct ncx_interval *values)
{
  int flags = ncx_binding_access (&call->binding, index)->flags;
  if (flags & NCX_ACCESS_CHECKED)
    call->valid[index] = find_valid (&call->binding, index);
  return (!(flags & NCX_ACCESS_CHECKED) || call->valid[index].size)
         && (!(flags & NCX_ACCESS_SPECULATIVE)
             || stays_in_bounds (&call->binding, index, values));
}

static struct ncx_verdict
unbounded_at (int line)
{
  return (struct ncx_verdict){ .fallback = NCX_FALLBACK_UNBOUNDED,
                               .lines = { line, line } };
}

/* A loop with an exit may end long before its bound.  */

int64_t
ncx_ordered_assured_work (const struct ncx_ordered_call *call)
{
  const int64_t most_assumed = 1 << 25;
  return call->binding.nest->flags & NCX_NEST_UNEVEN
             ? ncx_least (call->work, most_assumed)
             : call->work;
}

/* Find the bounds that the stages rely on, beside the safety test.  */

static struct ncx_verdict
measure (struct ncx_ordered_call *call)
{
  struct ncx_binding *binding = &call->binding;
  const struct ncx_nest *nest = binding->nest;
  struct ncx_interval values[NCX_MAX_AXES];
  ncx_walk_survey (binding, values);
  call->valid = ncx_allocate (nest->accesses.count + 1, sizeof *call->valid);
  for (int k = 0; k < nest->accesses.count; k++)
    if (!is_harmless (call, k, values))
      return unbounded_at (ncx_binding_access (binding, k)->line);
  return ncx_scratch_begin (&call->scratch, binding,
                            call->flags & NCX_ORDERED_KEEPS_SCRATCH)
             ? (struct ncx_verdict){ .fallback = NCX_FALLBACK_NONE }
             : unbounded_at (nest->line);
}

/* A floating-point trap would come in the wrong order, or past an exit.  */

bool
ncx_ordered_is_safe (struct ncx_ordered_call *call, struct ncx_verdict verdict)
{
  if (fegetexcept () > 0 || ncx_stack_is_tight ())
    {
      ncx_profile_count (call->site->line, NCX_COUNT_IN_PLACE, 1);
      return false;
    }
  if (!verdict.fallback)
    verdict = measure (call);
  if (verdict.fallback)
    ncx_site_fall_back (call->site, verdict.fallback, verdict.lines);
  return !verdict.fallback;
}

bool
ncx_ordered_is_large (const struct ncx_ordered_call *call, int workers)
{
  const struct ncx_nest *nest = call->binding.nest;
  int64_t least = call->flags & NCX_ORDERED_HAS_NESTS
                      ? (int64_t)TRIPS_PER_WORKER * workers
                      : 2;
  return !(nest->flags & NCX_NEST_SERIAL) && workers > 1
         && call->binding.points >= least
         && !(call->flags & NCX_ORDERED_LONG_LOGS
              && call->work / call->binding.points > LOGS_PER_CALL / workers)
         && !ncx_run_is_too_small (nest, call->work);
}

int
ncx_ordered_take_exceptions (const struct ncx_ordered_call *call)
{
  int raised = fetestexcept (FE_ALL_EXCEPT & ~call->old_exceptions);
  if (raised)
    feclearexcept (raised);
  return raised;
}

/* Run CALL on the pool, which is held, and count it.  */

static void
share (struct ncx_ordered_call *call)
{
  struct ncx_line *line = call->site->line;
  int64_t start = ncx_clock ();
  call->most_logged = LOGS_PER_CALL / ncx_pool_size ();
  ncx_blocks_share (call);

  int64_t elapsed = ncx_clock () - start;
  int64_t busy = call->totals.parallel + call->totals.serial;
  ncx_profile_count (line, NCX_COUNT_PARALLEL, 1);
  ncx_profile_count (line, NCX_COUNT_TIME, elapsed);
  ncx_profile_count (line, NCX_COUNT_BUSY, busy);
  ncx_profile_count (line, NCX_COUNT_IDLE, elapsed * ncx_pool_size () - busy);
  ncx_trace_event (line, "nest", start);
}

/* Undoing a chunk sets the state of rand back, from which other threads have
   a right to draw.  */

static bool
may_disturb_rand (const struct ncx_ordered_call *call)
{
  return call->flags & NCX_ORDERED_UNDOES && call->flags & NCX_ORDERED_RANDOM
         && ncx_team_has_company ();
}

/* In the user's loop, a processor hides much of a cheap tail behind the work,
   so only half of the serial time is credited.  Nor does it write logs.  */

int64_t
ncx_ordered_run_locally (struct ncx_ordered_call *call)
{
  if (!ncx_ordered_is_safe (call,
                            ncx_safety_test (call->site, &call->binding,
                                             ncx_ordered_assured_work (call))))
    return 0;
  bool has_pool = ncx_pool_acquire ();
  bool is_shared = has_pool && !may_disturb_rand (call);
  if (is_shared)
    share (call);
  if (has_pool)
    ncx_pool_release ();
  if (!is_shared)
    ncx_profile_count (call->site->line, NCX_COUNT_IN_PLACE, 1);
  const struct ncx_ordered_totals *totals = &call->totals;
  int64_t logging = ncx_least (totals->logged / BYTES_PER_NANOSECOND,
                               totals->parallel / 2);
  return totals->parallel - logging + totals->serial / 2 + 1;
}

static void
run_chunk (struct ncx_ordered_call *call, struct ncx_chunk_record *record,
           int64_t first, int64_t end)
{
  ncx_chunk_begin (record, first, end);
  for (int stage = 0; stage < NCX_ORDERED_STAGES; stage++)
    ncx_chunk_run (record, stage);
  int64_t start = ncx_clock ();
  ncx_sums_add (record);
  ncx_scatters_add (record, 0, 1);
  ncx_chunk_charge (record, NCX_TAIL, start);
  ncx_chunk_commit (record, &call->totals);
}

bool
ncx_ordered_run_solo (struct ncx_ordered_call *call)
{
  static const int64_t never = INT64_MAX;
  int64_t points = call->binding.points;
  if (!ncx_ordered_is_safe (call,
                            ncx_safety_test (call->site, &call->binding,
                                             ncx_ordered_assured_work (call))))
    return false;
  int64_t strips = SOLO_CHUNK_WORK / (call->work / points + 1) / NCX_MAX_LANES;
  int64_t trips = (strips + 1) * NCX_MAX_LANES;
  struct ncx_chunk_record *record = ncx_chunks_take (1);
  record->chunk.void_from = &never;
  ncx_chunk_prepare (record, call);
  do
    run_chunk (call, record, call->totals.trips,
               call->totals.trips
                   + ncx_least (trips, points - call->totals.trips));
  while (record->chunk.outcome == NCX_CHUNK_WHOLE
         && call->totals.trips < points);
  ncx_chunks_give_back ();
  ncx_profile_count (call->site->line, NCX_COUNT_IN_PLACE, 1);
  return true;
}

int64_t
ncx_ordered_run (void **state, const struct ncx_nest *nest,
                 ncx_chunk_function *const *stages, const int64_t *args,
                 struct ncx_result *results, int64_t work, int flags,
                 int lead_results)
{
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_ordered_call call
      = { .state = state,
          .stages = stages,
          .results = results,
          .work = work,
          .flags = flags,
          .lead_results = lead_results,
          .old_error = errno,
          .old_exceptions = fetestexcept (FE_ALL_EXCEPT) };
  call.site = ncx_site_get (state, nest);
  ncx_profile_count (call.site->line, NCX_COUNT_CALLS, 1);
  if (ncx_binding_init (&call.binding, nest, args))
    {
      if (ncx_handlers_that_jump ())
        ncx_profile_count (call.site->line, NCX_COUNT_IN_PLACE, 1);
      else
        ncx_ordered_offer (&call);
      ncx_scratch_end (call.scratch);
      free (call.valid);
      ncx_binding_release (&call.binding);
    }
  if (call.totals.exceptions)
    fesetexcept (call.totals.exceptions);
  errno = call.totals.error ? call.totals.error : call.old_error;
  return call.totals.trips;
}
