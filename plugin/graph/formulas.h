/* Which branches of a graph loop go the same way at every step.  */

#ifndef NCX_GRAPH_FORMULAS_H
#define NCX_GRAPH_FORMULAS_H

#include "graph/graph-loop.h"

/* Add such branches to GRAPH_LOOP's inspector, and fill in its choices and its
   formulas.  It is a guess: the runtime checks that what they read is never
   written.  */
void ncx_graph_loop_find_formulas (struct ncx_graph_loop_plan *graph_loop);

/* Does the time loop seem to store to what LOAD reads?  */
bool ncx_graph_loop_seems_stored (const struct ncx_graph_loop_plan *graph_loop,
                                  const struct ncx_op *load);

#endif
