/* Nests whose points depend on those above them and to their left.  */

#ifndef NCX_ANALYSIS_WAVEFRONT_H
#define NCX_ANALYSIS_WAVEFRONT_H

#include "analysis/plan.h"

/* In place of ncx_plan_test_root: fill in PLAN's wavefront and the tests that
   it needs, or refuse.  */
bool ncx_plan_test_wavefront (struct ncx_plan *plan);

#endif
