/* The kernel of a nest whose trips run several at a time.  See
   NCX_NEST_INTERLEAVED in ncx-abi-queue.h.  */

#ifndef NCX_GCC_EMITTING_INTERLEAVED_KERNEL_H
#define NCX_GCC_EMITTING_INTERLEAVED_KERNEL_H

#include "gcc/emitting/kernel.h"

/* NULL_TREE if PLAN has another shape.  */
tree ncx_interleaved_kernel_build (const ncx_plan *plan,
                                   ncx_arguments &arguments);

#endif
