/* Choosing among the ways of ways.h by the time of the program's steps.

   A nest's own governor sees only its own calls.  But launches keep data in
   other cores' caches, on other ranks or in a layout, and the code between
   them pays for that with misses, hooks, messages and copies.  So every launch
   may seem to gain, and yet the program be slower than with none.  The reverse
   happens too: a nest that rests draws its data to one core, which makes its
   neighbours lose and rest in turn.

   A program that repeats itself shows all that in the time of its steps.  A
   step lasts from one call to the next of the marker, the loop that is called
   least often.  Now and then some steps are timed, and some more in another
   way.  The faster way is kept, and the other rests:

       settled --> timing --> turning --> comparing --> settled

   The first step after the turn moves the data, and does not count.  A way
   that is clearly slower is given up at once, so a comparison costs a few
   steps of the slower way.  It waits until that is a small share of the run,
   or until the settled way has fallen as far behind its earlier pace.  */

#include "core/ways.h"

#include <stdlib.h>

#include "core/range.h"

/* Times are in nanoseconds.  */
enum
{
  /* A nest that is called less often than once in so many operations is not
     sought as a marker.  */
  LONGEST_STEP_WORK = 1 << 27,
  /* A marker that has missed so many steps is no longer called.  */
  MISSED_STEPS = 8,
  /* A phase has this time and these steps, or else a long time.  */
  PHASE_TIME = 5000000,
  PHASE_STEPS = 3,
  LONG_PHASE_TIME = 30000000,
  NOISE = PHASE_TIME / 16,
  /* Comparisons may lose these fractions of the time used, and of that which
     is known to come.  */
  SHARE_OF_USED = 16,
  SHARE_OF_AHEAD = 64,
  /* Time by which the settled way falls behind counts so many times towards
     the rests of the others.  */
  URGENCY = 16,
  LOSS_WEIGHT = 8,
  /* In 16ths of the settled way's time: what a rival must beat, what the
     settled way may take, and what ends a rival's comparison or its turn.  */
  WINNING = 15,
  DRIFTING = 18,
  LOSING = 20,
  LOSING_TURN = 128,
  /* These fractions of a layout's set-up take its values home and back, and
     also inspect or plan its loops one by one.  */
  LEAVING_LAYOUT = 8,
  REPLACING_LAYOUT = 2,
  /* A layout is too costly to drop for one comparison that noise has won.  */
  LAYOUT_LOSSES = 2
};

_Thread_local struct ncx_ways ncx_ways;

/* SIXTEENTHS of the time that WORK takes at PACE.  */

static int64_t
allowance (struct ncx_pace pace, int64_t work, int sixteenths)
{
  return ncx_saturate ((ncx_wide)pace.time * work / pace.work * sixteenths
                       / 16);
}

/* Read METER, and return the time since the last reading.  */

static int64_t
take_reading (struct ncx_ways *ways, ncx_meter *meter, bool drains)
{
  int64_t before = ways->reading.now;
  ways->reading = meter (drains);
  int64_t elapsed = before ? ncx_most (ways->reading.now - before, 0) : 0;
  ways->so_far.time += elapsed;
  ways->credit += elapsed / SHARE_OF_USED;
  return elapsed;
}

/* Begin PHASE at the last reading.  */

static void
begin_phase (struct ncx_ways *ways, enum ncx_ways_phase phase)
{
  ways->phase = phase;
  ways->so_far = (struct ncx_pace){ 0 };
  ways->read_work = ways->due_work = 0;
}

static bool
is_rival_in_force (const struct ncx_ways *ways)
{
  return ways->phase >= NCX_WAYS_TURNING;
}

static void
swap_ways (struct ncx_ways *ways)
{
  enum ncx_way way = ways->way;
  ways->way = ways->other;
  ways->other = way;
}

/* A comparison has been won at PACE.  An earlier pace that was better stays
   the aim, until the plain way too has failed to reach it.  */

static void
review_par (struct ncx_ways *ways, struct ncx_pace pace)
{
  if (ways->par.work && pace.time > allowance (ways->par, pace.work, DRIFTING)
      && ways->way != NCX_WAY_PLAIN && ways->other != NCX_WAY_PLAIN)
    return;
  ways->par = pace;
  ways->arrears = 0;
}

