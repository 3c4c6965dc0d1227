/* Letting each rank inspect and lay out only its own trips, so that its set-up
   follows its share.  That serves a step without levels.

   1. Each rank records an equal span of every loop.  The ranks join the hulls
      of the operands, so that all have the same areas, and the calls' kinds.
   2. If neighbours have near numbers, as in most meshes, each keeps its span.
      Otherwise they deal the trips out anew (dealing.c).
   3. They learn which other trips they run, because of a sum, or conflict
      with (neighbours.c).
   4. Each records those too.  It then has all that concerns its own variables,
      and finds its border as it would in the whole graph.

   If keeping the spans fails or makes a large cut, they start again and deal.
   If a rank cannot go on otherwise, all go back to inspecting the whole graph
   and cutting it by its clusters.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "graph/ranks/ranks.h"
#include "mpi/array.h"
#include "mpi/world/collective.h"

enum
{
  /* A cut is worth improving if it costs more than this share of the work.  */
  GOOD_CUT = 4
};

/* A fixed operand is the same place in every trip, so each rank knows it.  */

static bool
is_fixed (const struct ncx_graph_loop_call *call, int operand)
{
  return ncx_graph_loop_operands (call->graph_loop)[operand].uses
         & NCX_OPERAND_FIXED;
}

/* Copy the hulls of GRAPH.  Stacks lie elsewhere on each rank.  */

static void
list_hulls (struct ncx_own_trips *own, const struct ncx_graph *graph)
{
  struct ncx_extent *hull = own->hulls
      = ncx_allocate (own->hull_count, sizeof *hull);
  for (int k = 0; k < graph->call_count; k++)
    for (int i = 0; i < graph->calls[k].graph_loop->operand_count; i++, hull++)
      {
        *hull = graph->calls[k].spans[i].hull;
        if (!is_fixed (&graph->calls[k], i)
            && ncx_address_is_on_stack (hull->low))
          ncx_arena_fail (graph->arena, NCX_FALLBACK_UNBOUNDED, 0, 0);
      }
}

void
ncx_own_trips_record (struct ncx_own_trips *own, struct ncx_graph *graph,
                      const struct ncx_graph_loop_call *calls, int count)
{
  own->calls = ncx_allocate (count, sizeof *own->calls);
  for (; own->call_count < count; own->call_count++)
    {
      struct ncx_graph_loop_call *call = &own->calls[own->call_count];
      *call = calls[own->call_count];
      size_t first
          = ncx_span_start (call->total, graph->rank_count, graph->rank);
      call->count
          = ncx_span_start (call->total, graph->rank_count, graph->rank + 1)
            - first;
      call->numbers = ncx_allocate (call->count + 1, sizeof *call->numbers);
      for (uint32_t trip = 0; trip < call->count; trip++)
        call->numbers[trip] = first + trip;
      own->hull_count += call->graph_loop->operand_count;
    }
  if (!ncx_graph_run_pilot (graph, own->calls, count))
    ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, 0, 0);
  ncx_graph_begin (graph, own->calls, count);
  graph->keeps_scratch = true;
  ncx_graph_record (graph);
  list_hulls (own, graph);
}

void
ncx_own_trips_analyse (const struct ncx_own_trips *own,
                       struct ncx_graph *graph)
{
  const struct ncx_extent *hull = own->hulls;
  for (int k = 0; k < graph->call_count; k++)
    for (int i = 0; i < graph->calls[k].graph_loop->operand_count; i++, hull++)
      if (!is_fixed (&graph->calls[k], i))
        graph->calls[k].spans[i].hull = *hull;
  graph->is_partial = true;
  ncx_graph_find_areas (graph);
  if (own->elements.positions)
    ncx_elements_place_trips (&own->elements, graph);
  ncx_graph_find_levels (graph);
  for (int k = 0; k < graph->call_count; k++)
    if (graph->calls[k].kind == NCX_CALL_LEVELS)
      ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, 0, 0);
}

static int
compare_trips (const void *left, const void *right)
{
  const struct ncx_notice *a = left, *b = right;
  return a->call != b->call ? a->call - b->call
                            : (a->trip > b->trip) - (a->trip < b->trip);
}

