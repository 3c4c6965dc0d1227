/* Making a plan from the calls of one step:

     record.c     run the inspectors, which list what each trip touches
     areas.c      find the arrays, and copy the wiring
     levels.c     find the dependences
     clusters.c   find which trips are neighbours
     target.h     on ranks, divide the graph, unless each has inspected only
                  its own trips
     order.c      order the trips, and cut them into blocks
     columns.c    give each variable a slot in the store
     tasks.c      cut the blocks into tasks for threads
     results.h    put the terms of ordered sums in order

   In the default layout, trips go by their clusters, and variables where the
   trips that write them want them.  methods.c has the others.  */

#include "graph/layout/plan.h"

#include "core/environment.h"
#include "core/range.h"
#include "graph/layout/results.h"
#include "graph/layout/survey.h"
#include "graph/layout/target.h"
#include "threads/pool.h"

enum
{
  FIRST_SLOT = 64, /* 0 means none, and this keeps the alignment.  */
  /* A pilot looks at this fraction of each call, if that is at least so many
     trips, to give up early on a chain, a field or what would not fit.  */
  PILOT_FRACTION = 64,
  PILOT_TRIPS = 256,
  SAMPLE_TRIPS = 32, /* A sample of short calls has about this many.  */
  BYTES_PER_REFERENCE = 12
};

void
ncx_graph_begin (struct ncx_graph *graph,
                 const struct ncx_graph_loop_call *calls, int count)
{
  *graph = (struct ncx_graph){ .arena = graph->arena,
                               .call_count = count,
                               .rank = graph->rank,
                               .rank_count = graph->rank_count };
  memcpy (NCX_TAKE (graph->arena, graph->calls, count), calls,
          count * sizeof *calls);
}

static void
inspect (struct ncx_graph *graph, const struct ncx_graph_loop_call *calls,
         int count, uint32_t fraction)
{
  ncx_graph_begin (graph, calls, count);
  for (int i = 0; i < count; i++)
    graph->calls[i].count = (calls[i].count + fraction - 1) / fraction;
  ncx_graph_record (graph);
  ncx_graph_find_areas (graph);
  ncx_graph_find_levels (graph);
}

static int64_t
mean_trips (const struct ncx_graph_loop_call *calls, int count)
{
  int64_t trips = 0;
  for (int i = 0; i < count; i++)
    trips += calls[i].count;
  return trips / count;
}

void
ncx_graph_sample (struct ncx_graph *graph,
                  const struct ncx_graph_loop_call *calls, int count)
{
  inspect (graph, calls, count,
           (uint32_t)ncx_min (mean_trips (calls, count) / SAMPLE_TRIPS + 1,
                              PILOT_FRACTION));
}

bool
ncx_graph_run_pilot (struct ncx_graph *graph,
                     const struct ncx_graph_loop_call *calls, int count)
{
  struct ncx_arena *arena = graph->arena;
  if (mean_trips (calls, count) < (int64_t)PILOT_FRACTION * PILOT_TRIPS)
    return true;
  ncx_graph_sample (graph, calls, count);
  if (ncx_graph_meets_field (graph))
    ncx_arena_fail (arena, NCX_FALLBACK_UNBOUNDED, 0, 0);
  bool is_plain = true;
  for (int i = 0; i < count; i++)
    is_plain &= graph->calls[i].kind != NCX_CALL_LEVELS;
  ncx_arena_clear (arena);
  /* Asking for that much tests the limits of the process too.  */
  ncx_arena_give (arena, ncx_arena_take_room (
                             arena, graph->reference_count * PILOT_FRACTION, 0,
                             BYTES_PER_REFERENCE));
  arena->peak = 0;
  return is_plain;
}

/* The slot of a variable of TRIP that is placed already, or 0.  Going by it
   makes that column consecutive.  A variable that is only ever read may be
   shared by all trips, so it says nothing.  */

static uint32_t
leading_slot (const struct ncx_graph_plan *plan,
              const struct ncx_graph_loop_call *call, uint32_t trip)
{
  uint32_t slot = 0;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      __builtin_prefetch (
          &plan->slots[scalar[ncx_call_prefetch_distance (call)]]);
      if (!ncx_bits_have (plan->graph.written, *scalar)
          || !plan->slots[*scalar])
        continue;
      if (ref->uses & NCX_OPERAND_WRITE)
        return plan->slots[*scalar];
      slot = slot ? slot : plan->slots[*scalar];
    }
  return slot;
}

struct keying
{
  const struct ncx_graph_plan *plan;
  const struct ncx_graph_loop_call *call;
  uint32_t *keys;
  uint32_t placed; /* Above all slots.  */
};

static void
key_by_slots (void *data, int64_t batch)
{
  const struct keying *in = data;
  for (uint32_t trip = batch * NCX_BATCH_TRIPS,
                end = ncx_call_batch_end (in->call, batch);
       trip < end; trip++)
    {
      if (!ncx_trip_is_own (in->call, trip))
        continue;
      uint32_t slot = leading_slot (in->plan, in->call, trip);
      in->keys[trip] = slot ? slot : in->placed + in->keys[trip];
    }
}

/* Order CALL's trips by the slots that their variables have already, and
   otherwise by their clusters.  */

static void
order_for_locality (struct ncx_graph_plan *plan,
                    struct ncx_layout_schedule *schedule,
                    struct ncx_graph_loop_call *call)
{
  uint32_t *keys = call->positions, placed = 0;
  if (call->kind == NCX_CALL_FREE && plan->variable_count)
    {
      for (int scale = 0; scale < NCX_SCALES; scale++)
        placed += plan->slot_counts[scale];
      if (!keys)
        NCX_TAKE (&plan->arena, keys, call->count);
      ncx_pool_for (ncx_call_batch_count (call), key_by_slots,
                    &(struct keying){ plan, call, keys, placed });
    }
  ncx_layout_schedule_order (plan, schedule, keys);
  ncx_arena_give (&plan->arena, keys);
  call->positions = NULL;
}

