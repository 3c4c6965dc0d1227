/* Which variables several ranks touch, and when those are written.  */

#include "graph/ranks/ranks.h"
#include "mpi/world/world.h"

enum
{
  /* The home of a written cell that is in no cluster, until it is touched.  */
  HOMELESS = UINT16_MAX
};

/* The ranks that run one trip.  */
struct crew
{
  int count;
  int ranks[NCX_MAX_WIDTH];
};

static inline void
enlist (struct crew *crew, int rank)
{
  for (int i = 0; i < crew->count; i++)
    if (crew->ranks[i] == rank)
      return;
  crew->ranks[crew->count++] = rank;
}

static inline bool
is_gathered (const struct ncx_member_call *call, const struct ncx_part *part)
{
  return call->kind == NCX_CALL_SUMS && part->uses & NCX_OPERAND_SUM;
}

static inline void
find_crew (const struct ncx_graph *graph, const struct ncx_member_call *call,
           uint32_t trip, struct crew *crew)
{
  crew->count = 0;
  if (call->kind != NCX_CALL_SUMS)
    return enlist (crew, graph->owners[call->positions[trip]]);
  NCX_FOR_EACH_VARIABLE (part, cell, call, trip)
    if (is_gathered (call, part))
      enlist (crew, graph->border->homes[*cell] - 1);
  if (!crew->count)
    enlist (crew, (int)((uint64_t)trip * ncx_world.size / call->count));
}

static void
find_homes (const struct ncx_graph *graph, struct ncx_border *border)
{
  NCX_TAKE (graph->shop, border->homes, graph->cell_count);
  for (uint32_t word = 0; word < graph->cell_count / 64; word++)
    for (uint64_t bits = graph->written[word]; bits; bits &= bits - 1)
      {
        uint32_t cell = word * 64 + __builtin_ctzll (bits);
        uint32_t position = graph->positions[cell];
        border->homes[cell]
            = position ? graph->owners[position] + 1 : HOMELESS;
      }
}

static void
mark_shared (const struct ncx_graph *graph, struct ncx_member_call *call)
{
  struct ncx_border *border = graph->border;
  struct crew crew;
  int ahead = ncx_call_look_ahead (call);
  NCX_TAKE (graph->shop, call->own, call->count / 64 + 1);
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      find_crew (graph, call, trip, &crew);
      for (int i = 0; i < crew.count; i++)
        if (crew.ranks[i] == ncx_world.rank)
          ncx_bits_add (call->own, trip);
      NCX_FOR_EACH_VARIABLE (part, cell, call, trip)
        {
          uint16_t *home = &border->homes[*cell];
          __builtin_prefetch (&border->homes[cell[ahead]]);
          if (*home == HOMELESS)
            *home = (uint16_t)(crew.ranks[0] + 1);
          if ((crew.count > 1 || *home != crew.ranks[0] + 1) && *home
              && !is_gathered (call, part))
            ncx_bits_add (border->shared, *cell);
        }
    }
}

static size_t
number_shared (const struct ncx_graph *graph, struct ncx_border *border)
{
  uint32_t count = 0;
  NCX_TAKE (graph->shop, border->before, graph->cell_count / 64);
  for (uint32_t word = 0; word < graph->cell_count / 64; word++)
    {
      border->before[word] = count;
      count += __builtin_popcountll (border->shared[word]);
    }
  border->set_words = (ncx_world.size + 63) / 64;
  NCX_TAKE (graph->shop, border->sharers, count * border->set_words);
  return count;
}

struct listing
{
  const struct ncx_graph *graph;
  uint32_t count;
  /* By shared cell: one more than the index of its last write.  */
  uint32_t *latest;
};

/* The terms of a sum make one write.  FIRST is the call's first.  */

static void
add_write (struct listing *list, struct ncx_border_write write, uint32_t first)
{
  struct ncx_border *border = list->graph->border;
  uint32_t *latest = &list->latest[ncx_border_index (border, write.cell)];
  if (*latest > first && border->writes[*latest - 1].level == write.level)
    return;
  NCX_RESERVE (list->graph->shop, border->writes, list->count + 1);
  border->writes[list->count++] = write;
  *latest = list->count;
}

static void
list_writes (struct listing *list, const struct ncx_member_call *call)
{
  const struct ncx_border *border = list->graph->border;
  uint32_t first = list->count;
  struct crew crew;
  for (uint32_t trip = 0; trip < call->count; trip++)
    NCX_FOR_EACH_VARIABLE (part, cell, call, trip)
      {
        if (!ncx_bits_have (border->shared, *cell))
          continue;
        crew.count = 1;
        crew.ranks[0] = border->homes[*cell] - 1;
        if (!is_gathered (call, part))
          find_crew (list->graph, call, trip, &crew);
        for (int i = 0; i < crew.count; i++)
          ncx_bits_add (ncx_border_sharers (border, *cell), crew.ranks[i]);
        uint32_t level
            = call->kind == NCX_CALL_LEVELS ? call->levels[trip] : UINT32_MAX;
        if (part->uses & NCX_OPERAND_WRITE)
          add_write (list,
                     (struct ncx_border_write){ *cell, level, crew.ranks[0] },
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
            = ncx_border_sharers (border, border->writes[at].cell);
        for (size_t word = 0; word < border->set_words; word++)
          graph->calls[k].cut += __builtin_popcountll (set[word]);
        graph->calls[k].cut--;
      }
}

void
ncx_graph_find_border (struct ncx_graph *graph)
{
  struct ncx_border *border = NCX_TAKE (graph->shop, graph->border, 1);
  struct listing list = { .graph = graph };
  find_homes (graph, border);
  NCX_TAKE (graph->shop, border->shared, graph->cell_count / 64);
  for (int k = 0; k < graph->call_count; k++)
    mark_shared (graph, &graph->calls[k]);
  NCX_TAKE (graph->shop, list.latest, number_shared (graph, border));
  NCX_TAKE (graph->shop, border->ends, graph->call_count);
  for (int k = 0; k < graph->call_count; k++)
    {
      list_writes (&list, &graph->calls[k]);
      border->ends[k] = list.count;
    }
  ncx_workshop_give (graph->shop, list.latest);
  count_cut (graph);
}
