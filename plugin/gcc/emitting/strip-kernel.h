/* Kernels of nests that take their trips in strips, for vector libm.  */

#ifndef NCX_GCC_EMITTING_STRIP_KERNEL_H
#define NCX_GCC_EMITTING_STRIP_KERNEL_H

#include "gcc/emitting/kernel.h"

/* PLAN's kernel, or null if it has no such calls or gains nothing.  */
tree ncx_strip_kernel_build (const ncx_plan *plan, ncx_arguments &arguments);

#endif
