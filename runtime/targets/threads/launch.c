/* Deciding whether launching a nest saves time.  The time of a launch, with
   its safety test and its set-up, is compared with that of the user's loop,
   and a governor (core/governor.h) leaves the nest to that loop while launches
   lose.

   The threads' own times cannot tell what the user's loop would take: they
   include fetching data from other cores, and the compiler may have served the
   kernel worse.  So a nest that is brief and is called often leaves a few
   calls in a row to the user's loop, now and then, and times them.  */

#include "targets/threads/launch.h"

#include "core/environment.h"
#include "core/range.h"
#include "map/mapping.h"
#include "ncx-abi-launch.h"
#include "ncx-abi-queue.h"
#include "threads/pool.h"
#include "threads/run.h"

enum
{
  /* Only calls of fewer operations are given up for the sake of timing.  */
  BRIEF_WORK = 1 << 22,
  /* The first of them finds the data in other cores' caches.  */
  TIMED_CALLS = 4,
  /* Each may cost a call for every thread, so they wait for this many times as
     many launches, which the governor multiplies.  */
  TIMING_COST = 4,
  /* A larger nest outgrows the caches, and is launched whatever the others
     gain.  */
  CACHED_WORK = 1 << 25,
  /* A smaller one would notice even entering the runtime.  */
  TINY_WORK = 1 << 15,
  /* The set-up of a kernel may take this fraction of its time unnoticed.  */
  TOLERANCE = 32
};

/* Is the runtime free to choose?  The user's loop would add in another order,
   and pays no heed to NCX_MEMORY.  */

static bool
is_governed (const struct ncx_nest *nest, int64_t work)
{
  return ncx_settings.min_work && !ncx_settings.strict
         && !(nest->flags & NCX_NEST_REORDERS) && !ncx_map_is_over_budget
         && !ncx_run_is_too_small (nest, work);
}

/* The work of an uneven nest says too little about its time.  */

static bool
may_be_timed (const struct ncx_nest *nest, int64_t work)
{
  return work < BRIEF_WORK && !(nest->flags & NCX_NEST_UNEVEN);
}

static struct ncx_launch_state *
launch_of (void **state)
{
  return (struct ncx_launch_state *)state;
}

/* Enter a call in SITE's governor, and tell whether a rest begins.  Generated
   code counts that rest, unless the profile needs every call, or the nest may
   yet be launched with all the others.  */

static bool
record (void **state, int64_t work, int64_t spent, int64_t plain)
{
  struct ncx_site *site = *state;
  if (!ncx_governor_record (&site->launching, work, spent, plain))
    return false;
  ncx_governor_take_rest (&site->sharing);
  bool is_dropout = !site->last_fallback && work >= TINY_WORK;
  ncx_ways.has_dropout |= is_dropout;
  if (!site->line && !is_dropout)
    launch_of (state)->rest = ncx_governor_take_rest (&site->launching);
  return true;
}

/* Have generated code call ncx_nest_end after the loop, which follows a failed
   test of TEST_TIME unless that is 0.  */

static void
begin_timing (void **state, int64_t work, int64_t test_time)
{
  struct ncx_site *site = *state;
  ncx_touch_all (NULL, 0);
  site->timed_work = work;
  launch_of (state)->test_time = test_time;
  launch_of (state)->loop_start = ncx_clock ();
}

void
ncx_nest_end (void **state)
{
  struct ncx_site *site = *state;
  struct ncx_launch_state *launch = launch_of (state);
  int64_t start
      = __atomic_exchange_n (&launch->loop_start, 0, __ATOMIC_RELAXED);
  ncx_touch_all (NULL, 0);
  if (!site || !start)
    return;
  int64_t work = site->timed_work, plain = ncx_clock () - start;
  ncx_site_learn (site, work, plain);
  if (launch->test_time)
    record (state, work, launch->test_time + plain, plain);
}

/* Should this call be timed in the user's loop?  */

static bool
is_timing_due (struct ncx_site *site)
{
  if (ncx_governor_allows (&site->timing, 1))
    {
      site->calls_to_time = site->timing.losses ? TIMED_CALLS : 0;
      ncx_governor_back_off (&site->timing, (int64_t)TIMING_COST * TIMED_CALLS
                                                * ncx_pool_size ());
    }
  return site->calls_to_time > 0 && site->calls_to_time-- > 0;
}

struct ncx_reading
ncx_launch_meter (bool drains)
{
  if (drains)
    ncx_touch_all (NULL, 0);
  return (struct ncx_reading){ .now = ncx_clock (),
                               .workers = ncx_pool_size (),
                               .has_threads = ncx_pool_size () > 1 };
}

/* The way that the program as a whole has chosen for a nest of WORK.  One that
   fails its test has no part in the comparison, and is left to its own
   governor.  */

static enum ncx_way
way_for (const struct ncx_site *site, int64_t work)
{
  return work >= CACHED_WORK || site->last_fallback
                 || (ncx_ways.way == NCX_WAY_ALL && work < TINY_WORK)
             ? NCX_WAY_USUAL
             : ncx_ways.way;
}

bool
ncx_launch_admit (void **state, const struct ncx_nest *nest, int64_t work)
{
  if (!is_governed (nest, work))
    return true;
  struct ncx_site *site = ncx_site_get (state, nest);
  if (launch_of (state)->rest)
    launch_of (state)->rest = 0;
  if (!ncx_settings.repeats && ncx_pool_size () > 1)
    ncx_ways_note (ncx_launch_meter, &site->rhythm, ncx_most (work, 1), 0);
  enum ncx_way way = way_for (site, work);
  if (way == NCX_WAY_ALL)
    {
      ncx_governor_take_rest (&site->sharing);
      return true;
    }
  if (way == NCX_WAY_PLAIN || !ncx_governor_allows (&site->launching, work))
    return false;
  if (!may_be_timed (nest, work) || !is_timing_due (site))
    return true;
  begin_timing (state, work, 0);
  return false;
}

/* What the user's loop would have taken for a call whose kernel takes ALONE.
   Calls of equal work may still differ, so a timing counts only so far.  */

static int64_t
plain_time (const struct ncx_site *site, const struct ncx_nest *nest,
            int64_t work, int64_t alone)
{
  int64_t timed
      = nest->flags & NCX_NEST_UNEVEN ? 0 : ncx_site_plain_time (site, work);
  return timed ? (int64_t)ncx_max (timed, alone / 4)
               : alone + alone / TOLERANCE;
}

void
ncx_launch_judge (void **state, const struct ncx_nest *nest, int64_t work,
                  int64_t start, int64_t alone)
{
  if (!is_governed (nest, work))
    return;
  struct ncx_site *site = *state;
  /* No clock may decide, so a failed test counts as much as its loop.  */
  if (ncx_settings.repeats && !alone)
    return ncx_governor_back_off (&site->launching, work);
  int64_t spent = ncx_clock () - start;
  if (!alone)
    return begin_timing (state, work, spent);
  spent = ncx_most (spent - atomic_exchange (&site->invested, 0), 1);

  site->last_fallback = NCX_FALLBACK_NONE;
  if (way_for (site, work) == NCX_WAY_ALL)
    return;

  /* After a rest, the next attempt is held against a fresh timing.  */
  if (record (state, work, spent, plain_time (site, nest, work, alone))
      && site->plain_work)
    site->calls_to_time = TIMED_CALLS;
}
