/* The scalars that a graph loop carries from trip to trip.  */

#ifndef NCX_GRAPH_OUTPUTS_H
#define NCX_GRAPH_OUTPUTS_H

#include "graph/graph-loop.h"

/* Rewrite GRAPH_LOOP's body so that it carries only its counters, and gives
   its outputs as NCX_OP_TERM.  False if a scalar cannot be merged.  */
bool ncx_graph_loop_find_outputs (struct ncx_graph_loop_plan *graph_loop);

#endif