static void
forget_trips (struct ncx_arena *arena, struct ncx_layout_schedule *schedule,
              struct ncx_graph_loop_call *call)
{
  ncx_call_forget_trips (arena, call);
  if (!(call->graph_loop->flags & NCX_GRAPH_LOOP_NEEDS_TRIPS))
    {
      ncx_arena_give (arena, schedule->trips);
      schedule->trips = NULL;
    }
  for (uint32_t i = 0;
       call->numbers && schedule->trips && i < schedule->trip_count; i++)
    schedule->trips[i] = call->numbers[schedule->trips[i]];
  ncx_arena_give (arena, call->numbers);
  call->numbers = NULL;
}

/* Calls with the least freedom place their variables first.  */

static int
turn_of (const struct ncx_graph_loop_call *call)
{
  if (call->kind == NCX_CALL_FREE)
    return call->shape_count > 1 ? 1 : 2;
  return call->kind == NCX_CALL_LEVELS ? 0 : 3;
}

static void
build_schedules (struct ncx_graph_plan *plan)
{
  for (int turn = 0; turn < 4; turn++)
    for (int i = 0; i < plan->graph.call_count; i++)
      {
        struct ncx_graph_loop_call *call = &plan->graph.calls[i];
        struct ncx_layout_schedule *schedule = &plan->schedules[i];
        if (turn_of (call) != turn)
          continue;
        if (!ncx_settings.layout)
          order_for_locality (plan, schedule, call);
        ncx_layout_schedule_build (plan, schedule);
        forget_trips (&plan->arena, schedule, call);
      }
}

static void
drop_positions (struct ncx_graph *graph)
{
  ncx_arena_give (graph->arena, graph->positions);
  graph->positions = NULL;
}

/* Tiles need positions even if the source's order is kept.  Ranks that divide
   a whole graph must not go by addresses.  Those that have dealt out the trips
   have positions already.  */

static void
find_positions (struct ncx_graph *graph)
{
  bool has_sums = false,
       has_ranks = graph->rank_count > 1 && !graph->is_partial;
  bool reorders = has_ranks
                  || (!ncx_settings.layout
                      && (ncx_graph_is_poorly_numbered (graph)
                          || !ncx_settings.min_work));
  for (int i = 0; i < graph->call_count; i++)
    has_sums |= graph->calls[i].kind == NCX_CALL_SUMS;
  if (!graph->positions && (reorders || has_sums))
    ncx_graph_find_clusters (graph, reorders, has_ranks);
  if (has_ranks)
    ncx_graph_divide (graph);
  ncx_arena_give (graph->arena, graph->links);
  if (!has_sums)
    drop_positions (graph);
}

/* Order the trips of an inspected graph, place its variables, and allocate the
   stores.  */

static void
lay_out (struct ncx_graph_plan *plan)
{
  struct ncx_graph *graph = &plan->graph;
  plan->focus = NCX_NONE;
  find_positions (graph);
  NCX_TAKE (&plan->arena, plan->slots, graph->scalar_count);
  NCX_TAKE (&plan->arena, plan->schedules, graph->call_count);
  for (int i = 0; i < graph->call_count; i++)
    plan->schedules[i].call = &graph->calls[i];
  for (int scale = 0; scale < NCX_SCALES; scale++)
    plan->slot_counts[scale] = FIRST_SLOT;
  if (ncx_settings.layout)
    ncx_graph_plan_follow_method (plan, ncx_settings.layout);
  build_schedules (plan);
  drop_positions (graph);

  bool is_unsure = false;
  for (int i = 0; i < graph->area_count; i++)
    is_unsure |= graph->areas[i].is_unsure;
  for (int scale = 0; scale < NCX_SCALES; scale++)
    {
      size_t count = plan->slot_counts[scale];
      if (is_unsure)
        NCX_TAKE (&plan->arena, plan->originals[scale], count << scale);
      NCX_TAKE (&plan->arena, plan->stores[scale], count << scale);
      NCX_TAKE (&plan->arena, plan->stored[scale], count / 64 + 1);
    }
  NCX_TAKE (&plan->arena, plan->coherence_states, graph->area_count);
  for (int i = 0; i < graph->area_count; i++)
    plan->coherence_states[i].is_home = true;
  if (graph->border)
    ncx_graph_plan_connect (plan);
  for (int i = 0; i < graph->call_count; i++)
    {
      ncx_layout_schedule_divide (plan, &plan->schedules[i]);
      if (plan->schedules[i].tally)
        ncx_tally_order (plan, &plan->schedules[i]);
    }
}

bool
ncx_graph_plan_make (struct ncx_graph_plan *plan,
                     const struct ncx_graph_loop_call *calls, int count)
{
  struct ncx_graph *graph = &plan->graph;
  graph->arena = &plan->arena;
  graph->rank = ncx_graph_rank ();
  graph->rank_count = ncx_graph_rank_count ();
  ncx_arena_open (&plan->arena);
  bool has_own
      = graph->rank_count > 1 && ncx_graph_inspect_own (graph, calls, count);
  if (setjmp (plan->arena.escape))
    return false;
  if (!has_own)
    {
      ncx_graph_run_pilot (graph, calls, count);
      inspect (graph, calls, count, 1);
    }
  if (ncx_settings.profile || ncx_settings.plot)
    ncx_survey_source (plan);
  lay_out (plan);
  if (plan->survey)
    ncx_survey_layout (plan);
  return true;
}
