/* The loops that the runtime may cut up, and what the nest costs.  */

#ifndef NCX_ANALYSIS_BOX_H
#define NCX_ANALYSIS_BOX_H

#include "analysis/plan.h"

/* Fill in the box, mark the inner loops that may be vectorised without checks,
   and estimate the work.  */
void ncx_plan_find_box (struct ncx_plan *plan);

/* Make a box of the root alone, which need have no count, and estimate the
   work.  */
void ncx_plan_box_root (struct ncx_plan *plan);

#endif
