/* The work of a loop with ordered stages, written in strips.  */

#ifndef NCX_GCC_EMITTING_ORDERED_STRIPS_H
#define NCX_GCC_EMITTING_ORDERED_STRIPS_H

#include "gcc/emitting/kernel.h"
#include "ordered/ordered.h"

/* The function for the work of ORDERED, or null if it gets no strips.  */
tree ncx_ordered_strips_build (const ncx_ordered_plan *ordered,
                               ncx_arguments &arguments);

#endif
