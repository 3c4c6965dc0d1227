/* Steps are judged in rounds, by the fastest of each: a busy machine only ever
   adds time, and a layout is too costly to drop by mistake.  */

#include "graph/layout/step-times.h"

#include "core/range.h"
#include "graph/layout/target.h"

enum
{
  ROUND_STEPS = 8,
  ROUNDS_TO_PAY = 4,
  /* In a step this brief, moving values between cores may cost more than a
     second core gives.  So one round in many runs on one thread.  */
  BRIEF_STEP = 2000000,
  ROUNDS_PER_PROBE = 64,
  /* What watching a call added to the steps before the layout.  */
  WATCH_TIME = 40,
  /* A layout with less than this fraction of the time is not to blame.  */
  LEAST_SHARE = 8,
  /* A round that has lost this much is not waited for.  */
  HOPELESS_LOSS = 50000000
};

void
ncx_step_times_start (struct ncx_step_times *times,
                      const struct ncx_call_record *leader, int calls)
{
  *times = (struct ncx_step_times){
    .leader = leader,
    .mean_before = (ncx_clock () - leader->first_time) / (leader->count - 1),
    .fastest_before = (int64_t)ncx_max (
        leader->fastest - (int64_t)calls * WATCH_TIME, leader->fastest / 2),
    .steps = -1
  };
}

/* Enter the ROUND that has ended, and choose the threads of the next.  */

static void
choose_threads (struct ncx_step_times *times, int64_t round)
{
  int64_t one = times->on_one * ROUND_STEPS;
  if (times->is_solitary)
    times->on_one = times->fastest;
  else
    {
      times->on_all = times->fastest;
      if (one)
        ncx_governor_record (&times->sharing, one, times->on_all * ROUND_STEPS,
                             one);
    }
  times->is_solitary
      = !ncx_governor_allows (&times->sharing, times->fastest * ROUND_STEPS)
        || (round % ROUNDS_PER_PROBE == 1
            && (times->on_one || times->on_all < BRIEF_STEP));
}

/* Enter a round of ELAPSED, at the better of the two numbers of threads.  A
   layout that goes home in a few of the steps shows only in their mean.  */

static bool
is_losing (struct ncx_step_times *times, int64_t elapsed)
{
  int64_t best = times->on_one
                     ? (int64_t)ncx_min (times->on_one, times->on_all)
                     : times->on_all;
  int64_t mean = elapsed - (times->fastest - best) * ROUND_STEPS;
  int64_t plain = times->fastest_before * ROUND_STEPS;
  int64_t loss = (int64_t)ncx_max (
      best * ROUND_STEPS - plain, mean - 2 * times->mean_before * ROUND_STEPS);
  bool is_undecided = times->is_solitary && !times->on_one;
  if (is_undecided || (loss > 0 && times->spent < elapsed / LEAST_SHARE))
    return false;
  return ncx_governor_record (&times->layout, 1, plain + loss, plain);
}

/* Threads that wait for each other on a busy machine can lose many steps' time
   in one.  Ranks compare their times only at the end of a round.  */

static bool
is_hopeless (const struct ncx_step_times *times, int64_t elapsed)
{
  return ncx_graph_rank_count () == 1 && times->spent > elapsed / 2
         && times->fastest > 2 * times->mean_before
         && elapsed > 2 * times->mean_before * ROUND_STEPS + HOPELESS_LOSS;
}

/* The first step, which brings everything in, is not counted.  */

enum ncx_layout_outcome
ncx_step_times_next (struct ncx_step_times *times)
{
  int64_t now = ncx_clock (), steps = times->steps++;
  if (now - times->step_start < times->fastest)
    times->fastest = now - times->step_start;
  times->step_start = now;
  if (steps > 1 && is_hopeless (times, now - times->start))
    return NCX_LAYOUT_LOSING;
  if (steps < 0 || steps % ROUND_STEPS)
    return NCX_LAYOUT_UNDECIDED;

  int64_t round = steps / ROUND_STEPS;
  if (round)
    choose_threads (times, round);
  bool is_lost = round && is_losing (times, now - times->start);
  is_lost |= !ncx_graph_agree (times->leader->call.graph_loop, is_lost);
  times->start = now;
  times->spent = 0;
  times->fastest = INT64_MAX;
  if (is_lost)
    return NCX_LAYOUT_LOSING;
  return round == ROUNDS_TO_PAY ? NCX_LAYOUT_PAID : NCX_LAYOUT_UNDECIDED;
}
