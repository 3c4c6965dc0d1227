/* Dividing a graph among ranks.  Each cluster is weighed by its work and given
   a rank (cut.c).  If that is not allowed or does not pay, every rank runs the
   whole graph.  */

#include "core/environment.h"
#include "graph/layout/results.h"
#include "graph/ranks/cut.h"
#include "graph/ranks/ranks.h"
#include "mpi/array.h"

enum
{
  /* In operations.  */
  PAUSE_COST = 2000,
  VALUE_COST = 32,
  TERM_COST = 8, /* Every rank gets all the terms of an ordered sum.  */
  /* Of a call's sums, one trip in so many is weighed.  */
  SUM_SAMPLE = 8
};

/* Within one object, the order of addresses is the same on every rank.  The
   stack may be reused unseen, so nothing is gathered into it.  */

static bool
is_one_object (const struct ncx_graph_area *area)
{
  struct ncx_extent block, extent = area->extent;
  if (ncx_storage_find (extent.low, &block))
    return extent.high <= block.high;
  if (ncx_address_is_on_stack (extent.low))
    return !area->is_written;
  return ncx_address_is_static (extent.low)
         && ncx_address_is_static (extent.high - 1);
}

/* Is AREA a small array, such as scratch, that only one call surely writes?
   It is there whenever that has run, and has the same shape on all ranks.  */

static bool
is_small_and_sure (const struct ncx_graph *graph, int area)
{
  struct ncx_extent extent = graph->areas[area].extent;
  int writers = 0;
  for (int k = 0; k < graph->call_count; k++)
    {
      const struct ncx_graph_loop_call *call = &graph->calls[k];
      bool writes = false;
      for (int i = 0; i < call->graph_loop->operand_count; i++)
        writes |= ncx_call_writes_in (call, i, area);
      writers += writes;
    }
  return writers == 1 && !graph->areas[area].is_unsure
         && extent.high - extent.low < NCX_SMALL_BLOCK
         && (ncx_address_is_on_stack (extent.low)
             || ncx_storage_is_supplied ((const void *)extent.low));
}

/* Small blocks are not recorded, but a constant area holds no variable
   wherever it is, as long as it meets no written one.  */

bool
ncx_graph_may_divide (const struct ncx_graph *graph)
{
  for (int i = 0; i < graph->call_count; i++)
    if (graph->calls[i].graph_loop->flags & NCX_GRAPH_LOOP_ADDRESSES)
      return false;
  for (int i = 0; i < graph->area_count; i++)
    if (graph->areas[i].is_written && !is_one_object (&graph->areas[i])
        && !is_small_and_sure (graph, i))
      return false;
  return graph->rank_count < UINT16_MAX - 1
         && graph->cluster_count < INT32_MAX;
}

static void
weigh_sums (const struct ncx_graph *graph,
            const struct ncx_graph_loop_call *call, int64_t *weights)
{
  for (uint32_t trip = 0; trip < call->count; trip += SUM_SAMPLE)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      if (ref->uses & NCX_OPERAND_SUM)
        weights[graph->positions[*scalar]]
            += (int64_t)call->graph_loop->cost * SUM_SAMPLE
               / ncx_trip_shape (call, trip)->sum_count;
}

static int64_t *
weigh_clusters (const struct ncx_graph *graph)
{
  int64_t *weights;
  NCX_TAKE (graph->arena, weights, graph->cluster_count + (size_t)1);
  for (uint32_t position = 0; position <= graph->cluster_count; position++)
    weights[position] = !graph->is_partial || graph->rank == 0;
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    if (call->kind == NCX_CALL_SUMS)
      weigh_sums (graph, call, weights);
    else
      for (uint32_t trip = 0; trip < call->count; trip++)
        weights[call->positions[trip]] += call->graph_loop->cost;
  return weights;
}

void
ncx_graph_find_homes (struct ncx_graph *graph)
{
  NCX_TAKE (graph->arena, graph->homes, graph->scalar_count);
  for (uint32_t word = 0; word < graph->scalar_count / 64; word++)
    for (uint64_t bits = graph->written[word]; bits; bits &= bits - 1)
      {
        uint32_t scalar = word * 64 + __builtin_ctzll (bits);
        uint32_t position = graph->positions[scalar];
        graph->homes[scalar]
            = position ? graph->owners[position] + 1 : NCX_HOMELESS;
      }
}

static void
add_weights (const void *graph, void *into, const void *later)
{
  uint32_t last = ((const struct ncx_graph *)graph)->cluster_count;
  for (uint32_t position = 0; position <= last; position++)
    ((int64_t *)into)[position] += ((const int64_t *)later)[position];
}

void
ncx_graph_find_owners (struct ncx_graph *graph)
{
  struct ncx_cut_graph cut = { .vertex_count = graph->cluster_count + 1,
                               .weights = weigh_clusters (graph),
                               .links = graph->links,
                               .link_count = graph->link_count };
  if (graph->is_partial)
    {
      ncx_graph_meet (graph);
      ncx_graph_reduce (cut.weights, cut.vertex_count * sizeof *cut.weights,
                        add_weights, graph);
    }
  ncx_cut_graph_divide (graph->arena, &cut, graph->rank_count, graph->owners);
  ncx_arena_give (graph->arena, cut.weights);
}

struct ncx_step_costs
ncx_graph_estimate (const struct ncx_graph *graph)
{
  struct ncx_step_costs costs = { 0 };
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    {
      int64_t levels = call->kind == NCX_CALL_LEVELS ? call->level_count : 1;
      int64_t pauses = ncx_least (levels, call->cut)
                       + (call->graph_loop->result_count > 0);
      costs.work += (int64_t)call->total * call->graph_loop->cost;
      costs.traffic += 2 * call->cut * VALUE_COST;
      costs.fixed
          += pauses * PAUSE_COST + ncx_tally_count_ordered (call) * TERM_COST;
    }
  return costs;
}

bool
ncx_graph_division_pays (const struct ncx_graph *graph)
{
  struct ncx_step_costs costs = ncx_graph_estimate (graph);
  int64_t span
      = (costs.work + costs.traffic) / graph->rank_count + costs.fixed;
  return 5 * span < 4 * costs.work || !ncx_settings.min_work;
}

static void
undo (struct ncx_graph *graph)
{
  ncx_arena_give (graph->arena, graph->owners);
  ncx_arena_give (graph->arena, graph->homes);
  graph->homes = NULL;
  graph->owners = NULL;
  graph->border = NULL;
  for (int i = 0; i < graph->call_count; i++)
    {
      graph->calls[i].own = NULL;
      graph->calls[i].cut = 0;
    }
}

void
ncx_graph_divide (struct ncx_graph *graph)
{
  if (!ncx_graph_may_divide (graph))
    return;
  NCX_TAKE (graph->arena, graph->owners, graph->cluster_count + (size_t)1);
  ncx_graph_find_owners (graph);
  ncx_graph_find_homes (graph);
  ncx_graph_find_border (graph);
  if (!ncx_graph_division_pays (graph))
    undo (graph);
}
