/* Where a loop nest enters the runtime on the mpi target.

   Every rank runs the whole sequential program, at full-size addresses, and so
   all come here with the same call.  A nest is spread if each rank runs only
   some of its points.  The steps are:

     mpi/gains.c            Has spreading been saving time?
     mpi/replicas/verify.c  Do the ranks have the same arguments and data?
     mpi/panels/panels.c    Is it part of an elimination, which needs no plan?
     mpi/plan/rows.c        Can it be described without its row pointers?
     mpi/ahead.c            Has it run already, ahead of a convergence test?
     mpi/plan/inspector.c   What do its index tables hold?
     footprint/safety.c     May the points run in any order?
     mpi/plan/plan.c        Who runs which points, and needs which bytes?
     mpi/pending.c          May it wait, to share an exchange with later nests?
     mpi/spread.c           Exchange halos, and run this rank's points.

   The ranks' partial results are then merged here.  What the nest wrote stays
   at its home ranks until sequential code reads it (mpi/touch.c).

   A safe nest that cannot be spread is repeated: its data are brought to all
   ranks, and each runs all of it.  An unsafe one is left to the user's
   loop.  */

#include <errno.h>

#include "map/mapping.h"
#include "mpi/gains.h"
#include "mpi/world/collective.h"
#include "mpi/panels/panels.h"
#include "mpi/pending.h"
#include "mpi/plan/inspector.h"
#include "mpi/plan/rows.h"
#include "mpi/readahead.h"
#include "mpi/region.h"
#include "mpi/replicas/threads.h"
#include "mpi/replicas/verify.h"
#include "mpi/share.h"
#include "mpi/spread.h"
#include "mpi/plan/watch.h"
#include "mpi/window.h"
#include "mpi/world/world.h"
#include "profile/sampler.h"
#include "targets/ranks/replanning.h"
#include "targets/threads/launch.h"
#include "threads/handlers.h"
#include "threads/pool.h"
#include "threads/stack.h"

/* Does NEST yield anything that ranks must merge: a scalar result, a reduction
   into an array, or errno?  */

static bool
has_shared_totals (const struct ncx_nest *nest)
{
  const struct ncx_group *groups = NCX_TABLE (nest, struct ncx_group, groups);

  for (int group = 0; group < nest->groups.count; group++)
    if (groups[group].merge != NCX_MERGE_SCRATCH)
      return true;
  return nest->results.count > 0 || nest->flags & NCX_NEST_SETS_ERRNO;
}

/* This rank has run its points.  Return all ranks' partial results, merged;
   NULL if the nest has none.  */

static const void *
merge_spread (struct ncx_call *call, const struct ncx_plan *plan)
{
  ncx_profile_count (call->site->line, NCX_COUNT_SPREAD, 1);
  if (!has_shared_totals (call->binding.nest))
    return NULL;
  return ncx_spread_merge (call->run,
                           ncx_placement_sole_rank (&plan->placement));
}

static void
share_written (struct ncx_extent extent)
{
  struct ncx_segment addresses = ncx_addresses (extent.low, extent.high);

  ncx_watch_write (addresses);
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    ncx_share_run (array, ncx_array_offsets (array, addresses));
}

/* Every rank is about to merge the same totals into the groups' arrays.  */

static void
share_groups (struct ncx_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  const struct ncx_group *groups = NCX_TABLE (nest, struct ncx_group, groups);

  for (int group = 0; group < nest->groups.count; group++)
    if (groups[group].merge != NCX_MERGE_SCRATCH)
      {
        const struct ncx_layout *layout = ncx_run_layout (call->run);
        if (layout->groups[group].has_rows)
          ncx_reach_share_tables (&call->binding);
        for (size_t row = 0; row < layout->groups[group].rows; row++)
          share_written (ncx_layout_row (layout, group, row));
      }
}

/* Could every rank run some of the nest's trips, and agree on which?  */

static bool
may_repeat_trips (const struct ncx_nest *nest,
                  const struct ncx_cached_plan *entry)
{
  return !entry->doubtful && nest->results.count == 0
         && nest->groups.count == 0 && !ncx_reach_has_tables (nest)
         && !(nest->flags & NCX_NEST_WAVEFRONT);
}

/* Test the nest, and set CALL->run if it is safe.  If ENTRY says that the
   answer may depend on a rank's own addresses, the ranks take it only if all
   can.  */

