/* Kernels that take their trips in strips, to call libmvec.  */

#ifndef NCX_GCC_EMITTING_LANES_H
#define NCX_GCC_EMITTING_LANES_H

#include "gcc/emitting/kernel.h"

/* PLAN's kernel, or null if it has no such calls or cannot be cut at them.  */
tree ncx_lanes_build (const ncx_plan *plan, ncx_arguments &arguments);

#endif
