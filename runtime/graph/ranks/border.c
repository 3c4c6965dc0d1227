/* Finding the border of a divided graph: the variables that several ranks
   touch, which ranks those are, and after which level of which call each is
   written.  exchange.c makes the messages from that.  */

#include "graph/ranks/ranks.h"

static void
mark_shared (const struct ncx_graph *graph, struct ncx_graph_loop_call *call)
{
  struct ncx_border *border = graph->border;
  struct ncx_runners runners;
  int ahead = ncx_call_prefetch_distance (call);
  NCX_TAKE (graph->arena, call->own, call->count / 64 + 1);
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      bool is_own = false;
      ncx_runners_find (&runners, graph, call, trip);
      for (int i = 0; i < runners.count; i++)
        is_own |= runners.ranks[i] == graph->rank;
      call->own[trip / 64] |= (uint64_t)is_own << trip % 64;
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        {
          uint16_t *home = &graph->homes[*scalar];
          bool is_gathered = ncx_reference_is_gathered (call, ref);
          __builtin_prefetch (&graph->homes[scalar[ahead]]);
          if (*home == NCX_HOMELESS)
            *home = (uint16_t)(runners.ranks[0] + 1);
          if ((runners.count > 1 || *home != runners.ranks[0] + 1) && *home
              && !is_gathered)
            ncx_bits_add (border->shared, *scalar);
          if (ref->uses & NCX_OPERAND_WRITE)
            border->stored[*scalar / 64]
                |= (uint64_t)(is_gathered ? *home == graph->rank + 1 : is_own)
                   << *scalar % 64;
        }
    }
}

static size_t
number_shared (const struct ncx_graph *graph, struct ncx_border *border)
{
  uint32_t count = 0;
  NCX_TAKE (graph->arena, border->before, graph->scalar_count / 64);
  for (uint32_t word = 0; word < graph->scalar_count / 64; word++)
    {
      border->before[word] = count;
      count += __builtin_popcountll (border->shared[word]);
    }
  border->set_words = (graph->rank_count + 63) / 64;
  NCX_TAKE (graph->arena, border->sharers, count * border->set_words);
  return count;
}

struct listing
{
  const struct ncx_graph *graph;
  uint32_t count;
  /* By shared scalar: one more than the index of its last write.  */
  uint32_t *latest;
};

/* The terms of a sum make one write.  FIRST is the call's first.  */

static void
add_write (struct listing *list, struct ncx_border_write write, uint32_t first)
{
  struct ncx_border *border = list->graph->border;
  uint32_t *latest = &list->latest[ncx_border_index (border, write.scalar)];
  if (*latest > first && border->writes[*latest - 1].level == write.level)
    return;
  NCX_RESERVE (list->graph->arena, border->writes, list->count + 1);
  border->writes[list->count++] = write;
  *latest = list->count;
}

static void
list_writes (struct listing *list, const struct ncx_graph_loop_call *call)
{
  const struct ncx_border *border = list->graph->border;
  uint32_t first = list->count;
  struct ncx_runners runners;
  for (uint32_t trip = 0; trip < call->count; trip++)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      {
        if (!ncx_bits_have (border->shared, *scalar))
          continue;
        runners.count = 1;
        runners.ranks[0] = list->graph->homes[*scalar] - 1;
        if (!ncx_reference_is_gathered (call, ref))
          ncx_runners_find (&runners, list->graph, call, trip);
        for (int i = 0; i < runners.count; i++)
          ncx_bits_add (ncx_border_sharers (border, *scalar),
                        runners.ranks[i]);
        uint32_t level
            = call->kind == NCX_CALL_LEVELS ? call->levels[trip] : UINT32_MAX;
        if (ref->uses & NCX_OPERAND_WRITE)
          add_write (
              list,
              (struct ncx_border_write){ *scalar, level, runners.ranks[0] },
              first);
      }
}

static void
count_cut (struct ncx_graph *graph)
{
  const struct ncx_border *border = graph->border;
  for (uint32_t at = 0, k = 0; k < (uint32_t)graph->call_count; k++)
    for (; at < border->ends[k]; at++)
      {
        if (graph->is_partial && border->writes[at].rank != graph->rank)
          continue;
        const uint64_t *set
            = ncx_border_sharers (border, border->writes[at].scalar);
        for (size_t word = 0; word < border->set_words; word++)
          graph->calls[k].cut += __builtin_popcountll (set[word]);
        graph->calls[k].cut--;
      }
}

void
ncx_graph_find_border (struct ncx_graph *graph)
{
  struct ncx_border *border = NCX_TAKE (graph->arena, graph->border, 1);
  struct listing list = { .graph = graph };
  NCX_TAKE (graph->arena, border->stored, graph->scalar_count / 64);
  NCX_TAKE (graph->arena, border->shared, graph->scalar_count / 64);
  for (int k = 0; k < graph->call_count; k++)
    mark_shared (graph, &graph->calls[k]);
  NCX_TAKE (graph->arena, list.latest, number_shared (graph, border));
  NCX_TAKE (graph->arena, border->ends, graph->call_count);
  for (int k = 0; k < graph->call_count; k++)
    {
      list_writes (&list, &graph->calls[k]);
      border->ends[k] = list.count;
    }
  ncx_arena_give (graph->arena, list.latest);
  count_cut (graph);
}
