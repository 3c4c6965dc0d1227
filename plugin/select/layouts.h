/* Which loops of `graph' regions share a layout.  */

#ifndef NCX_SELECT_LAYOUTS_H
#define NCX_SELECT_LAYOUTS_H

#include "graph/graph-loop.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_graph_loops
{
  NCX_VECTOR (struct ncx_graph_loop_plan *) all;
};

/* The loops that can share a layout, in each time
   loop where one of them has wiring.  */
struct ncx_graph_loops
ncx_graph_loops_find (const struct ncx_decisions *decisions);

/* GRAPH_LOOP is going to be launched.  */
void ncx_graph_loop_adopt (struct ncx_graph_loop_plan *graph_loop);

#ifdef __cplusplus
}
#endif

#endif
