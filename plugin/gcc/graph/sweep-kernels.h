/* The inspector and the executor of a sweep, as ncx-abi-graph.h has them.  */

#ifndef NCX_GCC_GRAPH_SWEEP_KERNELS_H
#define NCX_GCC_GRAPH_SWEEP_KERNELS_H

#include "gcc/emitting/kernel.h"
#include "graph/sweep.h"

tree ncx_inspector_build (const ncx_sweep_plan *sweep,
                          ncx_arguments &arguments);
tree ncx_executor_build (const ncx_sweep_plan *sweep,
                         ncx_arguments &arguments);

#endif
