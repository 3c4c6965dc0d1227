/* The entry point of graph loops, which decides when a time loop gets a layout
   and whether that is used.

   The first steps run as ordinary loops and are only recorded
   (call-history.c).  Once enough are seen or known to come (forecast.c), a
   plan is made from the calls of one step (plan.c).  Those calls then run on
   the plan's own store (run.c), while hooks keep other code's view current
   (coherence.c), until the wiring changes or the plan proves slower
   (core/ways.c).  While a plan holds values, its thread's in-order code is
   hooked and no other thread uses it.

   The hooks are also on while the first steps are only watched.  That shows
   whether the code between the loops would send all values home in every step,
   before a plan is paid for.

   Ranks must take the same course here, though one may be given an address
   again where another is not.  So they compare what they make of each call,
   unless they have done so in the same hold, during which nothing is
   freed.  */

#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/environment.h"
#include "graph/layout/call-history.h"
#include "graph/layout/forecast.h"
#include "graph/layout/survey.h"
#include "core/unhooked.h"
#include "graph/layout/target.h"
#include "map/mapping.h"
#include "ncx-abi-queue.h"
#include "profile/sampler.h"
#include "threads/stack.h"
#include "storage/twins.h"
#include "threads/handlers.h"

enum
{
  /* A plan costs several steps, so it waits until that many have been, or are
     known to come.  */
  STEPS_SEEN = 16,
  STEPS_AHEAD = 32,
  /* A loop that runs to convergence may end at any step, and its steps are
     light: a plan for conjugate gradients costs about this many.  */
  STEPS_UNCOUNTED = 64,
  LEAST_WORK = 1 << 23, /* Operations that those steps must make.  */
  /* Operations before a plan, so that there is a warm step to beat.  */
  LEAST_SEEN = 1 << 20,
  TINY_STEP = 200000, /* Nanoseconds.  */
  FEW_RANKS = 16,
  FORECAST_STEPS = 3, /* A forecast believes a step's time after these.  */
  FREE_TOUCHES = 1000,
  REFERENCES_PER_TOUCH = 12,
  WORK_PER_REFERENCE = 4, /* A guess, for when there is no plan.  */
  WORK_PER_TOUCH = 32,
  /* Ends of a hold that show a time loop to need its values at home.  */
  LEAST_RELEASES = 4,
  /* A plan that was timed as slower rests like this many that went stale.  */
  LOST_PLANS = 8,
  MOST_RHYTHMS = 32
};

struct loop_rhythm
{
  const struct ncx_graph_loop *graph_loop;
  struct ncx_rhythm rhythm;
};

struct region
{
  atomic_bool is_busy;
  struct ncx_call_history history;
  struct ncx_forecast forecast;
  struct ncx_graph_plan *plan;
  bool has_paid; /* The plan has run as many steps as it cost.  */
  struct loop_rhythm rhythms[MOST_RHYTHMS];
  /* Watching and planning, by counts of operations, so alike on all ranks.  */
  struct ncx_governor planning;
  int64_t plan_cost; /* Of the last plan, in operations; 0 before the first. */
  int64_t hold;      /* From 1; one more each time that all values go home.  */
  /* Since a call last ran; and most_touches, as it was then.  */
  int64_t touches, touch_limit;
  /* Since watching last began: the history's work then, the calls of the most
     frequent loop, the holds that ended, and the touches.  */
  int64_t first_work, steps, releases, all_touches;
  bool is_unplannable; /* The last plan could not be made.  */
  struct ncx_line *line;
};

/* What one call of a graph loop comes with, beside what is recorded.  */
struct offer
{
  struct ncx_graph_loop_call call;
  struct ncx_result *results;
  int64_t ahead; /* Steps left, roughly; 0 if that is unknown.  */
  int error;     /* The program's errno.  */
  enum ncx_way way;
};

/* Whose hooks are on for this thread.  */
static _Thread_local struct region *holder;

/* Whether signals wait for those values.  Ranks run handlers at steps that
   they agree on instead.  */
static _Thread_local bool is_holding_signals;

static bool
is_forced (void)
{
  return !ncx_settings.min_work || ncx_settings.wants_layout
         || ncx_settings.repeats;
}

static void
send_all_home (struct region *region)
{
  if (region->plan && region->plan->coherence_states)
    ncx_graph_plan_touch_all (region->plan, true);
}

