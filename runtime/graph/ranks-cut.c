/* Contiguous parts, or those of METIS where they cut fewer edges.  METIS takes
   as long as hundreds of sweeps on a large graph, so it is given clusters.  */

#include "graph/ranks-cut.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_METIS
#include <metis.h>
#endif

#include "core/fatal.h"

struct ncx_cut_graph
ncx_cut_graph_new (int32_t vertex_count)
{
  size_t count = (size_t)vertex_count;
  struct ncx_cut_graph graph
      = { .vertex_count = vertex_count,
          .parents = ncx_allocate (count, sizeof (int32_t)),
          .sizes = ncx_allocate (count, sizeof (int32_t)),
          .weights = ncx_allocate (count, sizeof (int64_t)) };
  for (int32_t vertex = 0; vertex < vertex_count; vertex++)
    {
      graph.parents[vertex] = vertex;
      graph.sizes[vertex] = 1;
    }
  return graph;
}

void
ncx_cut_graph_release (struct ncx_cut_graph *graph)
{
  free (graph->parents);
  free (graph->sizes);
  free (graph->weights);
  free (graph->edges);
}

static int32_t
cluster_of (struct ncx_cut_graph *graph, int32_t vertex)
{
  int32_t *parents = graph->parents;
  while (parents[vertex] != vertex)
    vertex = parents[vertex] = parents[parents[vertex]];
  return vertex;
}

void
ncx_cut_graph_unite (struct ncx_cut_graph *graph, int32_t a, int32_t b,
                     int32_t limit)
{
  a = cluster_of (graph, a);
  b = cluster_of (graph, b);
  if (a == b || graph->sizes[a] > limit - graph->sizes[b])
    return;
  int32_t low = a < b ? a : b, high = a < b ? b : a;
  graph->parents[high] = low;
  graph->sizes[low] += graph->sizes[high];
}

/* A trip's accesses often name the same two clusters.  */

void
ncx_cut_graph_connect (struct ncx_cut_graph *graph, int32_t a, int32_t b)
{
  struct ncx_edge edge = { cluster_of (graph, a), cluster_of (graph, b) };
  if (edge.from == edge.to
      || (graph->edge_count
          && !memcmp (&graph->edges[graph->edge_count - 1], &edge,
                      sizeof edge)))
    return;
  if (graph->edge_count == graph->edge_capacity)
    {
      graph->edge_capacity = 2 * graph->edge_capacity + 1024;
      graph->edges = ncx_reallocate (
          graph->edges, (size_t)graph->edge_capacity, sizeof edge);
    }
  graph->edges[graph->edge_count++] = edge;
}

/* Move all weight to the clusters' names, and return its sum.  */

static int64_t
gather_weights (struct ncx_cut_graph *graph)
{
  int64_t total = 0;
  for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    {
      int64_t weight = graph->weights[vertex];
      graph->weights[vertex] = 0;
      graph->weights[cluster_of (graph, vertex)] += weight;
      total += weight;
    }
  return total;
}

static void
cut_contiguously (struct ncx_cut_graph *graph, int part_count, int32_t *parts)
{
  int64_t share = gather_weights (graph) / part_count + 1, before = 0;
  for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    {
      int32_t cluster = cluster_of (graph, vertex);
      parts[vertex]
          = cluster == vertex ? (int32_t)(before / share) : parts[cluster];
      before += graph->weights[vertex];
    }
}

#ifdef HAVE_METIS

enum
{
  CLUSTERS_PER_PART = 2048,
  /* With fewer, METIS may leave a part empty and say so on standard output. */
  MIN_CLUSTERS_PER_PART = 16,
  /* A cut through one in so many edges is not worth improving.  */
  GOOD_CUT = 50,
  MAX_TOTAL_WEIGHT = 1 << 28
};

/* The clusters, numbered from 0, in the form that METIS takes.  */
struct coarse
{
  idx_t count;
  idx_t *starts, *neighbours, *strengths, *weights, *parts;
};

static int64_t
count_cut (const struct ncx_cut_graph *graph, const int32_t *parts)
{
  int64_t cut = 0;
  for (int64_t i = 0; i < graph->edge_count; i++)
    cut += parts[graph->edges[i].from] != parts[graph->edges[i].to];
  return cut;
}

/* Unite neighbours up to LIMIT, and drop the edges within clusters.  */

static void
coarsen (struct ncx_cut_graph *graph, int32_t limit)
{
  int64_t kept = 0;
  for (int64_t i = 0; i < graph->edge_count; i++)
    {
      struct ncx_edge edge = graph->edges[i];
      ncx_cut_graph_unite (graph, edge.from, edge.to, limit);
      edge = (struct ncx_edge){ cluster_of (graph, edge.from),
                                cluster_of (graph, edge.to) };
      if (edge.from != edge.to)
        graph->edges[kept++] = edge;
    }
  graph->edge_count = kept;
}

/* Store in NUMBERS each vertex's cluster, or -1 if that has no weight.  */

