/* Preparing for a graph loop's results.  Most outputs are merged as soon as
   their block has run.  Those of a floating sum without a clause go to a log,
   block after block, and a list made here finds them there in the order of the
   source.  An extremum that a NaN may restart has its outputs logged too.  */

#include "graph/layout/results.h"

#include "graph/layout/target.h"
#include "threads/pool.h"

enum
{
  SPACING = 2 /* Unused contributions that keep workers off each other's line.
               */
};

/* In place of a trip: the log has no term of the sum here.  */
#define NO_TRIP UINT32_MAX

static bool
is_ordered (const struct ncx_result_rule *rule)
{
  return rule->merge == NCX_MERGE_SUM && rule->take != NCX_SUM_ANY_ORDER;
}

static bool
needs_log (const struct ncx_result_rule *rules, int result)
{
  const struct ncx_result_rule *rule = &rules[result];
  if (rule->merge == NCX_MERGE_FOLLOW)
    rule = &rules[rule->leader];
  return is_ordered (rule)
         || (rule->merge == NCX_MERGE_BEST_REAL && rule->take & NCX_UNORDERED);
}

int64_t
ncx_tally_count_ordered (const struct ncx_graph_loop_call *call)
{
  int64_t count = 0;
  for (int k = 0; k < call->graph_loop->result_count; k++)
    count += is_ordered (&ncx_graph_loop_rules (call->graph_loop)[k]);
  return count * call->total;
}

/* A trip counts in the tile of its first sum.  */

static void
find_repeats (struct ncx_arena *arena, struct ncx_layout_schedule *schedule)
{
  bool *is_repeat
      = NCX_TAKE (arena, schedule->tally->is_repeat, schedule->trip_count);
  for (const struct ncx_trip_block *block = schedule->blocks;
       block != schedule->blocks + schedule->block_count; block++)
    {
      const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
      int k = 0;
      while (k < shape->width && !(shape->refs[k].uses & NCX_OPERAND_SUM))
        k++;
      for (uint32_t i = 0; k < shape->width && i < block->count; i++)
        is_repeat[block->first + i]
            = ncx_block_table (schedule, block, k)[i] == NCX_NO_SCALAR;
    }
}

/* Without a layout, a loop whose trips conflict adds its terms in order
   whatever its clause says.  The bits must not depend on having one.  */

void
ncx_tally_plan (struct ncx_graph_plan *plan,
                struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  const struct ncx_operand *operands = ncx_graph_loop_operands (graph_loop);
  const struct ncx_result_rule *rules = ncx_graph_loop_rules (graph_loop);
  struct ncx_tally *tally = NCX_TAKE (&plan->arena, schedule->tally, 1);
  for (int k = 0; k < graph_loop->result_count; k++)
    if (is_ordered (&rules[k]))
      tally->has_ordered_sum = true;
    else if (rules[k].merge == NCX_MERGE_SUM
             && schedule->call->kind != NCX_CALL_FREE)
      ncx_arena_fail (&plan->arena, NCX_FALLBACK_OVERLAP, graph_loop->line,
                      graph_loop->line);
  tally->worker_count = ncx_pool_size ();
  tally->stride = graph_loop->result_count + SPACING;
  NCX_TAKE (&plan->arena, tally->contributions,
            tally->worker_count * tally->stride);
  NCX_TAKE (&plan->arena, tally->is_logged, graph_loop->operand_count);
  for (int i = 0; i < graph_loop->operand_count; i++)
    tally->is_logged[i] = operands[i].uses & NCX_OPERAND_OUTPUT
                          && needs_log (rules, operands[i].result);
  if (schedule->tiling.count)
    find_repeats (&plan->arena, schedule);
}

/* Give each block its place in the log, and return the length of that.  */

static size_t
measure_log (struct ncx_layout_schedule *schedule)
{
  size_t length = 0;
  for (struct ncx_trip_block *block = schedule->blocks;
       block != schedule->blocks + schedule->block_count; block++)
    {
      const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
      block->log = length;
      for (int k = 0; k < shape->width; k++)
        if (schedule->tally->is_logged[shape->refs[k].operand])
          length += block->count;
    }
  return length;
}

/* Store in TRIPS, by position in this rank's log, whose term of RESULT is
   there.  */

static void
list_trips (const struct ncx_layout_schedule *schedule, int result,
            uint32_t *trips)
{
  const struct ncx_tally *tally = schedule->tally;
  const struct ncx_operand *operands
      = ncx_graph_loop_operands (schedule->call->graph_loop);
  for (const struct ncx_trip_block *block = schedule->blocks;
       block != schedule->blocks + schedule->block_count; block++)
    {
      const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
      for (const struct ncx_reference *ref = shape->refs;
           ref != shape->refs + shape->width; ref++)
        for (uint32_t i = block->first;
             tally->is_logged[ref->operand] && i < block->first + block->count;
             i++)
          *trips++ = operands[ref->operand].result != result
                             || (tally->is_repeat && tally->is_repeat[i])
                         ? NO_TRIP
                         : schedule->trips[i];
    }
}

/* The terms of one trip are in order in the log, and the sort keeps them so.
   TRIPS are by position, and are lost.  */

static struct ncx_term_list
sort_terms (struct ncx_arena *arena, uint32_t *trips, size_t length)
{
  struct ncx_term_list terms = { 0 };
  NCX_TAKE (arena, terms.positions, length);
  for (size_t at = 0; at < length; at++)
    if (trips[at] != NO_TRIP)
      {
        trips[terms.count] = trips[at];
        terms.positions[terms.count++] = (uint32_t)at;
      }
  ncx_items_sort (arena, terms.positions, trips, terms.count);
  return terms;
}

/* Find where each rank's log of LENGTH begins; one more entry has their end.
 */

static size_t *
find_starts (struct ncx_graph_plan *plan, size_t length, int ranks)
{
  size_t *starts;
  NCX_TAKE (&plan->arena, starts, ranks + 1);
  starts[1] = length;
  if (ranks > 1)
    {
      ncx_graph_meet (&plan->graph);
      ncx_graph_line_up (length, starts);
    }
  if (starts[ranks] >= NO_TRIP)
    ncx_arena_fail (&plan->arena, NCX_FALLBACK_MEMORY, 0, 0);
  return starts;
}

void
ncx_tally_order (struct ncx_graph_plan *plan,
                 struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  struct ncx_tally *tally = schedule->tally;
  int ranks = plan->graph.border && tally->has_ordered_sum
                  ? ncx_graph_rank_count ()
                  : 1;
  tally->starts = find_starts (plan, measure_log (schedule), ranks);
  size_t own = tally->starts[ranks > 1 ? plan->graph.rank : 0];
  size_t length = tally->starts[ranks];
  tally->log = NCX_TAKE (&plan->arena, tally->logs, length) + own;
  NCX_TAKE (&plan->arena, tally->terms, graph_loop->result_count);
  for (int k = 0; k < graph_loop->result_count; k++)
    {
      uint32_t *trips;
      if (!is_ordered (&ncx_graph_loop_rules (graph_loop)[k]))
        continue;
      list_trips (schedule, k, NCX_TAKE (&plan->arena, trips, length) + own);
      if (ranks > 1)
        {
          ncx_graph_meet (&plan->graph);
          ncx_graph_share (trips, tally->starts, sizeof *trips);
        }
      tally->terms[k] = sort_terms (&plan->arena, trips, length);
      ncx_arena_give (&plan->arena, trips);
    }
}
