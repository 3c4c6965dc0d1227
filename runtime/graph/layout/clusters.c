/* Finding the locality that a poor numbering hides.  One pass gathers trips
   into small clusters, such as the equations of one cell of a tissue.  A
   breadth-first search of the much smaller graph of clusters then lines them
   up, as in the Cuthill-McKee ordering, so that neighbours get near
   positions.  */

#include "graph/layout/graph.h"

enum
{
  CLUSTER_TRIPS = 32,
  /* A cluster with more links is near everything, which says nothing.  */
  HUB_LINKS = 2048
};

struct clustering
{
  struct ncx_graph *graph;
  bool wants_links;
  bool has_tiles, sums_only; /* Of the present call.  */
  uint8_t *sizes;            /* By cluster: the trips that brought scalars.  */
  size_t link_room;
};

static void
add_link (struct clustering *in, uint32_t from, uint32_t to)
{
  struct ncx_graph *graph = in->graph;
  if (!in->wants_links)
    return;
  if (graph->link_count == in->link_room)
    {
      NCX_RESERVE (graph->arena, graph->links, graph->link_count + 1);
      in->link_room = 2 * (graph->link_count + 1);
    }
  graph->links[graph->link_count++]
      = (struct ncx_cluster_link){ { from, to } };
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
         || (!in->sums_only && in->graph->positions[scalar]);
}

/* The cluster of the first scalar that has one, unless that is full.  */

static uint32_t
choose_cluster (struct clustering *in, const struct ncx_graph_loop_call *call,
                uint32_t trip)
{
  struct ncx_graph *graph = in->graph;
  uint32_t cluster = 0;
  bool brings_scalars = false;
  int ahead = ncx_call_prefetch_distance (call);
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      if (!counts (in, ref, *scalar))
        continue;
      __builtin_prefetch (&graph->positions[scalar[ahead]]);
      cluster = cluster ? cluster : graph->positions[*scalar];
      brings_scalars |= !graph->positions[*scalar];
    }
  if (!brings_scalars)
    return cluster;
  if (!cluster || in->sizes[cluster] == CLUSTER_TRIPS)
    cluster = ++graph->cluster_count;
  in->sizes[cluster]++;
  return cluster;
}

static void
add_call (struct clustering *in, struct ncx_graph_loop_call *call)
{
  struct ncx_graph *graph = in->graph;
  in->has_tiles = call->kind == NCX_CALL_SUMS;
  in->sums_only = !in->wants_links || has_sums_at_both_ends (call);
  if (in->wants_links && !in->has_tiles)
    NCX_TAKE (graph->arena, call->positions, call->count);
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      uint32_t cluster = choose_cluster (in, call, trip), linked = 0;
      if (call->positions)
        call->positions[trip] = cluster;
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        {
          if (!counts (in, ref, *scalar))
            continue;
          if (!graph->positions[*scalar])
            graph->positions[*scalar] = cluster;
          else if (graph->positions[*scalar] != linked
                   && graph->positions[*scalar] != cluster)
            add_link (in, cluster, linked = graph->positions[*scalar]);
        }
    }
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

static void
renumber (uint32_t *clusters, size_t count, const uint32_t *ranks)
{
  for (size_t i = 0; clusters && i < count; i++)
    if (clusters[i])
      clusters[i] = ranks[clusters[i]];
}

static void
line_up (struct ncx_graph *graph, bool keeps_links)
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
  renumber (graph->positions, graph->scalar_count, ranks);
  for (int i = 0; i < graph->call_count; i++)
    renumber (graph->calls[i].positions, graph->calls[i].count, ranks);
  ncx_arena_give (graph->arena, ranks);
}

/* Sums come last, since they link scalars rather than own them.  */

void
ncx_graph_find_clusters (struct ncx_graph *graph, bool by_neighbours,
                         bool keeps_links)
{
  struct clustering in = { .graph = graph, .wants_links = by_neighbours };
  size_t trips = 0;
  for (int i = 0; i < graph->call_count; i++)
    trips += graph->calls[i].count;
  NCX_TAKE (graph->arena, graph->positions, graph->scalar_count);
  NCX_TAKE (graph->arena, in.sizes, trips + 1);
  for (int sums = 0; sums < 2; sums++)
    for (int i = 0; i < graph->call_count; i++)
      if ((graph->calls[i].kind == NCX_CALL_SUMS) == sums)
        add_call (&in, &graph->calls[i]);
  ncx_arena_give (graph->arena, in.sizes);
  if (by_neighbours)
    line_up (graph, keeps_links);
}
