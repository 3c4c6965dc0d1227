/* Resting the launches of a time loop that are slower than its own loops.

   A loop without a layout is launched as a nest, in ordered stages or in
   phases.  Each of those has a governor, which can only estimate what the
   user's own loop would take.  In a time loop that can be measured: a rare
   call, the probe, runs as written, and launches that are slower rest.

   A call is timed up to the next one, so with the code between them.  That
   may be long now and then, so launches are judged by the fastest of a round.
   The probe also gives forecast.c and step-times.c a step without any failed
   attempts in it.  */

#include "graph/layout/launch-times.h"

#include "core/environment.h"
#include "threads/pool.h"

enum
{
  ROUND_LAUNCHES = 3,
  /* A probe may take as long as one launch for each thread.  So it waits until
     that is this fraction of the calls that have been, or of those to come. */
  SHARE_OF_SEEN = 8,
  SHARE_OF_AHEAD = 32,
  PROBE_SPACING = 8, /* The calls grow by this factor between two.  */
  /* One slow call as written raises the time to beat by only this fraction. */
  PLAIN_GROWTH = 8,
  /* A loss of this fraction may be noise.  One of N times as much rests like N
     wasted rounds.  */
  TOLERANCE = 16
};

/* Enter a launch of LOOP that has taken SPENT.  */

static void
judge_launch (struct ncx_timed_loop *loop, int64_t spent)
{
  if (!loop->launches++ || spent < loop->fastest)
    loop->fastest = spent;
  if (loop->launches < ROUND_LAUNCHES)
    return;
  loop->launches = 0;
  int64_t loss = loop->fastest - loop->plain;
  ncx_governor_count (&loop->launching,
                      loss * ROUND_LAUNCHES * TOLERANCE / (loop->plain + 1),
                      loss <= loop->plain / TOLERANCE);
}

void
ncx_launch_times_stop (struct ncx_launch_times *times)
{
  struct ncx_timed_loop *loop = times->running;
  if (!loop)
    return;
  int64_t spent = ncx_clock () - times->start;
  times->running = NULL;
  if (times->is_as_written)
    {
      int64_t most = loop->plain + loop->plain / PLAIN_GROWTH;
      loop->plain = most && most < spent ? most : spent;
      loop->launches = 0;
    }
  else
    judge_launch (loop, spent);
}

/* The entry for CALL, or NULL if it is not timed.  */

static struct ncx_timed_loop *
find_loop (struct ncx_launch_times *times,
           const struct ncx_graph_loop_call *call)
{
  if ((int64_t)call->count * call->graph_loop->cost < ncx_settings.min_work)
    return NULL;
  for (struct ncx_timed_loop *loop = times->loops;
       loop != times->loops + NCX_MAX_TIMED_LOOPS; loop++)
    if (!loop->graph_loop || loop->graph_loop == call->graph_loop)
      {
        if (loop->count < call->count)
          *loop = (struct ncx_timed_loop){ .graph_loop = call->graph_loop,
                                           .count = call->count };
        return loop->count == call->count ? loop : NULL;
      }
  return NULL;
}

/* The first call pays for page faults, so it is no probe.  The second still
   finds the caches cold, so a probe there is repeated.  */

static bool
is_probe_due (const struct ncx_timed_loop *loop, int64_t ahead)
{
  int threads = ncx_pool_size ();
  if (loop->probed == 2)
    return true;
  return loop->calls > 1 && loop->calls > loop->probed * PROBE_SPACING
         && (loop->calls / SHARE_OF_SEEN >= threads
             || (!loop->probed && ahead / SHARE_OF_AHEAD >= threads));
}

bool
ncx_launch_times_start (struct ncx_launch_times *times,
                        const struct ncx_graph_loop_call *call, int64_t ahead)
{
  struct ncx_timed_loop *loop = find_loop (times, call);
  if (!loop)
    return false;
  loop->calls++;
  bool is_probe = is_probe_due (loop, ahead);
  if (is_probe)
    loop->probed = loop->calls;
  if (!loop->probed)
    return false;
  times->is_as_written
      = is_probe || !ncx_governor_allows (&loop->launching, 1);
  times->running = loop;
  times->start = ncx_clock ();
  return times->is_as_written;
}
