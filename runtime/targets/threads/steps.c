/* Each nest is held against its own loop (launch.c).  But that loop is timed
   while the other nests keep its data in other cores' caches, and the code
   between nests pays for fetching them too.  So every launch may seem to gain,
   and yet the program be slower than with none.

   A program that repeats itself shows that by the time of its steps.  A step
   lasts from one call to the next of the marker, the nest that is called least
   often.  Now and then some steps are timed, and some more with launches
   turned off; or on, if they were off.  The faster way is kept:

       settled --> timing --> turning --> comparing --> settled

   The first step after the turn moves the data, and does not count.  A way
   that is clearly slower is given up at once, so a comparison costs a few
   steps however many cores there are.  */

#include "targets/threads/steps.h"

#include "core/range.h"

/* Times are in nanoseconds.  */
enum
{
  LONGEST_STEP = 30000000, /* Longer ones outgrow the caches.  */
  PHASE_TIME = 5000000,
  PHASE_STEPS = 3,
  /* In 16ths of the settled way's time: what the other must beat, and what
     ends its comparison or its turn.  */
  WINNING = 15,
  LOSING = 20,
  LOSING_TURN = 48
};

static void
begin_phase (struct ncx_steps *steps, enum ncx_steps_phase phase, int64_t now)
{
  steps->phase = phase;
  steps->phase_start = steps->step_start = now;
  steps->phase_work = steps->phase_steps = 0;
}

/* Has the present phase, with WORK, taken over SIXTEENTHS of the settled way's
   time?  */

static bool
is_slower (const struct ncx_steps *steps, int64_t now, int64_t work,
           int sixteenths)
{
  return (ncx_wide)(now - steps->phase_start) * 16
         > (ncx_wide)steps->settled_time * work / steps->settled_work
               * sixteenths;
}

/* End a comparison, keeping the other way if it HAS_WON.  */

static void
settle (struct ncx_steps *steps, bool has_won, int64_t now)
{
  steps->is_resting ^= !has_won;
  ncx_governor_back_off (&steps->comparing, 4 * steps->settled_time);
  begin_phase (steps, NCX_STEPS_SETTLED, now);
}

static void
turn (struct ncx_steps *steps, int64_t now)
{
  steps->settled_time = now - steps->phase_start;
  steps->settled_work = steps->phase_work;
  steps->is_resting = !steps->is_resting;
  begin_phase (steps, NCX_STEPS_TURNING, now);
}

/* A step has ended, and the marker is offered WORK for the next.  */

static void
advance (struct ncx_steps *steps, int64_t work, int64_t now,
         ncx_steps_drain *drain)
{
  steps->step_time = now - steps->step_start;
  steps->step_start = now;
  steps->phase_work += steps->step_work;
  steps->step_work = work;
  bool is_over = ++steps->phase_steps >= PHASE_STEPS
                 && now - steps->phase_start >= PHASE_TIME;
  if (steps->phase == NCX_STEPS_SETTLED)
    {
      if (ncx_governor_allows (&steps->comparing, steps->step_time) && is_over
          && steps->step_time < LONGEST_STEP)
        begin_phase (steps, NCX_STEPS_TIMING, drain ());
    }
  else if (steps->phase == NCX_STEPS_TURNING)
    begin_phase (steps, NCX_STEPS_COMPARING, drain ());
  else if (is_over && steps->phase == NCX_STEPS_TIMING)
    turn (steps, drain ());
  else if (is_over)
    {
      now = drain ();
      settle (steps, !is_slower (steps, now, steps->phase_work, WINNING), now);
    }
}

static bool
is_comparing (const struct ncx_steps *steps)
{
  return steps->phase >= NCX_STEPS_TURNING;
}

/* Is SITE, whose last two calls came at least INTERVAL after those before, a
   better marker?  Any is, once the marker is no longer called.  */

static bool
marks_better (const struct ncx_steps *steps, int64_t interval, int64_t now)
{
  return !steps->marker || now - steps->step_start > 2 * LONGEST_STEP
         || (interval > 2 * steps->step_time && interval < LONGEST_STEP);
}

void
ncx_steps_note (struct ncx_steps *steps, struct ncx_site *site, int64_t work,
                int64_t now, ncx_steps_drain *drain)
{
  /* What was found says nothing about a nest that had not yet run.  */
  if (!site->last_offer)
    *steps = (struct ncx_steps){ .comparing = steps->comparing };

  int64_t gap = now - site->last_offer;
  int64_t interval = ncx_least (gap, site->last_gap);
  site->last_offer = now;
  site->last_gap = gap;

  if (is_comparing (steps)
      && is_slower (steps, now, steps->phase_work + steps->step_work,
                    steps->phase == NCX_STEPS_TURNING ? LOSING_TURN : LOSING))
    settle (steps, false, now);
  else if (site == steps->marker)
    advance (steps, work, now, drain);
  else if (!is_comparing (steps) && marks_better (steps, interval, now))
    {
      steps->marker = site;
      steps->step_time = ncx_least (interval, LONGEST_STEP);
      steps->step_work = work;
      begin_phase (steps, NCX_STEPS_SETTLED, now);
    }
}
