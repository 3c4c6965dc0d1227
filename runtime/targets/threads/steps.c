/* Judging all brief launches together, by the time of the program's steps.

   Each nest is held against its own loop (launch.c).  But that loop is timed
   while the other nests keep its data in other cores' caches, and the code
   between nests pays for fetching them too.  So every launch may seem to gain,
   and yet the program be slower than with none.  The reverse happens too.  A
   nest that rests draws its data to one core, which makes its neighbours lose
   and rest in turn, although they would all gain if launched together.

   A program that repeats itself shows that by the time of its steps.  A step
   lasts from one call to the next of the marker, the nest that is called least
   often.  Now and then some steps are timed, and some more in another of
   the three ways in steps.h.  The faster way is kept:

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

/* SIXTEENTHS of the time that the way which was last timed takes for WORK.  */

static int64_t
yardstick (const struct ncx_steps *steps, int64_t work, int sixteenths)
{
  return ncx_saturate ((ncx_wide)steps->settled_time * work * sixteenths
                       / steps->settled_work / 16);
}

/* Has the present phase, with WORK, taken longer than that?  */

static bool
is_slower (const struct ncx_steps *steps, int64_t now, int64_t work,
           int sixteenths)
{
  return now - steps->phase_start > yardstick (steps, work, sixteenths);
}

static void
swap_ways (struct ncx_steps *steps)
{
  enum ncx_steps_way way = steps->way;
  steps->way = steps->other;
  steps->other = way;
}

/* End a comparison, keeping the rival if it HAS_WON.  The loser rests in
   proportion to the time of both, since a slow rival is dear to try.  */

static void
settle (struct ncx_steps *steps, bool has_won, int64_t now)
{
  if (!has_won)
    swap_ways (steps);
  ncx_governor_back_off (&steps->rivals[steps->other],
                         4 * (steps->settled_time + now - steps->turn_start));
  begin_phase (steps, NCX_STEPS_SETTLED, now);
}

static void
turn (struct ncx_steps *steps, int64_t now)
{
  steps->settled_time = now - steps->phase_start;
  steps->settled_work = steps->phase_work;
  steps->turn_start = now;
  swap_ways (steps);
  begin_phase (steps, NCX_STEPS_TURNING, now);
}

/* Count the last step towards the rests of the other ways, and make the last
   whose rest is over the rival.  False if there is none.  */

static bool
find_rival (struct ncx_steps *steps)
{
  bool is_found = false;
  for (int way = 0; way < NCX_LAUNCH_WAYS; way++)
    if (way != (int)steps->way && (way != NCX_LAUNCH_ALL || steps->has_dropout)
        && ncx_governor_allows (&steps->rivals[way], steps->step_time))
      {
        steps->other = way;
        is_found = true;
      }
  return is_found;
}

/* Nothing else checks launches while all are made.  So give that up if steps
   of WORK become clearly slower, as when other programs take the cores.  */

static void
watch_all (struct ncx_steps *steps, int64_t work)
{
  int64_t limit = yardstick (steps, work, LOSING);
  if (ncx_governor_record (&steps->rivals[NCX_LAUNCH_ALL], limit,
                           steps->step_time, limit))
    steps->way = NCX_LAUNCH_EACH;
}

/* A step has ended, and the marker is offered WORK for the next.  */

static void
advance (struct ncx_steps *steps, int64_t work, int64_t now,
         ncx_steps_drain *drain)
{
  steps->step_time = now - steps->step_start;
  steps->step_start = now;
  steps->phase_work += steps->step_work;
  if (steps->phase == NCX_STEPS_SETTLED && steps->way == NCX_LAUNCH_ALL)
    watch_all (steps, steps->step_work);
  steps->step_work = work;
  bool is_over = ++steps->phase_steps >= PHASE_STEPS
                 && now - steps->phase_start >= PHASE_TIME;
  if (steps->phase == NCX_STEPS_SETTLED)
    {
      if (find_rival (steps) && is_over && steps->step_time < LONGEST_STEP)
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
    {
      steps->way = NCX_LAUNCH_EACH;
      steps->phase = NCX_STEPS_SETTLED;
      steps->marker = NULL;
    }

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
      /* The yardstick was in the old marker's work.  */
      if (steps->way == NCX_LAUNCH_ALL)
        steps->way = NCX_LAUNCH_EACH;
      steps->marker = site;
      steps->step_time = ncx_least (interval, LONGEST_STEP);
      steps->step_work = work;
      begin_phase (steps, NCX_STEPS_SETTLED, now);
    }
}