/* Merge into the trips of CALL those of the sorted replies from FIRST up to
   END.  */

static void
add_trips (struct ncx_arena *arena, struct ncx_graph_loop_call *call,
           const struct ncx_notice *first, const struct ncx_notice *end)
{
  const uint32_t *span = call->numbers, *span_end = span + call->count;
  NCX_TAKE (arena, call->numbers, call->count + (end - first));
  for (call->count = 0; first != end || span != span_end;)
    {
      uint32_t trip = first == end || (span != span_end && *span < first->trip)
                          ? *span++
                          : first++->trip;
      if (!call->count || call->numbers[call->count - 1] != trip)
        call->numbers[call->count++] = trip;
    }
}

static void
home_by_elements (const struct ncx_elements *elements, struct ncx_graph *graph)
{
  size_t count = elements->count + (size_t)1;
  memcpy (NCX_TAKE (graph->arena, graph->owners, count), elements->owners,
          count * sizeof *graph->owners);
  ncx_elements_place_scalars (elements, graph);
  ncx_graph_find_homes (graph);
}

/* A call that now proves to have sums would have had other runners.  */

void
ncx_own_trips_widen (struct ncx_own_trips *own, struct ncx_graph *graph)
{
  const struct ncx_notice *first = own->replies.all, *end = first;
  for (int k = 0; k < own->call_count; k++)
    own->calls[k].kind = graph->calls[k].kind;
  ncx_arena_clear (graph->arena);
  ncx_graph_begin (graph, own->calls, own->call_count);
  if (own->replies.count)
    qsort (own->replies.all, own->replies.count, sizeof *first, compare_trips);
  for (int k = 0; k < graph->call_count; k++, first = end)
    {
      while (end - own->replies.all < own->replies.count && end->call == k)
        end++;
      add_trips (graph->arena, &graph->calls[k], first, end);
    }
  ncx_graph_record (graph);
  ncx_own_trips_analyse (own, graph);
  for (int k = 0; k < own->call_count; k++)
    if (graph->calls[k].kind != own->calls[k].kind)
      ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, 0, 0);
  if (own->is_dealt)
    home_by_elements (&own->elements, graph);
  else
    ncx_graph_home_by_address (graph);
  ncx_graph_find_border (graph);
}

void
ncx_own_trips_release (struct ncx_own_trips *own)
{
  for (int k = 0; k < own->call_count; k++)
    free (own->calls[k].numbers);
  free (own->calls);
  free (own->hulls);
  free (own->notices.all);
  free (own->replies.all);
  free (own->elements.arrays);
  free (own->elements.positions);
  free (own->elements.owners);
  free (own->outbox);
}

static void
join_hulls (const void *own, void *into, const void *later)
{
  struct ncx_extent *hulls = into;
  for (size_t i = 0; i < ((const struct ncx_own_trips *)own)->hull_count; i++)
    hulls[i]
        = ncx_extent_join (hulls[i], ((const struct ncx_extent *)later)[i]);
}

static void
add_by_call (const void *graph, void *into, const void *later)
{
  for (int k = 0; k < ((const struct ncx_graph *)graph)->call_count; k++)
    ((int64_t *)into)[k] += ((const int64_t *)later)[k];
}

/* Replace a number for each call of GRAPH by its sum over the ranks.  */

static void
add_up (const struct ncx_graph *graph, int64_t *numbers)
{
  ncx_graph_meet (graph);
  ncx_collective_reduce (numbers, graph->call_count * sizeof *numbers,
                         add_by_call, graph);
}

/* A call has sums if it has them in any rank's span.  */

static void
join_kinds (struct ncx_graph *graph)
{
  int64_t with_sums[graph->call_count];
  for (int k = 0; k < graph->call_count; k++)
    with_sums[k] = graph->calls[k].kind == NCX_CALL_SUMS;
  add_up (graph, with_sums);
  for (int k = 0; k < graph->call_count; k++)
    graph->calls[k].kind = with_sums[k] ? NCX_CALL_SUMS : NCX_CALL_FREE;
}

static void
join_cuts (struct ncx_graph *graph)
{
  int64_t cuts[graph->call_count];
  for (int k = 0; k < graph->call_count; k++)
    cuts[k] = graph->calls[k].cut;
  add_up (graph, cuts);
  for (int k = 0; k < graph->call_count; k++)
    graph->calls[k].cut = cuts[k];
}