/* End a comparison, keeping the rival if it HAS_WON.  The loser rests in
   proportion to the time of both, and longer the more it has lost: a slow way
   is dear to try, and a narrow defeat may be noise.  */

static void
settle (struct ncx_ways *ways, bool has_won)
{
  int64_t turn = ways->reading.now - ways->turn_start;
  int64_t loss
      = turn
        - allowance (ways->yardstick, ways->so_far.work + ways->step_work, 16);
  review_par (ways, has_won ? ways->so_far : ways->yardstick);
  if (!has_won)
    swap_ways (ways);
  ways->credit -= ncx_most (loss, 0);
  ncx_governor_back_off (&ways->rests[ways->other],
                         ways->yardstick.time + turn
                             + LOSS_WEIGHT * labs (loss));
  begin_phase (ways, NCX_WAYS_SETTLED);
}

static bool
is_on_offer (const struct ncx_ways *ways, enum ncx_way way)
{
  switch (way)
    {
    case NCX_WAY_NO_LAYOUT:
      return ways->marker->has_layout;
    case NCX_WAY_SOLO_LAYOUT:
      return ways->marker->has_layout && ways->reading.has_threads;
    case NCX_WAY_ALL:
      return ways->has_dropout;
    default:
      return true;
    }
}

/* The time of a step in the phase so far.  */

static int64_t
step_time (const struct ncx_ways *ways)
{
  return ways->so_far.time / ways->so_far.steps;
}

/* May RIVAL have two steps, if the settled way's take STEP?  Moving the data
   is taken to cost another.  */

static bool
is_affordable (const struct ncx_ways *ways, enum ncx_way rival, ncx_wide step,
               int64_t ahead)
{
  ncx_wide cost = NOISE + step;
  if (rival == NCX_WAY_PLAIN || rival == NCX_WAY_SOLO_LAYOUT)
    cost += 2 * step * (ways->reading.workers - 1);
  if (rival == NCX_WAY_PLAIN)
    cost += ways->reading.price;
  if (ways->marker->has_layout)
    cost += rival == NCX_WAY_NO_LAYOUT ? ways->layout_set_up / REPLACING_LAYOUT
            : ncx_way_has_layouts (rival) != ncx_way_has_layouts (ways->way)
                ? ways->layout_set_up / LEAVING_LAYOUT
                : 0;
  return cost <= ways->credit + ways->arrears + step * ahead / SHARE_OF_AHEAD;
}

/* Count ELAPSED towards the rests of the other ways, and make the first that
   may be tried the rival.  False if there is none.  */

static bool
find_rival (struct ncx_ways *ways, int64_t elapsed, int64_t ahead)
{
  bool is_found = false;
  for (int way = NCX_WAYS - 1; way >= 0; way--)
    if (way != (int)ways->way
        && ncx_governor_allows (&ways->rests[way], elapsed)
        && is_on_offer (ways, way)
        && is_affordable (ways, way, step_time (ways), ahead))
      {
        ways->other = way;
        is_found = true;
      }
  return is_found;
}

/* The settled way has taken ELAPSED since the last reading.  Return by how
   much that raises its arrears, as when other programs take the cores.  Its
   first step moves the data.  */

static int64_t
count_arrears (struct ncx_ways *ways, int64_t elapsed)
{
  if (!ways->par.work || ways->way == NCX_WAY_PLAIN || ways->so_far.steps == 1)
    return 0;
  int64_t delay
      = elapsed
        - allowance (ways->par, ways->so_far.work - ways->read_work, DRIFTING);
  ways->arrears = ncx_most (ways->arrears + delay, 0);
  return ncx_most (delay, 0);
}

static bool
is_phase_over (const struct ncx_ways *ways)
{
  return ways->so_far.time
         >= (ways->so_far.steps >= PHASE_STEPS ? PHASE_TIME : LONG_PHASE_TIME);
}

static void
end_settled_step (struct ncx_ways *ways, ncx_meter *meter, int64_t ahead)
{
  int64_t elapsed = take_reading (ways, meter, false);
  elapsed += URGENCY * count_arrears (ways, elapsed);
  if (find_rival (ways, elapsed, ahead) && is_phase_over (ways))
    {
      take_reading (ways, meter, true);
      begin_phase (ways, NCX_WAYS_TIMING);
    }
}