static bool
begin (struct ncx_call *call, struct ncx_cached_plan *entry)
{
  struct ncx_verdict verdict
      = ncx_inspector_test (entry, call->site, &call->binding);

  errno = call->error;
  if (may_repeat_trips (call->binding.nest, entry))
    call->pivots = verdict.pivots;
  if (verdict.fallback != NCX_FALLBACK_NONE && !call->pivots.end)
    ncx_site_fall_back (call->site, verdict.fallback, verdict.lines);
  else
    call->run
        = ncx_run_begin (call->site, &call->binding, call->kernel, call->work);
  if (entry->doubtful && !ncx_collective_all (call->run != NULL) && call->run)
    {
      ncx_run_cancel (call->run);
      call->run = NULL;
    }
  return call->run != NULL;
}

/* Test and plan CALL, and then queue, spread or repeat it.  False leaves it to
   the user's loop.  Collective.  */

static bool
run_in_step (struct ncx_call *call)
{
  ncx_share_unpin (); /* It may void plans.  */
  if (ncx_panels_offer (call))
    return true;
  if (ncx_world.size == 1)
    return false;
  if (ncx_readahead_suits (&call->binding, call->work))
    {
      ncx_profile_count (call->site->line, NCX_COUNT_UNSPREAD_SMALL, 1);
      return false;
    }
  ncx_rows_flatten (call->site, &call->binding, call->work);
  if (ncx_pending_take (call))
    return true;
  if (ncx_world.size == 1)
    return false;
  if (ncx_reach_has_tables (call->binding.nest))
    ncx_pending_flush ();

  struct ncx_cached_plan *entry
      = ncx_inspector_find (call->site, &call->binding, call->work);
  const void *partial = NULL;

  if (!entry)
    return false;
  ncx_share_age ();
  if (!begin (call, entry))
    return false;

  const struct ncx_plan *plan = ncx_replanning_plan (call, entry);
  enum ncx_unspread why = ncx_verify_pointers (&call->binding)
                              ? plan->unspread
                              : NCX_UNSPREAD_ADDRESSES;
  if (why != NCX_UNSPREAD_NONE && call->pivots.end)
    ncx_spread_count_repeat (call->site, why);
  if (why == NCX_UNSPREAD_NONE ? !ncx_verify_inputs (&call->binding, plan)
                               : call->pivots.end)
    {
      ncx_run_cancel (call->run);
      return false;
    }
  if (why == NCX_UNSPREAD_NONE || plan->scanned)
    ncx_window_shut_all ();
  bool has_joined = !call->pivots.end && ncx_pending_add (call, entry);
  if (has_joined && call->binding.nest->results.count == 0)
    {
      ncx_profile_count (call->site->line, NCX_COUNT_SPREAD, 1);
      ncx_profile_count (call->site->line, NCX_COUNT_QUEUED, 1);
      ncx_run_cancel (call->run);
      return true;
    }
  if (!has_joined)
    ncx_pending_flush ();
  if (!has_joined && why == NCX_UNSPREAD_NONE)
    ncx_replanning_run (call, plan);
  if (why == NCX_UNSPREAD_NONE)
    partial = merge_spread (call, plan);
  else
    {
      ncx_spread_prepare_repeat (call->site, &call->binding, why);
      ncx_gains_separate (NCX_TIME_REPEATED);
      ncx_run_boxes (call->run, &call->binding.box, 1);
      ncx_gains_rejoin ();
    }
  share_groups (call);
  ncx_run_finish (call->run, partial, call->results);
  call->error = errno;
  return true;
}

/* Compare the ranks' arguments, run CALL, and enter it in the profile.  */

static bool
run_collectively (struct ncx_call *call)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (run_collectively, call);
  struct ncx_line *line = call->site->line;

  int64_t start = line ? ncx_clock () : 0, charged = ncx_batch_time_charged;
  ncx_message_blame_line (line);
  bool ran = ncx_verify_launch (call->site, &call->binding, call->work)
             && run_in_step (call);
  ncx_profile_count (line, NCX_COUNT_CALLS, ncx_world.size > 1);
  if (line && ran)
    {
      charged = ncx_batch_time_charged - charged;
      ncx_profile_count (line, NCX_COUNT_TIME, ncx_clock () - start - charged);
      ncx_trace_event (line, "nest", start);
    }
  return ran;
}

