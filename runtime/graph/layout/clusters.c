/* Finding the locality that a poor numbering hides.  One pass gathers trips
   into small clusters, such as the equations of one cell of a tissue.  A
   breadth-first search of the much smaller graph of clusters then lines them
   up, as in the Cuthill-McKee ordering, so that neighbours get near
   positions.

   Threads make the pass side by side, each over a span of the trips.  Where
   they race for a scalar either may have it, which affects only the speed of
   the layout.  Ranks that divide a graph must agree, so they use one thread.
 */

#include "graph/layout/graph.h"
#include "threads/pool.h"

enum
{
  /* A numbering is poor if more than one reference in so many jumps.  */
  JUMPS = 16,
  /* A jump is longer than a core's own cache holds; or than this share of its
     array, since it then often lands on what another core writes.  */
  LONG_JUMP = 1 << 20,
  JUMP_SHARE = 32,
  SHORT_JUMP = 4096,
  JUMP_SAMPLES = 1024,
  CLUSTER_TRIPS = 32,
  /* A cluster with more links is near everything, which says nothing.  */
  HUB_LINKS = 2048
};

#define LOAD(place) __atomic_load_n (&(place), __ATOMIC_RELAXED)
#define STORE(place, value)                                                   \
  __atomic_store_n (&(place), value, __ATOMIC_RELAXED)

struct link_list
{
  struct ncx_cluster_link *links;
  size_t count, room;
};

/* Until they are lined up, clusters are named by the trip that began them,
   counting from 1 through all calls.  */
struct clustering
{
  struct ncx_graph *graph;
  bool wants_links, in_order;
  uint8_t *sizes; /* By cluster: the trips that brought scalars.  */

  struct ncx_graph_loop_call *call;
  uint32_t first_trip;
  bool has_tiles, sums_only;
  int spans;
  struct link_list *lists; /* By span, over all calls.  */
};

static void
add_link (struct ncx_arena *arena, struct link_list *list, uint32_t from,
          uint32_t to)
{
  if (list->count == list->room)
    {
      NCX_RESERVE (arena, list->links, list->count + 1);
      list->room = 2 * (list->count + 1);
    }
  list->links[list->count++] = (struct ncx_cluster_link){ { from, to } };
}

/* The two ends of an edge are enough to place it.  */

static bool
has_sums_at_both_ends (const struct ncx_graph_loop_call *call)
{
  for (int i = 0; i < call->shape_count; i++)
    if (call->shapes[i].sum_count < 2)
      return false;
  return true;
}

/* A trip of a tile runs where its sums are, so it places nothing else.  */

static bool
counts (const struct clustering *in, const struct ncx_reference *ref,
        uint32_t scalar)
{
  if (!in->has_tiles)
    return ncx_bits_have (in->graph->written, scalar);
  return ref->uses & NCX_OPERAND_SUM
         || (!in->sums_only && LOAD (in->graph->positions[scalar]));
}

/* The cluster of the first scalar that has one, unless that is full.  */

static uint32_t
choose_cluster (const struct clustering *in, uint32_t trip)
{
  uint32_t *positions = in->graph->positions, cluster = 0;
  bool brings_scalars = false;
  int ahead = ncx_call_prefetch_distance (in->call);
  NCX_FOR_EACH_VARIABLE (ref, scalar, in->call, trip)
    {
      if (!counts (in, ref, *scalar))
        continue;
      __builtin_prefetch (&positions[scalar[ahead]]);
      uint32_t known = LOAD (positions[*scalar]);
      cluster = cluster ? cluster : known;
      brings_scalars |= !known;
    }
  if (!brings_scalars)
    return cluster;
  if (!cluster || LOAD (in->sizes[cluster]) >= CLUSTER_TRIPS)
    cluster = in->first_trip + trip;
  STORE (in->sizes[cluster], LOAD (in->sizes[cluster]) + 1);
  return cluster;
}

static void
add_span (void *data, struct ncx_arena *arena, int worker, int64_t span)
{
  (void)worker;
  const struct clustering *in = data;
  const struct ncx_graph_loop_call *call = in->call;
  uint32_t *positions = in->graph->positions;
  uint32_t trip = ncx_span_start (call->count, in->spans, span);
  uint32_t end = ncx_span_start (call->count, in->spans, span + 1);
  struct link_list list = { .room = in->wants_links ? end - trip : 0 };
  NCX_TAKE_ROOM (arena, list.links, list.room, 0);
  for (; trip < end; trip++)
    {
      uint32_t cluster = choose_cluster (in, trip), linked = 0;
      if (call->positions)
        call->positions[trip] = cluster;
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        {
          if (!counts (in, ref, *scalar))
            continue;
          uint32_t known = LOAD (positions[*scalar]);
          if (!known)
            STORE (positions[*scalar], cluster);
          else if (in->wants_links && cluster && known != linked
                   && known != cluster)
            add_link (arena, &list, cluster, linked = known);
        }
    }
  in->lists[span] = list;
}