static void
number_clusters (struct ncx_cut_graph *graph, struct coarse *coarse,
                 int32_t *numbers)
{
  int64_t scale = gather_weights (graph) / MAX_TOTAL_WEIGHT + 1;
  coarse->weights = ncx_allocate ((size_t)graph->vertex_count, sizeof (idx_t));
  for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    if (graph->weights[vertex])
      {
        coarse->weights[coarse->count]
            = (idx_t)(graph->weights[vertex] / scale + 1);
        numbers[vertex] = (int32_t)coarse->count++;
      }
    else
      {
        int32_t cluster = cluster_of (graph, vertex);
        numbers[vertex] = cluster == vertex ? -1 : numbers[cluster];
      }
}

static void
list_neighbours (struct ncx_cut_graph *graph, struct coarse *coarse,
                 const int32_t *numbers)
{
  idx_t *starts = coarse->starts
      = ncx_allocate ((size_t)coarse->count + 2, sizeof (idx_t));
  int64_t count = 0;
  for (int64_t i = 0; i < graph->edge_count; i++)
    {
      struct ncx_edge edge
          = { numbers[graph->edges[i].from], numbers[graph->edges[i].to] };
      if (edge.from == edge.to || edge.from < 0 || edge.to < 0)
        continue;
      graph->edges[count++] = edge;
      starts[edge.from + 2]++;
      starts[edge.to + 2]++;
    }
  for (idx_t cluster = 0; cluster < coarse->count; cluster++)
    starts[cluster + 2] += starts[cluster + 1];
  coarse->neighbours = ncx_allocate (2 * (size_t)count + 1, sizeof (idx_t));
  coarse->strengths = ncx_allocate (2 * (size_t)count + 1, sizeof (idx_t));
  for (const struct ncx_edge *edge = graph->edges;
       edge != graph->edges + count; edge++)
    {
      coarse->neighbours[starts[edge->from + 1]++] = edge->to;
      coarse->neighbours[starts[edge->to + 1]++] = edge->from;
    }
}

/* METIS wants each edge once, with a weight.  */

static void
merge_repeats (struct coarse *coarse)
{
  idx_t *after = ncx_allocate ((size_t)coarse->count + 1, sizeof *after);
  idx_t kept = 0, at = 0;
  for (idx_t cluster = 0; cluster < coarse->count; cluster++)
    {
      idx_t first = coarse->starts[cluster] = kept;
      for (; at < coarse->starts[cluster + 1]; at++)
        {
          idx_t neighbour = coarse->neighbours[at];
          if (after[neighbour] <= first)
            {
              coarse->neighbours[kept++] = neighbour;
              after[neighbour] = kept;
            }
          coarse->strengths[after[neighbour] - 1]++;
        }
    }
  coarse->starts[coarse->count] = kept;
  free (after);
}

/* METIS seeds and draws from rand, whose sequence is the program's.  */

static bool
call_metis (struct coarse *coarse, idx_t part_count, idx_t *cut)
{
  char own_state[128],
      *users_state = initstate (1, own_state, sizeof own_state);
  idx_t constraints = 1;
  coarse->parts = ncx_allocate ((size_t)coarse->count, sizeof (idx_t));
  int status = METIS_PartGraphRecursive (
      &coarse->count, &constraints, coarse->starts, coarse->neighbours,
      coarse->weights, NULL, coarse->strengths, &part_count, NULL, NULL, NULL,
      cut, coarse->parts);
  setstate (users_state);
  return status == METIS_OK;
}

static void
improve (struct ncx_cut_graph *graph, int part_count, int32_t *parts)
{
  int64_t old_cut = count_cut (graph, parts);
  if (old_cut <= graph->edge_count / GOOD_CUT)
    return;
  int32_t largest = graph->vertex_count / CLUSTERS_PER_PART / part_count;
  for (int32_t limit = 8; limit < 2 * largest; limit *= 4)
    coarsen (graph, limit);
  if (graph->edge_count > INT32_MAX / 2)
    return;

  struct coarse coarse = { 0 };
  int32_t *numbers
      = ncx_allocate ((size_t)graph->vertex_count, sizeof *numbers);
  idx_t cut;
  number_clusters (graph, &coarse, numbers);
  list_neighbours (graph, &coarse, numbers);
  merge_repeats (&coarse);
  if (coarse.count / MIN_CLUSTERS_PER_PART >= part_count
      && call_metis (&coarse, part_count, &cut) && cut < old_cut)
    for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++)
      if (numbers[vertex] >= 0)
        parts[vertex] = (int32_t)coarse.parts[numbers[vertex]];
  free (numbers);
  free (coarse.starts);
  free (coarse.neighbours);
  free (coarse.strengths);
  free (coarse.weights);
  free (coarse.parts);
}

#endif

void
ncx_cut_graph_divide (struct ncx_cut_graph *graph, int part_count,
                      int32_t *parts)
{
  cut_contiguously (graph, part_count, parts);
#ifdef HAVE_METIS
  improve (graph, part_count, parts);
#endif
}