/* Leave the nest to the user's loop, and count WHY.  */

static bool
leave (struct ncx_site *site, enum ncx_counter why)
{
  ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (site->line, why, 1);
  return false;
}

/* Run all of the nest as a single process would, without any message, and
   count WHY.  Return as ncx_run_timed does.  */

static int64_t
run_alone (struct ncx_call *call, const struct ncx_nest *nest,
           const int64_t *args, enum ncx_counter why)
{
  if (ncx_world.size > 1 && ncx_world_in_step ())
    ncx_profile_count (call->site->line, why, 1);
  ncx_world_separate ();
  int64_t time = ncx_run_timed (call->site, nest, call->kernel, args,
                                call->results, call->work);
  ncx_world_rejoin ();
  return time;
}

/* With no other rank to keep in step with, launches are governed as on the
   threads target.  */

static bool
run_on_one_rank (struct ncx_call *call, void **state,
                 const struct ncx_nest *nest, const int64_t *args)
{
  if (!ncx_launch_admit (state, nest, call->work))
    {
      ncx_site_count_untried (call->site);
      return false;
    }

  int64_t start = ncx_clock ();
  int64_t time = run_alone (call, nest, args, NCX_COUNT_UNSPREAD_THREADS);
  ncx_launch_judge (state, nest, call->work, start, time);
  return time;
}

/* Run a nest while the governor has suspended spreading.  Only the rank's
   threads or strips could then gain from a test, and only if it passes.  A
   nest that reorders a sum or exceeds NCX_MEMORY needs its kernel all the
   same: the user's loop would add in another order, and pays no heed to that
   limit.  */

static bool
run_at_rest (struct ncx_call *call, const struct ncx_nest *nest,
             const int64_t *args)
{
  struct ncx_governor *launching = &call->site->launching;

  if (!(nest->flags & NCX_NEST_REORDERS) && !ncx_map_is_over_budget
      && ((ncx_pool_size () == 1 && !(nest->flags & NCX_NEST_IN_STRIPS))
          || !ncx_governor_allows (launching, call->work)))
    return leave (call->site, NCX_COUNT_UNSPREAD_LOSING);

  bool ran = run_alone (call, nest, args, NCX_COUNT_UNSPREAD_LOSING);
  ncx_governor_count (launching, call->work, ran);
  return ran;
}

/* With other ranks, only a fault's handler can run within a nest.  Its jump
   would take one rank away from the rest.  */

static bool
suits_handlers (struct ncx_site *site, const struct ncx_nest *nest,
                const int64_t *args, int64_t work)
{
  if (ncx_world.size == 1)
    return ncx_run_suits_handlers (site, nest, args, work);
  if (!ncx_handlers_that_jump ())
    return true;
  ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
  ncx_site_fall_back (site, NCX_FALLBACK_HANDLER,
                      (int[]){ nest->line, nest->line });
  return false;
}

bool
ncx_nest_run (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
              const int64_t *args, struct ncx_result *results, int64_t work)
{
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  int error = errno;
  struct ncx_call call = { .site = ncx_site_get (state, nest),
                           .kernel = kernel,
                           .results = results,
                           .work = work,
                           .error = error };

  ncx_threads_note_nest (work);
  if (!suits_handlers (call.site, nest, args, work))
    return false;
  if (ncx_world.size == 1)
    return run_on_one_rank (&call, state, nest, args);
  if (!ncx_region_is_spreading ())
    return run_alone (&call, nest, args, NCX_COUNT_UNSPREAD_THREADS);
  if (ncx_spread_is_needless (nest, work))
    return leave (call.site, NCX_COUNT_UNSPREAD_SMALL);
  ncx_pending_make_room (nest);
  if (!ncx_gains_allow (call.site, nest, work))
    return run_at_rest (&call, nest, args);
  if (!ncx_binding_init (&call.binding, nest, args))
    return false;

  ncx_gains_switch (NCX_TIME_OVERHEAD);
  bool ran = run_collectively (&call);
  ncx_gains_switch (NCX_TIME_REPEATED);
  ncx_binding_release (&call.binding);
  errno = call.error;
  if (ncx_world.size == 1) /* The ranks differed, and the others have left.  */
    return run_alone (&call, nest, args, NCX_COUNT_UNSPREAD_THREADS);
  return ran;
}