/* Nests that waited may have made the steps seem far briefer than they are, so
   the cost of the comparison is reckoned again.  */

static void
end_timed_step (struct ncx_ways *ways, ncx_meter *meter, int64_t ahead)
{
  take_reading (ways, meter, false);
  if (!is_phase_over (ways))
    return;
  take_reading (ways, meter, true);
  ways->yardstick = ways->so_far;
  if (!is_affordable (ways, ways->other, step_time (ways) / 2, ahead))
    {
      ncx_governor_back_off (&ways->rests[ways->other], ways->so_far.time);
      return begin_phase (ways, NCX_WAYS_SETTLED);
    }
  ways->turn_start = ways->reading.now;
  swap_ways (ways);
  begin_phase (ways, NCX_WAYS_TURNING);
}

/* Has the phase taken over SIXTEENTHS of the yardstick, and SLACK?  */

static bool
is_slower (const struct ncx_ways *ways, int sixteenths, int64_t slack)
{
  return ways->so_far.time - slack
         > allowance (ways->yardstick, ways->so_far.work, sixteenths);
}

static void
end_turning_step (struct ncx_ways *ways, ncx_meter *meter)
{
  int64_t price = ways->reading.price + ways->layout_set_up / LEAVING_LAYOUT;
  take_reading (ways, meter, true);
  if (is_slower (ways, LOSING_TURN, price + PHASE_TIME))
    settle (ways, false);
  else
    begin_phase (ways, NCX_WAYS_COMPARING);
}

static void
end_compared_step (struct ncx_ways *ways, ncx_meter *meter)
{
  take_reading (ways, meter, false);
  if (!is_phase_over (ways) && !is_slower (ways, LOSING, NOISE))
    return;
  take_reading (ways, meter, true);
  settle (ways, !is_slower (ways, WINNING, 0));
}

/* The meter is read after 1, 2, 4... steps of a phase, and then about once in
   PHASE_TIME, since ranks must meet for it.  */

static void
plan_next_reading (struct ncx_ways *ways)
{
  int64_t work = ways->read_work = ways->so_far.work;
  ways->due_work
      = ncx_saturate (work
                      + (ncx_wide)work * PHASE_TIME
                            / ncx_most (ways->so_far.time, PHASE_TIME));
}

static void
end_step (struct ncx_ways *ways, ncx_meter *meter, int64_t ahead)
{
  ways->so_far.steps++;
  ways->so_far.work
      = ncx_saturate ((ncx_wide)ways->so_far.work + ways->step_work);
  if (ways->so_far.work < ways->due_work)
    return;
  if (ways->phase == NCX_WAYS_SETTLED)
    end_settled_step (ways, meter, ahead);
  else if (ways->phase == NCX_WAYS_TIMING)
    end_timed_step (ways, meter, ahead);
  else if (ways->phase == NCX_WAYS_TURNING)
    end_turning_step (ways, meter);
  else
    end_compared_step (ways, meter);
  plan_next_reading (ways);
}

/* Drop any comparison, and begin to count steps afresh.  Return the time since
   the last reading.  */

static int64_t
interrupt (struct ncx_ways *ways, ncx_meter *meter)
{
  int64_t elapsed = take_reading (ways, meter, false);
  if (is_rival_in_force (ways))
    settle (ways, false);
  ways->arrears = 0;
  begin_phase (ways, NCX_WAYS_SETTLED);
  return elapsed;
}

/* Has the program gone on to other loops, if WORK comes now?  */

static bool
is_marker_gone (const struct ncx_ways *ways, int64_t work)
{
  if (!ways->marker)
    return true;
  ncx_wide absence = (ncx_wide)ways->total_work + work - ways->marker->last;
  return absence > (ncx_wide)MISSED_STEPS * ways->marker->gap
         && (is_rival_in_force (ways) || absence > LONGEST_STEP_WORK);
}

/* Is RHYTHM, whose last two calls came at least INTERVAL after those before, a
   better marker?  A graph loop is called in every way, but its nest is not. */

static bool
marks_better (const struct ncx_ways *ways, const struct ncx_rhythm *rhythm,
              int64_t interval)
{
  if (rhythm->is_graph != ways->marker->is_graph)
    return rhythm->is_graph;
  return interval / 2 > ways->marker->gap
         && (rhythm->is_graph || interval < LONGEST_STEP_WORK);
}

