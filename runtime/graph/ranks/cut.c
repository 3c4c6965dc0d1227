/* Partitioning a weighted graph among ranks.  Contiguous parts are tried
   first, and those of METIS are taken if they cut fewer links.  METIS takes as
   long as hundreds of steps on a large graph, so it is given a coarser one, of
   groups of vertices.  */

#include "graph/ranks/cut.h"

#include <stdlib.h>

static int64_t
total_weight (const struct ncx_cut_graph *graph)
{
  int64_t total = 0;
  for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    total += graph->weights[vertex];
  return total;
}

static void
cut_contiguously (const struct ncx_cut_graph *graph, int part_count,
                  uint16_t *parts)
{
  int64_t share = total_weight (graph) / part_count + 1, before = 0;
  for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    {
      parts[vertex] = (uint16_t)(before / share);
      before += graph->weights[vertex];
    }
}

#ifdef HAVE_METIS

#include <metis.h>

#include "mpi/world/isolation.h"

enum
{
  GROUPS_PER_PART = 2048,
  /* With fewer, METIS may leave a part empty and say so on standard output. */
  MIN_GROUPS_PER_PART = 16,
  /* A cut through one in so many links is not worth improving.  */
  GOOD_CUT = 40,
  MAX_TOTAL_WEIGHT = 1 << 28
};

/* A group is named by its lowest vertex.  */
struct groups
{
  uint32_t *parents, *sizes;
};

/* The groups, numbered from 0, in the form that METIS takes.  */
struct coarse
{
  idx_t count;
  idx_t *starts, *neighbours, *strengths, *weights, *parts;
};

static size_t
count_cut (const struct ncx_cut_graph *graph, const uint16_t *parts)
{
  size_t cut = 0;
  for (size_t i = 0; i < graph->link_count; i++)
    cut += parts[graph->links[i].ends[0]] != parts[graph->links[i].ends[1]];
  return cut;
}

static uint32_t
group_of (struct groups all, uint32_t vertex)
{
  while (all.parents[vertex] != vertex)
    vertex = all.parents[vertex] = all.parents[all.parents[vertex]];
  return vertex;
}

/* Unite neighbours up to LIMIT, and drop the links that that closes.  */

static void
coarsen (struct ncx_cut_graph *graph, struct groups all, uint32_t limit)
{
  size_t kept = 0;
  for (size_t i = 0; i < graph->link_count; i++)
    {
      uint32_t a = group_of (all, graph->links[i].ends[0]);
      uint32_t b = group_of (all, graph->links[i].ends[1]);
      uint32_t low = a < b ? a : b, high = a < b ? b : a;
      if (a != b && all.sizes[a] + all.sizes[b] > limit)
        graph->links[kept++] = (struct ncx_cluster_link){ { a, b } };
      else if (a != b)
        {
          all.parents[high] = low;
          all.sizes[low] += all.sizes[high];
        }
    }
  graph->link_count = kept;
}

/* By vertex, the number of its group.  */

static uint32_t *
find_groups (struct ncx_arena *arena, struct ncx_cut_graph *graph,
             uint32_t largest, struct coarse *coarse)
{
  struct groups all;
  NCX_TAKE (arena, all.parents, graph->vertex_count);
  NCX_TAKE (arena, all.sizes, graph->vertex_count);
  for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    {
      all.parents[vertex] = vertex;
      all.sizes[vertex] = 1;
    }
  for (uint32_t limit = 4; limit < 2 * largest; limit *= 4)
    coarsen (graph, all, limit);
  uint32_t *numbers = all.sizes;
  for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    numbers[vertex] = all.parents[vertex] == vertex
                          ? (uint32_t)coarse->count++
                          : numbers[all.parents[vertex]];
  ncx_arena_give (arena, all.parents);
  return numbers;
}

static void
weigh_groups (struct ncx_arena *arena, const struct ncx_cut_graph *graph,
              const uint32_t *numbers, struct coarse *coarse)
{
  int64_t scale = total_weight (graph) / MAX_TOTAL_WEIGHT + 1, *exact;
  NCX_TAKE (arena, exact, coarse->count);
  NCX_TAKE (arena, coarse->weights, coarse->count);
  for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
    exact[numbers[vertex]] += graph->weights[vertex];
  for (idx_t group = 0; group < coarse->count; group++)
    coarse->weights[group] = (idx_t)(exact[group] / scale + 1);
  ncx_arena_give (arena, exact);
}

