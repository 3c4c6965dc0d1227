/* The functions of a loop with ordered stages; see ncx-abi-ordered.h.  */

#ifndef NCX_GCC_EMITTING_ORDERED_STAGES_H
#define NCX_GCC_EMITTING_ORDERED_STAGES_H

#include "gcc/emitting/kernel.h"

#include "ordered/ordered.h"

/* Build the ncx_chunk_function for STAGE of ORDERED.  */
tree ncx_ordered_stage_build (const ncx_ordered_plan *ordered,
                              ncx_ordered_stage stage,
                              ncx_arguments &arguments);

#endif