static void
route (const struct ncx_graph *graph, struct ncx_notices *notices)
{
  ncx_graph_meet (graph);
  notices->all = ncx_collective_route (notices->all, &notices->count,
                                       sizeof *notices->all);
  notices->room = notices->count;
}

/* Ranks speak of scalars by address, so the loops must have the same ones.  */

static bool
have_same_keys (const struct ncx_graph_loop_call *calls, int count)
{
  uint64_t digest = ncx_storage_hooks.supplied.high;
  for (int k = 0; k < count; k++)
    for (int i = 0; i < calls[k].graph_loop->key_count; i++)
      if (!ncx_address_is_on_stack ((uintptr_t)calls[k].keys[i]))
        digest = ncx_scramble (digest + (uint64_t)calls[k].keys[i]);
  return ncx_graph_agree (calls->graph_loop, digest);
}

/* In a whole graph they need agree only on the variables.  */

static bool
have_same_unsure_areas (const struct ncx_graph *graph)
{
  uint64_t digest = 0;
  for (int i = 0; i < graph->area_count; i++)
    if (graph->areas[i].is_unsure)
      digest += ncx_graph_digest_home (graph, graph->areas[i].extent);
  return ncx_graph_agree (graph->calls->graph_loop, digest);
}

/* Decide whether the ranks keep their spans, and list the notices.  */

static void
find_runners (struct ncx_own_trips *own, struct ncx_graph *graph)
{
  ncx_graph_meet (graph);
  own->keeps_span = ncx_collective_all (
      !own->is_dealt && !ncx_graph_is_poorly_numbered (graph));
  own->is_dealt = !own->keeps_span;
  if (own->is_dealt)
    return ncx_own_trips_deal (own, graph);
  ncx_graph_home_by_address (graph);
  ncx_graph_give_notice (graph, &own->notices);
}

static bool
take_steps (struct ncx_own_trips *own, struct ncx_graph *graph,
            const struct ncx_graph_loop_call *calls, int count)
{
  if (setjmp (graph->arena->escape))
    {
      if (!graph->arena->is_failure_known)
        ncx_graph_agree (calls->graph_loop, 0);
      return false;
    }
  ncx_own_trips_record (own, graph, calls, count);
  ncx_graph_meet (graph);
  ncx_collective_reduce (own->hulls, own->hull_count * sizeof *own->hulls,
                         join_hulls, own);
  ncx_own_trips_analyse (own, graph);
  if (!ncx_graph_may_divide (graph))
    ncx_arena_fail (graph->arena, NCX_FALLBACK_UNBOUNDED, 0, 0);
  join_kinds (graph);
  find_runners (own, graph);
  route (graph, &own->notices);
  ncx_graph_reply (graph, &own->notices, &own->replies);
  route (graph, &own->replies);
  ncx_own_trips_widen (own, graph);
  join_cuts (graph);
  struct ncx_step_costs costs = ncx_graph_estimate (graph);
  return (own->is_dealt || costs.traffic <= costs.work / GOOD_CUT)
         && ncx_graph_division_pays (graph) && have_same_unsure_areas (graph);
}

/* Take the steps from OWN, and leave nothing held if they fail.  */

static bool
attempt (struct ncx_own_trips *own, struct ncx_graph *graph,
         const struct ncx_graph_loop_call *calls, int count)
{
  struct ncx_arena *arena = graph->arena;
  bool is_done = take_steps (own, graph, calls, count);
  ncx_own_trips_release (own);
  if (is_done)
    return true;
  ncx_arena_clear (arena);
  *arena = (struct ncx_arena){ .budget = arena->budget };
  return false;
}

bool
ncx_graph_inspect_own (struct ncx_graph *graph,
                       const struct ncx_graph_loop_call *calls, int count)
{
  struct ncx_own_trips first = { 0 }, second = { .is_dealt = true };
  return have_same_keys (calls, count)
         && (attempt (&first, graph, calls, count)
             || (first.keeps_span && ncx_graph_rank_count () > 1
                 && attempt (&second, graph, calls, count)));
}
