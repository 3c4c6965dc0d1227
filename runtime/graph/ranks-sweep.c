/* ncx_sweep_spread: when sweeps are traced and planned, and running them.

   Ranks must take the same course here, though one may be given an address
   again where another is not.  So whatever frees or rewires anything that a
   sweep was traced on starts the whole system afresh.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "graph/errors.h"
#include "graph/ranks-system.h"
#include "graph/schedule.h"
#include "mpi/collective.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/share.h"
#include "mpi/watch.h"
#include "mpi/window.h"
#include "mpi/world.h"
#include "threads/pool.h"

enum
{
  MAX_MEMBERS = 1024,
  /* Tracing and planning cost about this many runs.  */
  PLANNING_RUNS = 16,
  MAX_PATIENCE = 1 << 24,
  /* Operations that take as long as sending a byte, or as waking threads.  */
  WORK_PER_BYTE = 4,
  MIN_SHARED_WORK = 1 << 15
};

/* The state of one loop.  */
struct site
{
  void *local;            /* For ncx_sweep_run.  */
  int64_t wait, patience; /* Calls to let pass before the next trace.  */
  int64_t misses;         /* Traces since a call was known.  */
};

struct call
{
  struct ncx_sweep_call sweep;
  struct site *site;
  int flags;
  int error; /* The program's errno.  */
  struct ncx_line *line;
};

static struct
{
  struct ncx_rank_system system;
  int64_t arrivals, planned; /* Members so far, and at the last plan.  */
  int64_t gain;              /* Operations saved, less those lost.  */
  int64_t calls;             /* Of members.  */
  bool is_freed;
  /* Some addresses may meet other objects on other ranks, so the ranks have
     to agree on whether the system holds.  */
  bool is_loose;
} known;

static size_t
key_size (const struct ncx_sweep *sweep)
{
  return (size_t)sweep->key_count * sizeof (int64_t);
}

static int64_t
work_of (const struct ncx_rank_sweep *member)
{
  return member->trace.trips * member->sweep->cost;
}

void
ncx_spread_forget (struct ncx_extent extent)
{
  for (struct ncx_rank_sweep *at = known.system.members; at; at = at->next)
    NCX_FOR_EACH_TRACK (track, &at->trace)
  if (ncx_extent_overlaps (extent, track->hull))
    known.is_freed = true;
}

static void
drop_plan (void)
{
  ncx_homes_release (known.system.homes);
  known.system.homes = NULL;
  for (struct ncx_rank_sweep *at = known.system.members; at; at = at->next)
    ncx_rank_part_release (&at->part);
}

static void
start_afresh (void)
{
  drop_plan ();
  while (known.system.members)
    {
      struct ncx_rank_sweep *member = known.system.members;
      known.system.members = member->next;
      ncx_sweep_trace_release (&member->trace);
      free (member);
    }
  memset (&known, 0, sizeof known);
}

/* A trace was wasted.  */

static void
back_off (struct site *site)
{
  site->patience
      = ncx_least (4 * site->patience + PLANNING_RUNS, MAX_PATIENCE);
  site->wait = ncx_settings.min_work ? site->patience : 0;
  site->misses = 0;
}

static void
fold_range (const void *context, void *into, const void *later)
{
  (void)context;
  int64_t *range = into;
  const int64_t *other = later;
  range[0] = ncx_least (range[0], other[0]);
  range[1] = ncx_most (range[1], other[1]);
}

/* The least and the greatest of all ranks' NUMBER.  */

static struct ncx_segment
range_of (int64_t number)
{
  int64_t range[2] = { number, number };
  ncx_collective_reduce (range, sizeof range, fold_range, NULL);
  return (struct ncx_segment){ range[0], range[1] };
}

static bool
meets_field (struct ncx_extent hull)
{
  struct ncx_segment addresses = ncx_addresses (hull.low, hull.high);
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    if (array->is_field)
      return true;
  return false;
}

/* Bytes that are only perhaps written travel too, so they must be known to
   belong to an array, and its end must be noticed.  */

static bool
can_be_given_homes (const struct ncx_track *track, int flags)
{
  struct ncx_extent block;
  return track->is_contained
         && (ncx_storage_find (track->hull.low, &block)
             || (ncx_address_is_static (track->hull.low)
                 && !(flags & NCX_SPREAD_CONDITIONAL)));
}

/* A field keeps the homes that it was declared with.  */

