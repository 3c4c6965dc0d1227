/* Kernels of rank-1 updates, which can also run just the heads of their trips.
   See NCX_NEST_UPDATES in ncx-abi.h.  */

#ifndef NCX_GCC_EMITTING_UPDATE_KERNEL_H
#define NCX_GCC_EMITTING_UPDATE_KERNEL_H

#include "gcc/emitting/kernel.h"

/* PLAN's kernel, or null if it is no such update.  The nest is told.  */
tree ncx_update_kernel_build (const ncx_plan *plan, ncx_arguments &arguments);

#endif