static void
count_touches (struct region *region)
{
  region->all_touches += region->touches;
  region->touches = 0;
}

/* End this thread's hold: copy all values back, and turn the hooks off.  */

static void
release (void)
{
  struct region *region = holder;
  if (!region)
    return;
  holder = NULL;
  __atomic_fetch_sub (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
  region->hold++;
  region->releases++;
  count_touches (region);
  send_all_home (region);
  ncx_profile_count (region->line, NCX_COUNT_COPY_OUTS, region->plan != NULL);
  region->is_busy = false;
  if (is_holding_signals)
    {
      is_holding_signals = false;
      ncx_handlers_admit ();
    }
}

static void
drop_plan (struct region *region)
{
  if (region->plan)
    {
      send_all_home (region);
      ncx_graph_end_calls (region->plan);
      ncx_arena_clear (&region->plan->arena);
      free (region->plan);
      if (region->has_paid)
        ncx_governor_forgive (&region->planning);
      ncx_governor_back_off (&region->planning, region->plan_cost);
    }
  region->plan = NULL;
  region->has_paid = false;
  for (int i = 0; i < MOST_RHYTHMS; i++)
    region->rhythms[i].rhythm.has_layout = false;
  region->forecast = (struct ncx_forecast){ 0 };
  ncx_call_history_restart (&region->history);
  region->first_work = region->history.work;
  region->steps = region->releases = region->all_touches = 0;
}

/* How many outside accesses between two loops are served one by one.  Code
   that makes more is better off without hooks.  */

static int64_t
most_touches (const struct region *region)
{
  int64_t references = region->plan
                           ? (int64_t)region->plan->graph.reference_count
                           : (region->history.work - region->first_work)
                                 / (region->steps + !region->steps)
                                 / WORK_PER_REFERENCE;
  return FREE_TOUCHES + references / REFERENCES_PER_TOUCH;
}

/* Has a whole step shown more such accesses, between all its loops?  */

static bool
is_touched_too_often (const struct region *region)
{
  return region->steps > 1
         && region->all_touches / region->steps > most_touches (region);
}

/* Would a plan send its values home in most steps?  */

static bool
is_mostly_home (const struct region *region)
{
  return !region->plan && !is_forced ()
         && 2 * region->releases >= region->steps;
}

/* Stop watching for a while, if that cannot lead to a plan that pays.  */

static bool
gives_up_watching (struct region *region)
{
  bool needs_home
      = (region->releases >= LEAST_RELEASES && is_mostly_home (region))
        || (!region->plan && is_touched_too_often (region));
  if (!needs_home && !region->history.is_overrun)
    return false;
  int64_t watched = region->history.work - region->first_work
                    + region->all_touches * WORK_PER_TOUCH;
  drop_plan (region);
  ncx_call_history_clear (&region->history);
  region->first_work = 0;
  ncx_governor_back_off (&region->planning, watched);
  return true;
}

/* Are enough of RECORD's steps seen or AHEAD, by counts alone?  */

static bool
has_enough_steps (const struct region *region,
                  const struct ncx_call_record *record, int64_t ahead)
{
  int64_t seen = record->count - 1;
  int64_t work = region->history.work - record->first_work;
  if (region->plan_cost || ahead < STEPS_AHEAD)
    return seen >= (ahead ? STEPS_SEEN : STEPS_UNCOUNTED)
           && work >= LEAST_WORK;
  return work >= LEAST_SEEN && work / seen >= LEAST_WORK / (seen + ahead);
}

/* May times decide what is attempted?  NCX_STRICT must find the same reasons
   in every run.  */

static bool
goes_by_clock (void)
{
  return !is_forced () && !ncx_settings.strict;
}

static bool
all_favour (struct region *region, const struct ncx_call_record *record,
            int64_t ahead)
{
  bool favours = ncx_forecast_favours (&region->forecast, &region->history,
                                       record, ahead);
  return ncx_graph_agree (record->call.graph_loop, favours) && favours;
}

static bool
is_due (struct region *region, const struct ncx_call_record *record,
        int64_t ahead)
{
  if (record->count < 2 || region->planning.rest || is_mostly_home (region))
    return false;
  return is_forced ()
         || (has_enough_steps (region, record, ahead)
             && (!goes_by_clock () || all_favour (region, record, ahead)));
}

static void
count_cuts (const struct ncx_graph *graph)
{
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    if (call->cut && graph->rank == 0)
      ncx_profile_count (
          ncx_profile_line (ncx_graph_loop_file (call->graph_loop),
                            call->graph_loop->line),
          NCX_COUNT_CUT, call->cut);
}

/* The survey does arithmetic, of which the program must see no trace.  */

static void
report (const struct region *region, int64_t start)
{
  fenv_t saved;
  feholdexcept (&saved);
  count_cuts (&region->plan->graph);
  if (ncx_settings.profile)
    ncx_survey_report (region->plan, region->line, ncx_clock () - start);
  if (ncx_settings.plot)
    ncx_survey_plot (region->plan);
  fesetenv (&saved);
}

static bool
build_plan (struct region *region, struct ncx_call_record *const *step,
            int count)
{
  struct ncx_graph_loop_call *calls = calloc (count, sizeof *calls);
  struct ncx_graph_plan *plan = region->plan = calloc (1, sizeof *plan);
  for (int i = 0; calls && i < count; i++)
    calls[i] = step[i]->call;
  bool is_made = calls && plan && ncx_graph_plan_make (plan, calls, count);
  free (calls);
  for (int i = 0; is_made && i < count; i++)
    step[i]->schedule = &plan->schedules[i];
  if (is_made || !plan || !plan->arena.why)
    return is_made;
  plan->coherence_states = NULL;
  for (int i = 0; i < 2; i++)
    if (!plan->arena.lines[i])
      plan->arena.lines[i] = step[0]->call.graph_loop->region_line;
  ncx_profile_cause (region->line, plan->arena.why, plan->arena.lines);
  return false;
}

/* Ranks that run the whole graph need not have the same plan.  */

static uint64_t
digest_plan (const struct ncx_graph *graph)
{
  uint64_t digest = 1;
  for (int i = 0; graph->border && i < graph->call_count; i++)
    digest = (digest * 31 + graph->calls[i].cut) * 31
             + (graph->is_partial ? 0 : graph->cluster_count);
  return digest | 1;
}

/* The time of a step so far.  LEADER may come only once in several of them, as
   when two arrays are swapped; STEP has the COUNT calls that come meanwhile.
 */

static int64_t
step_time (const struct ncx_call_record *leader,
           struct ncx_call_record *const *step, int count)
{
  int steps = 1;
  for (int i = 1; i < count; i++)
    steps += step[i]->call.graph_loop == leader->call.graph_loop;
  return leader->fastest / steps;
}

static void
make_plan (struct region *region, struct ncx_call_record *leader)
{
  struct ncx_call_record *step[NCX_MAX_CALL_RECORDS];
  int count = ncx_call_history_list (&region->history, leader, step);
  int64_t start = ncx_clock ();
  int64_t before = step_time (leader, step, count);
  region->plan_cost = (region->history.work - leader->first_work)
                      / (leader->count - 1) * (is_forced () ? 1 : STEPS_AHEAD);
  drop_plan (region);
  ncx_profile_count (region->line, NCX_COUNT_PLANS, 1);
  uint64_t digest = build_plan (region, step, count)
                        ? digest_plan (&region->plan->graph)
                        : 0;
  region->is_unplannable = !digest;
  if ((region->plan && region->plan->arena.is_failure_known)
      || !ncx_graph_agree (leader->call.graph_loop, digest) || !digest)
    drop_plan (region);
  else if (region->plan->survey)
    report (region, start);
  ncx_profile_count (region->line, NCX_COUNT_TIME, ncx_clock () - start);
  ncx_trace_event (region->line, "plan", start);
  if (!region->plan || !goes_by_clock ())
    return;
  const struct ncx_graph_loop *graph_loop = leader->call.graph_loop;
  int64_t set_up = ncx_graph_longest (graph_loop, ncx_clock () - start);
  ncx_ways_adopt_layout (ncx_graph_meter, set_up,
                         ncx_graph_longest (graph_loop, before));
}

static void
give_up (struct region *region, const struct ncx_graph_loop *graph_loop,
         enum ncx_fallback why)
{
  const int line = graph_loop->region_line;
  ncx_profile_cause (region->line, why, (const int[]){ line, line });
  drop_plan (region);
}

static void
run_schedule (struct region *region, struct ncx_layout_schedule *schedule,
              struct offer *offer)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  NCX_ACTIVITY (region->plan->graph.border ? NCX_IN_PARALLEL : NCX_IN_RUNTIME);
  int64_t start = ncx_clock ();
  ncx_graph_plan_take_in (region->plan, schedule);
  errno = offer->error;
  bool is_shared = ncx_layout_schedule_run (region->plan, schedule,
                                            offer->call.keys, offer->results,
                                            offer->way == NCX_WAY_SOLO_LAYOUT);
  offer->error = errno;

  struct ncx_line *line
      = ncx_profile_line (ncx_graph_loop_file (graph_loop), graph_loop->line);
  int64_t elapsed = ncx_clock () - start;
  ncx_profile_count (line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (line, NCX_COUNT_LAID_OUT, 1);
  ncx_profile_count (line, is_shared ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE,
                     1);
  if (ncx_graph_rank_count () > 1)
    ncx_profile_count (line,
                       region->plan->graph.border
                           ? NCX_COUNT_SPREAD
                           : NCX_COUNT_UNSPREAD_UNPARTITIONED,
                       1);
  ncx_profile_count (line, NCX_COUNT_TIME, elapsed);
  ncx_trace_event (line, "nest", start);
}

/* Have all ranks found the same RECORD of GRAPH_LOOP, which may be NULL?  */

static bool
is_found_alike (struct region *region, const struct ncx_graph_loop *graph_loop,
                const struct ncx_call_record *record)
{
  uint64_t digest = (uint64_t)region->history.count << 48
                    ^ (record ? record->tick_before + 1 : 0);
  if (ncx_graph_agree (graph_loop, digest))
    return record;
  drop_plan (region);
  ncx_call_history_clear (&region->history);
  region->first_work = 0;
  return false;
}

/* In a tiny step, one loop that gains from threads makes the next fetch its
   values from other cores.  Only a plan, which is timed as a whole, shares
   such a step.  Ranks cannot go by their own clocks.  */

static bool
is_better_unshared (const struct region *region,
                    const struct ncx_call_record *record)
{
  return record->fastest < TINY_STEP && !region->is_unplannable
         && !is_forced () && ncx_graph_rank_count () == 1;
}

/* Spreading a step as nests takes plans and a gather, which a few ranks do not
   win back in the steps before a layout.  */

static bool
is_about_to_be_divided (const struct region *region, const struct offer *offer)
{
  int ranks = ncx_graph_rank_count ();
  return ranks > 1 && ranks <= FEW_RANKS && !region->plan_cost
         && region->steps <= FORECAST_STEPS && !region->releases
         && !is_forced () && offer->ahead >= STEPS_AHEAD;
}

/* Could the program reach values that are away from home, past all hooks?  */

static bool
may_be_bypassed (const struct ncx_graph_loop *graph_loop)
{
  return ncx_graph_rank_count () == 1
         && (ncx_twins_exist () || ncx_fault_handlers_are_near (graph_loop));
}

/* Give RECORD a schedule that all ranks may run, if it is time.  */

static bool
prepare (struct region *region, struct ncx_call_record *record, int64_t ahead)
{
  const struct ncx_graph_loop *graph_loop = record->call.graph_loop;
  if (!record->schedule && !is_due (region, record, ahead))
    return false;
  if (may_be_bypassed (graph_loop))
    {
      give_up (region, graph_loop, NCX_FALLBACK_OVERLAP);
      return false;
    }
  ncx_graph_fetch_all ();
  if (!record->schedule)
    make_plan (region, record);
  if (!record->schedule)
    return false;
  bool meets_field = ncx_graph_meets_field (&region->plan->graph);
  bool holds
      = !meets_field && ncx_graph_plan_holds (region->plan, record->schedule);
  uint64_t digest
      = holds ? ncx_graph_plan_digest (region->plan, record->schedule) | 1 : 0;
  if (ncx_graph_agree (graph_loop, digest) && holds)
    record->agreed = region->hold;
  else if (meets_field)
    give_up (region, graph_loop, NCX_FALLBACK_UNBOUNDED);
  else
    drop_plan (region);
  return record->schedule;
}

/* Is the wiring of RECORD's schedule unchanged?  In a partial graph a rank
   knows only its own, so they must compare if there is any doubt.  */

static bool
still_holds (const struct ncx_graph_plan *plan,
             const struct ncx_call_record *record)
{
  bool holds = ncx_graph_plan_holds (plan, record->schedule);
  return (!plan->graph.is_partial
          || ncx_graph_plan_is_current (plan, record->schedule)
          || ncx_graph_agree (record->call.graph_loop, holds))
         && holds;
}

static enum ncx_graph_loop_outcome
run_call (struct region *region, struct offer *offer)
{
  const struct ncx_graph_loop_call *call = &offer->call;
  struct ncx_call_record *record
      = ncx_call_history_add (&region->history, call);
  count_touches (region);
  if (!record || record->agreed != region->hold)
    {
      if (!is_found_alike (region, call->graph_loop, record))
        return NCX_GRAPH_LOOP_DECLINED;
      if (record->count > region->steps)
        region->steps = record->count;
      if (gives_up_watching (region))
        return NCX_GRAPH_LOOP_DECLINED;
      if (!prepare (region, record, offer->ahead))
        return is_better_unshared (region, record)
                       || is_about_to_be_divided (region, offer)
                   ? NCX_GRAPH_LOOP_AS_WRITTEN
                   : NCX_GRAPH_LOOP_DECLINED;
    }
  else if (!still_holds (region->plan, record))
    drop_plan (region);
  if (record->schedule && region->plan->graph.border
      && !ncx_graph_begin_call (region->plan, record->schedule))
    drop_plan (region);
  if (!record->schedule)
    return NCX_GRAPH_LOOP_DECLINED;
  region->has_paid |= record->count >= STEPS_AHEAD;
  run_schedule (region, record->schedule, offer);
  return NCX_GRAPH_LOOP_RAN;
}

/* A time loop is watched from its first large call on.  */

static struct region *
find_region (void **state, const struct ncx_graph_loop *graph_loop,
             int64_t count)
{
  void *known = __atomic_load_n (state, __ATOMIC_ACQUIRE);
  if (known
      || (count * graph_loop->cost < ncx_settings.min_work
          && !ncx_settings.wants_layout))
    return known;
  struct region *region = calloc (1, sizeof *region);
  if (!region)
    return NULL;
  region->hold = 1;
  region->line = ncx_profile_line (ncx_graph_loop_file (graph_loop),
                                   graph_loop->region_line);
  if (__atomic_compare_exchange_n (state, &known, region, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return region;
  free (region);
  return known;
}

/* Leave the hooks on for REGION, which this thread has made busy, or turn
   them off and let go of it.  */

static void
set_hold (struct region *region, bool holds)
{
  if (!holds && region != holder)
    region->is_busy = false;
  if (!holds || region != holder)
    release ();
  if (holds && !holder)
    {
      is_holding_signals = ncx_graph_rank_count () == 1;
      if (is_holding_signals)
        ncx_handlers_hold_back ();
      holder = region;
      __atomic_fetch_add (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
    }
}

/* GRAPH_LOOP's entry, or NULL if there is no room.  */

static struct ncx_rhythm *
find_rhythm (struct region *region, const struct ncx_graph_loop *graph_loop)
{
  for (struct loop_rhythm *each = region->rhythms;
       each != region->rhythms + MOST_RHYTHMS; each++)
    if (!each->graph_loop || each->graph_loop == graph_loop)
      {
        each->graph_loop = graph_loop;
        each->rhythm.is_graph = true;
        each->rhythm.has_layout = region->plan;
        return &each->rhythm;
      }
  return NULL;
}

/* Ask the governor how to run OFFER, of WORK, and drop a plan that it has
   given up.  Ranks need not all be offered the smallest loops.  */

static enum ncx_way
choose_way (struct region *region, const struct offer *offer, int64_t work)
{
  const struct ncx_graph_loop *graph_loop = offer->call.graph_loop;
  if (!goes_by_clock ())
    return NCX_WAY_USUAL;
  struct ncx_rhythm *rhythm = work >= ncx_settings.min_work
                                  ? find_rhythm (region, graph_loop)
                                  : NULL;
  enum ncx_way way = rhythm ? ncx_graph_choose_way (rhythm, work, offer->ahead)
                            : ncx_ways.way;
  if (region->plan && ncx_ways_reject_layout ())
    {
      region->plan_cost *= LOST_PLANS;
      region->has_paid = false;
      give_up (region, graph_loop, NCX_FALLBACK_COSTLY);
    }
  return way;
}

/* The caller has made REGION busy.  A plan goes on running while the making of
   another is put off.  In the plain way of ranks, their threads may still
   share the loop as a nest.  */

static enum ncx_graph_loop_outcome
consider (struct ncx_time_loop_state *state, struct offer *offer)
{
  const struct ncx_graph_loop_call *call = &offer->call;
  struct region *region = state->region;
  int64_t work = (int64_t)call->count * call->graph_loop->cost;
  offer->way = choose_way (region, offer, work);
  bool may_plan = ncx_governor_allows (&region->planning, work);
  enum ncx_graph_loop_outcome outcome
      = (region->plan ? ncx_way_has_layouts (offer->way) : may_plan)
            ? run_call (region, offer)
            : NCX_GRAPH_LOOP_DECLINED;
  if (outcome == NCX_GRAPH_LOOP_DECLINED && offer->way == NCX_WAY_PLAIN
      && ncx_graph_rank_count () == 1)
    outcome = NCX_GRAPH_LOOP_AS_WRITTEN;
  region->touch_limit = most_touches (region);
  state->is_watched = region->plan || !region->planning.rest;
  set_hold (region,
            outcome == NCX_GRAPH_LOOP_RAN
                || (!region->plan && state->is_watched && !is_forced ()));
  return outcome;
}

static void
count_as_written (const struct ncx_graph_loop *graph_loop)
{
  struct ncx_line *line
      = ncx_profile_line (ncx_graph_loop_file (graph_loop), graph_loop->line);
  ncx_profile_count (line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
}

int
ncx_graph_loop_run (struct ncx_time_loop_state *state,
                    const struct ncx_graph_loop *graph_loop,
                    ncx_inspected_kernel *const *kernels, const int64_t *args,
                    struct ncx_result *results, int64_t count, int64_t ahead)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (ncx_graph_loop_run, state, graph_loop, kernels,
                           args, results, count, ahead);
  struct offer offer
      = { .call = { .graph_loop = graph_loop,
                    .kernels = kernels,
                    .keys = args,
                    .total = (uint32_t)count,
                    .count = (uint32_t)count },
          .results = results,
          .ahead = ahead == (int32_t)ahead ? labs (ahead) : INT32_MAX,
          .error = errno };
  if (ncx_handlers_are_due ())
    release ();
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct region *region
      = count < INT32_MAX && !ncx_map_is_over_budget && ncx_graph_rank_count ()
            ? find_region (&state->region, graph_loop, count)
            : NULL;
  enum ncx_graph_loop_outcome outcome = NCX_GRAPH_LOOP_DECLINED;
  if (region
      && (region == holder || !atomic_exchange (&region->is_busy, true)))
    outcome = consider (state, &offer);
  else
    release ();
  if (outcome == NCX_GRAPH_LOOP_AS_WRITTEN)
    count_as_written (graph_loop);
  errno = offer.error;
  return outcome;
}

/* Bring what is touched home from PLAN, or end the hold if that IS_OVER.  */

static void
serve_touch (struct ncx_graph_plan *plan, const void *address, size_t size,
             bool write, bool is_over)
{
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (serve_touch, plan, address, size, write, is_over);
      return;
    }
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  int error = errno;
  if (is_over)
    release ();
  else if (size == SIZE_MAX)
    ncx_graph_plan_touch_all (plan, false);
  else
    ncx_graph_plan_touch (
        plan,
        (struct ncx_extent){ (uintptr_t)address, (uintptr_t)address + size },
        write);
  errno = error;
}

void
ncx_graph_loop_touch (const void *address, size_t size, bool write)
{
  struct region *region = holder;
  if (!region || !size)
    return;
  bool is_over
      = (size == SIZE_MAX && write) || ++region->touches > region->touch_limit;
  if (is_over || region->plan)
    serve_touch (region->plan, address, size, write, is_over);
}

/* A stream without a descriptor may be the program's own memory or code.  */

void
ncx_graph_loop_print (void *stream)
{
  int error = errno;
  if (fileno (stream ? stream : stdout) < 0)
    release ();
  errno = error;
}