static bool
is_bounded (const struct ncx_sweep_trace *trace, int flags)
{
  NCX_FOR_EACH_TRACK (track, trace)
  if (meets_field (track->hull)
      || (ncx_track_writes (track) && !can_be_given_homes (track, flags)))
    return false;
  return true;
}

static bool
is_loose (const struct ncx_sweep_trace *trace)
{
  NCX_FOR_EACH_TRACK (track, trace)
  if (!track->is_contained && track->stride)
    return true;
  return false;
}

static bool
has_wiring (const struct ncx_sweep *sweep)
{
  for (int i = 0; i < sweep->access_count; i++)
    if (ncx_sweep_accesses (sweep)[i].role == NCX_SWEEP_WIRING)
      return true;
  return false;
}

static void
watch_wiring (struct ncx_rank_sweep *member)
{
  member->epoch = ncx_watch_epoch;
  NCX_FOR_EACH_TRACK (track, &member->trace)
  if (track->values && ncx_address_is_on_stack (track->hull.high - 1))
    member->epoch = 0;
  else if (track->values)
    ncx_watch_table (ncx_addresses (track->hull.low, track->hull.high));
  ncx_window_shut_all ();
}

/* Whether all ranks have a TRACE that can be spread.  */

static bool
make_trace (const struct call *call, struct ncx_sweep_trace *trace)
{
  const struct ncx_sweep_call *sweep = &call->sweep;
  ncx_share_all (false);
  enum ncx_fallback why = ncx_sweep_trace_make (
      trace, sweep->sweep, sweep->inspect, sweep->args, sweep->count);
  if (ncx_collective_all (!why && is_bounded (trace, call->flags)))
    return true;
  if (!(call->flags & NCX_SPREAD_HAS_NEST) && why)
    ncx_sweep_decline (sweep->sweep, call->line, why, trace->lines);
  else if (!(call->flags & NCX_SPREAD_HAS_NEST))
    ncx_profile_count (call->line, NCX_COUNT_UNSPREAD_UNBOUNDED, 1);
  ncx_sweep_trace_release (trace);
  return false;
}

static struct ncx_rank_sweep *
add_member (const struct call *call)
{
  const struct ncx_sweep *sweep = call->sweep.sweep;
  struct ncx_sweep_trace trace;
  ncx_pending_flush ();
  if (known.arrivals == MAX_MEMBERS)
    start_afresh ();
  if (++call->site->misses > MAX_MEMBERS / 8 || !make_trace (call, &trace))
    {
      back_off (call->site);
      return NULL;
    }
  struct ncx_rank_sweep *member, **last = &known.system.members;
  member = ncx_allocate (1, sizeof *member + key_size (sweep));
  *member = (struct ncx_rank_sweep){ .sweep = sweep,
                                     .trace = trace,
                                     .is_wired = has_wiring (sweep),
                                     .arrivals = ++known.arrivals };
  memcpy (member->keys, call->sweep.args, key_size (sweep));
  known.is_loose |= !ncx_collective_all (!is_loose (&trace));
  watch_wiring (member);
  while (*last)
    last = &(*last)->next;
  return *last = member;
}

static struct ncx_rank_sweep *
find_member (const struct ncx_sweep_call *call)
{
  struct ncx_rank_sweep *member = known.system.members;
  while (member
         && (member->sweep != call->sweep || member->trace.trips != call->count
             || memcmp (member->keys, call->args, key_size (call->sweep))))
    member = member->next;
  return member;
}

/* Make TRACK's bytes current everywhere or, if they have homes and MAY_STAY,
   at those.  */

static void
fetch_track (const struct ncx_track *track, bool may_stay)
{
  struct ncx_homes *homes = may_stay ? known.system.homes : NULL;
  if (!track->is_contained && track->stride)
    {
      for (struct ncx_array *array = ncx_arrays; array; array = array->next)
        if (!array->is_field && !(may_stay && array->homes))
          ncx_share_whole (array);
    }
  else if ((homes = ncx_homes_around (homes, track->hull.low)))
    {
      if (ncx_homes_claim (homes))
        known.gain -= homes->count * homes->unit * WORK_PER_BYTE;
    }
  else
    ncx_touch (NULL, (const void *)track->hull.low,
               track->hull.high - track->hull.low, ncx_track_writes (track));
}

static bool
wiring_holds (struct ncx_rank_sweep *member)
{
  if (member->epoch == ncx_watch_epoch)
    return true;
  watch_wiring (member);
  return ncx_sweep_trace_holds (&member->trace);
}