static void
add_call (struct clustering *in, struct ncx_graph_loop_call *call)
{
  struct ncx_graph *graph = in->graph;
  in->call = call;
  in->has_tiles = call->kind == NCX_CALL_SUMS;
  in->sums_only = !in->wants_links || has_sums_at_both_ends (call);
  in->spans = in->in_order ? 1 : ncx_spans_for (call->count);
  if (in->wants_links && !in->has_tiles)
    NCX_TAKE (graph->arena, call->positions, call->count);
  ncx_arena_share (graph->arena, in->spans, add_span, in);
  in->lists += in->spans;
  in->first_trip += call->count;
}

struct gathering
{
  const struct link_list *lists; /* Each one's ROOM is where it goes.  */
  const uint32_t *numbers;
  struct ncx_cluster_link *links;
};

static void
gather_list (void *data, int64_t index)
{
  const struct gathering *in = data;
  const struct link_list *list = &in->lists[index];
  for (size_t i = 0; i < list->count; i++)
    for (int end = 0; end < 2; end++)
      in->links[list->room + i].ends[end]
          = in->numbers[list->links[i].ends[end]];
}

/* Make COUNT LISTS the graph's links, between the clusters' NUMBERS.  */

static void
gather_links (struct ncx_graph *graph, struct link_list *lists, int64_t count,
              const uint32_t *numbers)
{
  for (int64_t i = 0; i < count; i++)
    {
      lists[i].room = graph->link_count;
      graph->link_count += lists[i].count;
    }
  NCX_TAKE (graph->arena, graph->links, graph->link_count);
  ncx_pool_for (count, gather_list,
                &(struct gathering){ lists, numbers, graph->links });
  for (int64_t i = 0; i < count; i++)
    ncx_arena_give (graph->arena, lists[i].links);
}

struct ncx_adjacency
ncx_links_sort (struct ncx_arena *arena, const struct ncx_cluster_link *links,
                size_t link_count, uint32_t vertex_count)
{
  struct ncx_adjacency all;
  const uint32_t *ends = (const uint32_t *)links;
  size_t count = 2 * link_count;
  if (count > UINT32_MAX)
    ncx_arena_fail (arena, NCX_FALLBACK_MEMORY, 0, 0);
  NCX_TAKE (arena, all.starts, vertex_count + (size_t)1);
  NCX_TAKE (arena, all.neighbours, count);
  for (size_t i = 0; i < count; i++)
    all.starts[ends[i]]++;
  for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
    all.starts[vertex + 1] += all.starts[vertex];
  for (size_t i = 0; i < count; i++)
    {
      /* What follows the links need not name a vertex.  */
      if (i + 16 < count)
        __builtin_prefetch (&all.neighbours[all.starts[ends[i + 16]]]);
      all.neighbours[--all.starts[ends[i]]] = ends[i ^ 1];
    }
  return all;
}

/* By cluster, when the search reaches it.  */

static uint32_t *
search (const struct ncx_graph *graph, struct ncx_adjacency all)
{
  uint32_t *ranks, *queue, reached = 0, root = 0;
  NCX_TAKE (graph->arena, ranks, graph->cluster_count + (size_t)1);
  NCX_TAKE (graph->arena, queue, graph->cluster_count);
  for (uint32_t done = 0; done < graph->cluster_count; done++)
    {
      while (done == reached)
        if (!ranks[++root])
          {
            queue[reached++] = root;
            ranks[root] = reached;
          }
      __builtin_prefetch (&all.starts[queue[done + 16]]);
      __builtin_prefetch (&all.neighbours[all.starts[queue[done + 8]]]);
      uint32_t at = all.starts[queue[done]], end = all.starts[queue[done] + 1];
      for (end = end - at > HUB_LINKS ? at : end; at < end; at++)
        if (!ranks[all.neighbours[at]])
          {
            queue[reached++] = all.neighbours[at];
            ranks[all.neighbours[at]] = reached;
          }
    }
  ncx_arena_give (graph->arena, queue);
  return ranks;
}

struct renumbering
{
  uint32_t *clusters;
  size_t count;
  int spans;
  const uint32_t *numbers;
};

static void
renumber_span (void *data, int64_t span)
{
  const struct renumbering *in = data;
  for (size_t i = ncx_span_start (in->count, in->spans, span),
              end = ncx_span_start (in->count, in->spans, span + 1);
       i < end; i++)
    if (in->clusters[i])
      in->clusters[i] = in->numbers[in->clusters[i]];
}

