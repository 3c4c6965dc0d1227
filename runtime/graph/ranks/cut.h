/* Cutting a weighted graph into parts of equal weight with few links between.
   The answer depends on nothing but the graph.  */

#ifndef NCX_GRAPH_RANKS_CUT_H
#define NCX_GRAPH_RANKS_CUT_H

#include "graph/layout/graph.h"

struct ncx_cut_graph
{
  uint32_t vertex_count;
  int64_t *weights;               /* All positive.  */
  struct ncx_cluster_link *links; /* They may repeat.  */
  size_t link_count;
};

/* Store in PARTS, by vertex, a number below PART_COUNT.  It uses up the links.
 */
void ncx_cut_graph_divide (struct ncx_arena *arena,
                           struct ncx_cut_graph *graph, int part_count,
                           uint16_t *parts);

#endif