static bool
agree (bool truth)
{
  return known.is_loose ? ncx_collective_all (truth) : truth;
}

/* The member that CALL is, with what it touches fetched; or NULL.  */

static struct ncx_rank_sweep *
recognise (const struct call *call)
{
  struct ncx_rank_sweep *member = find_member (&call->sweep);
  struct ncx_segment found = { known.is_freed ? -1 : member != NULL, 0 };
  if (known.is_loose)
    found = range_of (found.low);
  if (found.low == 0 && found.high == 0)
    return NULL;
  ncx_pending_flush ();
  if (found.low > 0)
    {
      NCX_FOR_EACH_TRACK (track, &member->trace)
      fetch_track (track, member->part.phase_count > 0);
      if (agree (wiring_holds (member)))
        return member;
    }
  if (known.calls < PLANNING_RUNS * known.arrivals)
    back_off (call->site);
  start_afresh ();
  return NULL;
}

static bool
make_parts (void)
{
  int64_t work = 0, span = 0;
  uint64_t digest = 0;
  ncx_rank_system_partition (&known.system);
  NCX_FOR_EACH_SPREAD (member, &known.system)
  {
    ncx_rank_part_make (&known.system, member);
    work += work_of (member);
    span += member->part.span;
    digest = 31 * digest + member->part.digest;
  }
  /* Planning is paid for, but the first gathers are not held against it.  */
  known.gain = PLANNING_RUNS * work;
  struct ncx_segment digests = range_of ((int64_t)digest);
  return digests.low == digests.high
         && (5 * span < 4 * work || !ncx_settings.min_work);
}

static void
plan (void)
{
  drop_plan ();
  known.planned = known.arrivals;
  if (!ncx_collective_all (ncx_rank_system_survey (&known.system))
      || !make_parts ())
    return drop_plan ();
  for (struct ncx_homes *homes = known.system.homes; homes;
       homes = homes->next)
    ncx_homes_claim (homes);
  NCX_FOR_EACH_SPREAD (member, &known.system)
  {
    struct ncx_line *line = ncx_profile_line (ncx_sweep_file (member->sweep),
                                              member->sweep->line);
    ncx_profile_count (line, NCX_COUNT_PLANS, 1);
    ncx_profile_count (line, NCX_COUNT_CUT,
                       ncx_world.rank == 0 ? member->part.cut : 0);
  }
}

/* A plan is made once a whole round of calls has brought no new member, and
   is given up if other code keeps gathering its arrays.  */

static void
review (struct ncx_rank_sweep *member)
{
  if (known.planned != known.arrivals && member->arrivals == known.arrivals)
    plan ();
  else if (known.gain < 0 && known.system.homes && ncx_settings.min_work)
    drop_plan ();
  else
    {
      member->arrivals = known.arrivals;
      return;
    }
  NCX_FOR_EACH_TRACK (track, &member->trace)
  fetch_track (track, member->part.phase_count > 0);
}

/* Send and receive the messages of PHASE, which start at CROSSING.  */

static const struct ncx_crossing *
exchange (const struct ncx_rank_part *part,
          const struct ncx_crossing *crossing, uint32_t phase)
{
  for (; crossing != part->crossings + part->crossing_count
         && crossing->phase == phase;
       crossing++)
    if (crossing->is_sent)
      ncx_message_send (&crossing->parcel, crossing->peer);
    else
      ncx_message_receive (&crossing->parcel, crossing->peer);
  ncx_message_wait ();
  return crossing;
}

static int64_t
run_trips (const struct call *call, const uint32_t *trips, int64_t count,
           bool is_independent)
{
  bool is_shared = is_independent
                   && (count * call->sweep.sweep->cost >= MIN_SHARED_WORK
                       || !ncx_settings.min_work)
                   && count > 1 && ncx_pool_acquire ();
  ncx_world_part ();
  int64_t error = ncx_sweep_run_trips (&call->sweep, trips, count, is_shared);
  ncx_world_rejoin ();
  if (is_shared)
    ncx_pool_release ();
  return error;
}

