/* The tracer of a plan's scratch arrays: see ncx-abi-scratch.h.  */

#ifndef NCX_GCC_EMITTING_TRACER_H
#define NCX_GCC_EMITTING_TRACER_H

#include "gcc/emitting/kernel.h"

/* Build it for PLAN, a nest of the current function.  It numbers arrays as the
   plan does.  */
tree ncx_tracer_build (const ncx_plan *plan, ncx_arguments &arguments);

#endif
