/* The inspector and the kernels of a graph loop, as ncx-abi-layout.h has them.
 */

#ifndef NCX_GCC_GRAPH_LOOP_KERNELS_H
#define NCX_GCC_GRAPH_LOOP_KERNELS_H

#include "gcc/emitting/kernel.h"
#include "graph/graph-loop.h"

/* The inspector, and then a kernel for each formula.  It sets the
   description's count of keys.  */
std::vector<tree>
ncx_graph_loop_kernels_build (const ncx_graph_loop_plan *graph_loop,
                              ncx_arguments &arguments);

#endif
