/* The inspector and the executor of an inspector-executor loop, as
 * ncx-abi-graph.h has them.  */

#ifndef NCX_GCC_GRAPH_INSPECTED_KERNELS_H
#define NCX_GCC_GRAPH_INSPECTED_KERNELS_H

#include "gcc/emitting/kernel.h"
#include "graph/inspected.h"

tree ncx_inspector_build (const ncx_inspected_plan *inspected,
                          ncx_arguments &arguments);
tree ncx_executor_build (const ncx_inspected_plan *inspected,
                         ncx_arguments &arguments);

#endif