static void
list_neighbours (struct ncx_arena *arena, struct ncx_cut_graph *graph,
                 const uint32_t *numbers, struct coarse *coarse)
{
  size_t count = 0;
  for (size_t i = 0; i < graph->link_count; i++)
    {
      const uint32_t *ends = graph->links[i].ends;
      if (numbers[ends[0]] != numbers[ends[1]])
        graph->links[count++]
            = (struct ncx_cluster_link){ { numbers[ends[0]],
                                           numbers[ends[1]] } };
    }
  struct ncx_adjacency all
      = ncx_links_sort (arena, graph->links, count, (uint32_t)coarse->count);
  NCX_TAKE (arena, coarse->starts, coarse->count + 1);
  NCX_TAKE (arena, coarse->neighbours, 2 * count);
  NCX_TAKE (arena, coarse->strengths, 2 * count);

  /* METIS wants each link once, with a weight.  */
  idx_t *after, kept = 0;
  NCX_TAKE (arena, after, coarse->count);
  for (idx_t group = 0; group < coarse->count; group++)
    {
      for (uint32_t at = all.starts[group]; at < all.starts[group + 1]; at++)
        {
          uint32_t neighbour = all.neighbours[at];
          if (after[neighbour] <= coarse->starts[group])
            {
              coarse->neighbours[kept++] = (idx_t)neighbour;
              after[neighbour] = kept;
            }
          coarse->strengths[after[neighbour] - 1]++;
        }
      coarse->starts[group + 1] = kept;
    }
  ncx_arena_give (arena, after);
  ncx_arena_give (arena, all.starts);
  ncx_arena_give (arena, all.neighbours);
}

/* METIS seeds and draws from rand, and handles SIGTERM while it runs.  */

static bool
call_metis (struct coarse *coarse, idx_t part_count, idx_t *cut)
{
  struct ncx_isolation isolation;
  ncx_isolation_begin (&isolation);
  idx_t constraints = 1;
  int status = METIS_PartGraphRecursive (
      &coarse->count, &constraints, coarse->starts, coarse->neighbours,
      coarse->weights, NULL, coarse->strengths, &part_count, NULL, NULL, NULL,
      cut, coarse->parts);
  ncx_isolation_end (&isolation);
  return status == METIS_OK;
}

static void
improve (struct ncx_arena *arena, struct ncx_cut_graph *graph, int part_count,
         uint16_t *parts)
{
  size_t old_cut = count_cut (graph, parts);
  if (old_cut <= graph->link_count / GOOD_CUT
      || graph->link_count > INT32_MAX / 2)
    return;

  struct coarse coarse = { 0 };
  uint32_t *numbers = find_groups (
      arena, graph, graph->vertex_count / GROUPS_PER_PART / part_count,
      &coarse);
  idx_t cut;
  weigh_groups (arena, graph, numbers, &coarse);
  list_neighbours (arena, graph, numbers, &coarse);
  NCX_TAKE (arena, coarse.parts, coarse.count);
  if (coarse.count / MIN_GROUPS_PER_PART >= part_count
      && call_metis (&coarse, part_count, &cut) && (size_t)cut < old_cut)
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
      parts[vertex] = (uint16_t)coarse.parts[numbers[vertex]];
  ncx_arena_give (arena, numbers);
  ncx_arena_give (arena, coarse.starts);
  ncx_arena_give (arena, coarse.neighbours);
  ncx_arena_give (arena, coarse.strengths);
  ncx_arena_give (arena, coarse.weights);
  ncx_arena_give (arena, coarse.parts);
}

#endif

void
ncx_cut_graph_divide (struct ncx_arena *arena __attribute__ ((unused)),
                      struct ncx_cut_graph *graph, int part_count,
                      uint16_t *parts)
{
  cut_contiguously (graph, part_count, parts);
#ifdef HAVE_METIS
  improve (arena, graph, part_count, parts);
#endif
}
