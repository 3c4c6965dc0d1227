/* Predicting whether a layout would repay its set-up.

   A layout's set-up, and the moves in each of its steps, take time in
   proportion to a step's references, which a sample of the trips gives.  So a
   layout can gain only where the plain step spends much longer on each
   reference, in cache misses or in arithmetic.

   On two threads, a mesh solver that takes 0.25 ns a reference would need 100
   steps' time for the set-up, and be no faster after it.  One that takes 2 ns
   has won the set-up back in 20 steps.  The first kind is still given its
   chance once the set-up is a small share of the run; core/ways.c then
   judges it.  */

#include "graph/layout/forecast.h"

#include <stdlib.h>

#include "core/range.h"
#include "graph/layout/target.h"
#include "threads/pool.h"

enum
{
  /* Picoseconds of set-up for a reference: on one thread, shared among all,
     more on one where there are levels, and more to divide those.  */
  SERIAL_SET_UP = 8000,
  SHARED_SET_UP = 32000,
  LEVELS_SET_UP = 10000,
  DIVIDED_LEVELS_SET_UP = 160000,
  /* And of a step: for one in a consecutive column, one that is gathered, one
     that is gathered from other levels, and a term of a tiled sum.  */
  STREAMED = 100,
  GATHERED = 300,
  GATHERED_FAR = 2000,
  TILED = 800,
  /* This fraction of a plain step is taken to be arithmetic that remains.  */
  REMAINING = 4,
  /* A set-up of this fraction of the run may be lost.  */
  SMALL_SHARE = 16,
  /* The first step also pays for page faults, starting threads and failed
     attempts, and the second finds the caches cold.  They are believed only to
     these fractions.  */
  FIRST_STEP = 8,
  SECOND_STEP = 2,
  /* A layout must beat the plain steps at their best, so up to this many are
     timed, as long as they are this fraction of those to come.  Ranks would
     have to plan those steps as nests.  */
  WARM_STEPS = 16,
  WARM_SHARE = 128
};

static int
move_cost (const struct ncx_graph_loop_call *call,
           const struct ncx_reference *ref)
{
  if (call->kind == NCX_CALL_SUMS && ref->uses & NCX_OPERAND_SUM)
    return TILED;
  if (ref->is_constant || ref->uses & (NCX_OPERAND_WRITE | NCX_OPERAND_OUTPUT))
    return STREAMED;
  return call->kind == NCX_CALL_LEVELS ? GATHERED_FAR : GATHERED;
}

/* How many threads can share the COUNT trips of which SAMPLE has the first?
   They make REFERENCES, and have at least as many levels as the sample.  Ranks
   wait for each other after every level, and are not counted on for those.  */

static int
threads_for (const struct ncx_graph_loop_call *sample, int64_t count,
             int64_t references)
{
  int64_t work = references + count * sample->graph_loop->cost / 4;
  if (sample->kind != NCX_CALL_LEVELS)
    return ncx_pool_size () * ncx_graph_rank_count ();
  return ncx_level_is_thin (work / sample->level_count) ? 1 : ncx_pool_size ();
}

/* Ranks share the set-up only if there are no levels, and then each does about
   twice its part.  */

static int
set_up_cost (const struct ncx_graph_loop_call *call)
{
  int ranks = ncx_graph_rank_count ();
  int cost = SERIAL_SET_UP + SHARED_SET_UP / ncx_pool_size ();
  if (call->kind == NCX_CALL_LEVELS)
    return cost + LEVELS_SET_UP + (ranks > 1 ? DIVIDED_LEVELS_SET_UP : 0);
  return ranks > 1 ? 2 * cost / ranks : cost;
}

static void
add_call (struct ncx_forecast *forecast,
          const struct ncx_graph_loop_call *sample, int64_t count)
{
  int64_t references = 0, moves = 0;
  for (uint32_t trip = 0; trip < sample->count; trip++)
    {
      const struct ncx_shape *shape = ncx_trip_shape (sample, trip);
      references += shape->width;
      for (int k = 0; k < shape->width; k++)
        moves += move_cost (sample, &shape->refs[k]);
    }
  references = references / sample->count * count;
  moves = moves / sample->count * count;
  forecast->set_up += references * set_up_cost (sample) / 1000;
  forecast->moves += moves / threads_for (sample, count, references) / 1000;
}

/* If the sample fails, the forecast is of no cost, which leaves it to the plan
   to fail and say why.  */

static void
add_calls (struct ncx_forecast *forecast, struct ncx_graph *graph,
           const struct ncx_graph_loop_call *calls, int count)
{
  if (setjmp (graph->arena->escape))
    return;
  ncx_graph_sample (graph, calls, count);
  for (int i = 0; i < count; i++)
    if (calls[i].count)
      add_call (forecast, &graph->calls[i], calls[i].count);
}

static void
make_forecast (struct ncx_forecast *forecast, struct ncx_call_history *history,
               const struct ncx_call_record *leader)
{
  struct ncx_call_record *step[NCX_MAX_CALL_RECORDS];
  int count = ncx_call_history_list (history, leader, step);
  struct ncx_graph_loop_call *calls = calloc (count, sizeof *calls);
  struct ncx_arena arena = { 0 };
  struct ncx_graph graph = { .arena = &arena, .rank_count = 1 };
  forecast->work = 1;
  if (!calls)
    return;
  for (int i = 0; i < count; i++)
    {
      calls[i] = step[i]->call;
      forecast->work += (int64_t)calls[i].count * calls[i].graph_loop->cost;
    }
  ncx_arena_open (&arena);
  add_calls (forecast, &graph, calls, count);
  ncx_arena_clear (&arena);
  free (calls);
}

/* The fewer steps were timed, the more their best may yet improve.  A loop of
   unknown length is expected to go on for a quarter as long again.  */

bool
ncx_forecast_favours (struct ncx_forecast *forecast,
                      struct ncx_call_history *history,
                      const struct ncx_call_record *leader, int64_t ahead)
{
  int64_t seen = leader->count - 1;
  if (seen < WARM_STEPS && seen < ahead / WARM_SHARE
      && ncx_graph_rank_count () == 1)
    return false;
  if (!forecast->work)
    {
      int64_t start = ncx_clock ();
      make_forecast (forecast, history, leader);
      history->untimed += ncx_clock () - start;
    }
  ncx_wide plain = leader->fastest - leader->fastest / (seen + 1);
  if (seen <= 2)
    plain = leader->fastest / (seen == 1 ? FIRST_STEP : SECOND_STEP);
  ncx_wide work = (history->work - leader->first_work) / seen;
  ncx_wide gain
      = plain - plain / REMAINING - forecast->moves * work / forecast->work;
  return forecast->set_up <= plain * (seen + ahead) / SMALL_SHARE
         || forecast->set_up <= gain * ncx_max (ahead, seen / 4);
}