static void
renumber (uint32_t *clusters, size_t count, const uint32_t *numbers)
{
  struct renumbering in = { clusters, count, ncx_spans_for (count), numbers };
  if (clusters)
    ncx_pool_for (in.spans, renumber_span, &in);
}

void
ncx_graph_line_up_clusters (struct ncx_graph *graph, bool keeps_links,
                            uint32_t *numbers, size_t count)
{
  struct ncx_adjacency all = ncx_links_sort (
      graph->arena, graph->links, graph->link_count, graph->cluster_count + 1);
  if (!keeps_links)
    {
      ncx_arena_give (graph->arena, graph->links);
      graph->links = NULL;
    }
  uint32_t *ranks = search (graph, all);
  ncx_arena_give (graph->arena, all.starts);
  ncx_arena_give (graph->arena, all.neighbours);
  renumber ((uint32_t *)graph->links, 2 * graph->link_count, ranks);
  renumber (numbers, count, ranks);
  ncx_arena_give (graph->arena, ranks);
}

/* By name, a number for each cluster, from 1 and without gaps.  */

static uint32_t *
number_clusters (const struct clustering *in)
{
  uint32_t *numbers, count = 0;
  NCX_TAKE (in->graph->arena, numbers, in->first_trip);
  for (uint32_t name = 1; name < in->first_trip; name++)
    numbers[name] = count += in->sizes[name] != 0;
  in->graph->cluster_count = count;
  return numbers;
}

/* Sums come last, since they link scalars rather than own them.  */

void
ncx_graph_find_clusters (struct ncx_graph *graph, bool by_neighbours,
                         bool keeps_links)
{
  struct clustering in = { .graph = graph,
                           .wants_links = by_neighbours,
                           .in_order = keeps_links,
                           .first_trip = 1 };
  size_t trips = 0, spans = 0;
  for (int i = 0; i < graph->call_count; i++)
    {
      trips += graph->calls[i].count;
      spans += ncx_spans_for (graph->calls[i].count);
    }
  if (trips >= UINT32_MAX)
    ncx_arena_fail (graph->arena, NCX_FALLBACK_MEMORY, 0, 0);
  struct link_list *lists = NCX_TAKE (graph->arena, in.lists, spans);
  NCX_TAKE (graph->arena, graph->positions, graph->scalar_count);
  NCX_TAKE (graph->arena, in.sizes, trips + 1);
  for (int sums = 0; sums < 2; sums++)
    for (int i = 0; i < graph->call_count; i++)
      if ((graph->calls[i].kind == NCX_CALL_SUMS) == sums)
        add_call (&in, &graph->calls[i]);

  uint32_t *numbers = number_clusters (&in);
  ncx_arena_give (graph->arena, in.sizes);
  gather_links (graph, lists, in.lists - lists, numbers);
  ncx_arena_give (graph->arena, lists);
  if (by_neighbours)
    ncx_graph_line_up_clusters (graph, keeps_links, numbers, in.first_trip);
  renumber (graph->positions, graph->scalar_count, numbers);
  for (int i = 0; i < graph->call_count; i++)
    renumber (graph->calls[i].positions, graph->calls[i].count, numbers);
  ncx_arena_give (graph->arena, numbers);
}

/* How many variables of TRIP are far from all those of the trip before?  */

static int
count_jumps (const struct ncx_graph *graph,
             const struct ncx_graph_loop_call *call, uint32_t trip)
{
  int jumps = 0;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      bool is_far = ncx_trip_shape (call, trip - 1)->variable_count;
      struct ncx_extent all
          = graph->areas[call->spans[ref->operand].area].extent;
      uintptr_t jump = ncx_least (
          LONG_JUMP, SHORT_JUMP + (int64_t)(all.high - all.low) / JUMP_SHARE);
      uintptr_t low = ncx_scalar_address (graph, *scalar) - jump;
      NCX_FOR_EACH_VARIABLE (other, last, call, trip - 1)
        is_far &= ncx_scalar_address (graph, *last) - low > 2 * jump;
      jumps += is_far;
    }
  return jumps;
}

bool
ncx_graph_is_poorly_numbered (const struct ncx_graph *graph)
{
  int64_t jumps = 0, references = 0;
  uint32_t step = (uint32_t)(graph->reference_count / JUMP_SAMPLES / 4) | 1;
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 1; trip < call->count; trip += step)
      {
        jumps += count_jumps (graph, call, trip);
        references += ncx_trip_shape (call, trip)->variable_count;
      }
  return jumps * JUMPS > references;
}
