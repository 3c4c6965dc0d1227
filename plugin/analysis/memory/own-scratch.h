/* Scratch that a kernel can keep on its own stack.  */

#ifndef NCX_ANALYSIS_MEMORY_OWN_SCRATCH_H
#define NCX_ANALYSIS_MEMORY_OWN_SCRATCH_H

#include "analysis/plan.h"

/* Make locals of such private arrays.  PLAN must be otherwise complete.  */
void ncx_plan_own_scratch (struct ncx_plan *plan);

#endif