static void
set_marker (struct ncx_ways *ways, const struct ncx_rhythm *rhythm,
            int64_t work)
{
  ways->marker = rhythm;
  ways->step_work = work;
  ways->par = (struct ncx_pace){ 0 };
}

/* What was found says little about other loops than the marker's, and nothing
   about one that IS_NEW.  The plain way is kept for those only while the usual
   one rests.  */

static void
start_over (struct ncx_ways *ways, ncx_meter *meter, int64_t work, bool is_new)
{
  int64_t elapsed = interrupt (ways, meter) + ncx_governor_estimate (work);
  if (is_new || ways->way != NCX_WAY_PLAIN
      || ncx_governor_allows (&ways->rests[NCX_WAY_USUAL], elapsed))
    ways->way = NCX_WAY_USUAL;
}

/* Enter a call of WORK in RHYTHM, and return the lesser of its last two gaps.
   The total wraps round before it can overflow.  */

static int64_t
count_call (struct ncx_ways *ways, struct ncx_rhythm *rhythm, int64_t work)
{
  int64_t last = rhythm->last, now = ways->total_work + 1;
  int64_t gap = last ? ncx_most (now - last, 0) : 0;
  int64_t interval = ncx_least (gap, rhythm->gap);
  atomic_store_explicit (&rhythm->last, now, memory_order_relaxed);
  atomic_store_explicit (&rhythm->gap, gap, memory_order_relaxed);
  ways->total_work = (now + work % (INT64_MAX / 4)) % (INT64_MAX / 4);
  return interval;
}

enum ncx_way
ncx_ways_note (ncx_meter *meter, struct ncx_rhythm *rhythm, int64_t work,
               int64_t ahead)
{
  struct ncx_ways *ways = &ncx_ways;
  bool is_gone = rhythm != ways->marker && is_marker_gone (ways, work);
  /* A nest behind a graph loop is first launched when that is declined.  */
  bool is_new = !rhythm->last
                && (is_gone || rhythm->is_graph || !ways->marker->is_graph);
  int64_t interval = count_call (ways, rhythm, work);
  if (rhythm == ways->marker)
    {
      end_step (ways, meter, ahead);
      ways->step_work = work;
    }
  else if (is_gone || is_new)
    {
      start_over (ways, meter, work, is_new);
      set_marker (ways, rhythm, work);
    }
  else if (!is_rival_in_force (ways) && marks_better (ways, rhythm, interval))
    {
      interrupt (ways, meter);
      set_marker (ways, rhythm, work);
    }
  return ways->way;
}

/* The set-up is spent whatever comes of it, so it is no part of the steps.  */

void
ncx_ways_adopt_layout (ncx_meter *meter, int64_t set_up, int64_t before)
{
  struct ncx_ways *ways = &ncx_ways;
  interrupt (ways, meter);
  ways->way = NCX_WAY_USUAL;
  ways->par = (struct ncx_pace){ before, ways->step_work, 1 };
  ways->layout_set_up = set_up;
  for (int way = 0; way < NCX_WAYS; way++)
    {
      ncx_governor_take_rest (&ways->rests[way]);
      ncx_governor_forgive (&ways->rests[way]);
    }
}

/* Nests that lose beside a layout only hasten its comparison.  */

void
ncx_ways_abandon (ncx_meter *meter, int64_t loss)
{
  struct ncx_ways *ways = &ncx_ways;
  bool was_rival = is_rival_in_force (ways);
  if (ways->marker && ways->marker->has_layout
      && ncx_way_has_layouts (ways->way))
    {
      ways->credit += loss;
      return;
    }
  interrupt (ways, meter);
  if (was_rival)
    return;
  ncx_governor_back_off (&ways->rests[ways->way], loss);
  ways->way = ways->way == NCX_WAY_PLAIN ? NCX_WAY_USUAL : NCX_WAY_PLAIN;
  ways->par = (struct ncx_pace){ 0 };
}

bool
ncx_ways_reject_layout (void)
{
  return ncx_ways.phase == NCX_WAYS_SETTLED
         && !ncx_way_has_layouts (ncx_ways.way)
         && ncx_ways.rests[NCX_WAY_USUAL].losses >= LAYOUT_LOSSES;
}