static void
run_part (struct call *call, const struct ncx_rank_sweep *member)
{
  const struct ncx_rank_part *part = &member->part;
  const struct ncx_crossing *crossing = part->crossings;
  int64_t error = 0, start = call->line ? ncx_clock () : 0;
  ncx_message_blame_line (call->line);
  for (uint32_t phase = 0, first = 0; phase < part->phase_count;
       first = part->ends[phase++])
    {
      crossing = exchange (part, crossing, phase);
      error = ncx_most (error, run_trips (call, part->trips + first,
                                          part->ends[phase] - first,
                                          part->is_independent));
    }
  if (call->flags & NCX_SPREAD_SETS_ERRNO)
    call->error = ncx_error_value (range_of (error).high, call->error);

  NCX_FOR_EACH_TRACK (track, &member->trace)
  if (ncx_track_writes (track))
    {
      ncx_homes_invalidate (track->homes);
      ncx_watch_write (ncx_addresses (track->hull.low, track->hull.high));
    }
  ncx_window_shut_all ();
  known.gain += work_of (member) - part->span;
  if (!call->line)
    return;
  ncx_profile_count (call->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (call->line, NCX_COUNT_SPREAD, 1);
  ncx_profile_count (call->line, NCX_COUNT_TIME, ncx_clock () - start);
  ncx_trace_event (call->line, "sweep", start);
}

static bool
run_alone (const struct call *call)
{
  const struct ncx_sweep_call *sweep = &call->sweep;
  if (call->flags & NCX_SPREAD_HAS_NEST)
    return false;
  ncx_world_part ();
  bool ran = ncx_sweep_run (&call->site->local, sweep->sweep, sweep->inspect,
                            sweep->execute, sweep->args, sweep->count);
  ncx_world_rejoin ();
  return ran;
}

/* Every rank runs all of a sweep whose data has been fetched.  */

static void
repeat (struct call *call)
{
  errno = call->error;
  if (!run_alone (call))
    {
      ncx_world_part ();
      ncx_sweep_run_in_order (&call->sweep);
      ncx_world_rejoin ();
    }
  call->error = errno;
  ncx_profile_count (call->line, NCX_COUNT_UNSPREAD_UNPARTITIONED, 1);
}

/* Loops without wiring matter only beside one that has some.  */

static bool
is_worth_tracing (const struct call *call)
{
  if (call->flags & NCX_SPREAD_ADDRESSES)
    {
      ncx_profile_count (call->line, NCX_COUNT_UNSPREAD_ADDRESSES, 1);
      return false;
    }
  if (call->site->wait > 0)
    {
      call->site->wait--;
      return false;
    }
  return call->sweep.count < INT32_MAX
         && (known.system.members || has_wiring (call->sweep.sweep));
}

static bool
run_in_step (struct call *call)
{
  struct ncx_rank_sweep *member = recognise (call);
  if (member)
    {
      call->site->misses = 0;
      known.calls++;
      review (member);
    }
  else if (!is_worth_tracing (call) || !(member = add_member (call)))
    return false;
  else if (!(call->flags & NCX_SPREAD_HAS_NEST))
    NCX_FOR_EACH_TRACK (track, &member->trace)
  fetch_track (track, false);

  if (member->part.phase_count > 0)
    run_part (call, member);
  else if (call->flags & NCX_SPREAD_HAS_NEST)
    return false;
  else
    repeat (call);
  return true;
}

/* A loop that is entered only once is not traced.  */

static struct site *
site_of (void **state)
{
  void *old = __atomic_load_n (state, __ATOMIC_ACQUIRE);
  if (old)
    return old;
  struct site *site = ncx_allocate (1, sizeof *site);
  site->wait = ncx_settings.min_work > 0;
  if (__atomic_compare_exchange_n (state, &old, site, false, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE))
    return site;
  free (site);
  return old;
}

bool
ncx_sweep_spread (void **state, const struct ncx_sweep *sweep,
                  ncx_sweep_kernel *inspect, ncx_sweep_kernel *execute,
                  const int64_t *args, int64_t count, int flags)
{
  struct call call = { .sweep = { sweep, inspect, execute, args, count },
                       .site = site_of (state),
                       .flags = flags,
                       .error = errno };
  if (!ncx_region_is_spreading ())
    return run_alone (&call);

  call.line = ncx_profile_line (ncx_sweep_file (sweep), sweep->line);
  ncx_message_blame_line (call.line);
  ncx_world_step ((uint64_t)count * 65599U + (uint64_t)sweep->line,
                  ncx_sweep_file (sweep), sweep->line);
  bool ran = run_in_step (&call);
  errno = call.error;
  return ran;
}
