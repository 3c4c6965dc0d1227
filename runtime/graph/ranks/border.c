/* Finding the border of a divided graph: the variables that several ranks
   touch, which ranks those are, and after which level of which call each is
   written.  exchange.c makes the messages from that.  */

#include "graph/ranks/ranks.h"
#include "mpi/world/world.h"

enum
{
  /* The home of a written scalar that is in no cluster, until it is
     touched.  */
  HOMELESS = UINT16_MAX
};

/* The ranks that run one trip.  */
struct rank_set
{
  int count;
  int ranks[NCX_MAX_WIDTH];
};

static inline void
add_rank (struct rank_set *runners, int rank)
{
  for (int i = 0; i < runners->count; i++)
    if (runners->ranks[i] == rank)
      return;
  runners->ranks[runners->count++] = rank;
}

static inline bool
is_gathered (const struct ncx_graph_loop_call *call,
             const struct ncx_reference *ref)
{
  return call->kind == NCX_CALL_SUMS && ref->uses & NCX_OPERAND_SUM;
}

static inline void
find_runners (const struct ncx_graph *graph,
              const struct ncx_graph_loop_call *call, uint32_t trip,
              struct rank_set *runners)
{
  runners->count = 0;
  if (call->kind != NCX_CALL_SUMS)
    return add_rank (runners, graph->owners[call->positions[trip]]);
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    if (is_gathered (call, ref))
      add_rank (runners, graph->border->homes[*scalar] - 1);
  if (!runners->count)
    add_rank (runners, (int)((uint64_t)trip * ncx_world.size / call->count));
}

static void
find_homes (const struct ncx_graph *graph, struct ncx_border *border)
{
  NCX_TAKE (graph->arena, border->homes, graph->scalar_count);
  for (uint32_t word = 0; word < graph->scalar_count / 64; word++)
    for (uint64_t bits = graph->written[word]; bits; bits &= bits - 1)
      {
        uint32_t scalar = word * 64 + __builtin_ctzll (bits);
        uint32_t position = graph->positions[scalar];
        border->homes[scalar]
            = position ? graph->owners[position] + 1 : HOMELESS;
      }
}

static void
mark_shared (const struct ncx_graph *graph, struct ncx_graph_loop_call *call)
{
  struct ncx_border *border = graph->border;
  struct rank_set runners;
  int ahead = ncx_call_prefetch_distance (call);
  NCX_TAKE (graph->arena, call->own, call->count / 64 + 1);
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      find_runners (graph, call, trip, &runners);
      for (int i = 0; i < runners.count; i++)
        if (runners.ranks[i] == ncx_world.rank)
          ncx_bits_add (call->own, trip);
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        {
          uint16_t *home = &border->homes[*scalar];
          __builtin_prefetch (&border->homes[scalar[ahead]]);
          if (*home == HOMELESS)
            *home = (uint16_t)(runners.ranks[0] + 1);
          if ((runners.count > 1 || *home != runners.ranks[0] + 1) && *home
              && !is_gathered (call, ref))
            ncx_bits_add (border->shared, *scalar);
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
  border->set_words = (ncx_world.size + 63) / 64;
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
  struct rank_set runners;
  for (uint32_t trip = 0; trip < call->count; trip++)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      {
        if (!ncx_bits_have (border->shared, *scalar))
          continue;
        runners.count = 1;
        runners.ranks[0] = border->homes[*scalar] - 1;
        if (!is_gathered (call, ref))
          find_runners (list->graph, call, trip, &runners);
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
  find_homes (graph, border);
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
