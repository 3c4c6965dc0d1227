/* Cutting a weighted graph into parts of equal weight with few edges between.
   The answer depends on nothing but the graph.  */

#ifndef NCX_GRAPH_RANKS_CUT_H
#define NCX_GRAPH_RANKS_CUT_H

#include <stdint.h>

struct ncx_edge
{
  int32_t from, to;
};

/* Vertices are united into clusters, each named by its lowest member.  */
struct ncx_cut_graph
{
  int32_t vertex_count;
  int32_t *parents;
  int32_t *sizes;         /* Of clusters.  */
  int64_t *weights;       /* Of vertices; all that count are positive.  */
  struct ncx_edge *edges; /* They may repeat.  */
  int64_t edge_count, edge_capacity;
};

/* VERTEX_COUNT vertices without weight, each a cluster.  */
struct ncx_cut_graph ncx_cut_graph_new (int32_t vertex_count);
void ncx_cut_graph_release (struct ncx_cut_graph *graph);

/* Keep A and B in one part, unless their cluster would exceed LIMIT.  */
void ncx_cut_graph_unite (struct ncx_cut_graph *graph, int32_t a, int32_t b,
                          int32_t limit);
void ncx_cut_graph_connect (struct ncx_cut_graph *graph, int32_t a, int32_t b);

/* Store in PARTS, by vertex, a number below PART_COUNT.  It uses up the edges.
 */
void ncx_cut_graph_divide (struct ncx_cut_graph *graph, int part_count,
                           int32_t *parts);

#endif
