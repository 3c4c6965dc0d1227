/* The loops that the runtime may cut up, and what the nest costs.  */

#ifndef NCX_ANALYSIS_BOX_H
#define NCX_ANALYSIS_BOX_H

#include "analysis/plan.h"

/* Fill in the box, mark the inner loops that may be vectorised without checks,
   and estimate the work.  */
void ncx_plan_find_box (struct ncx_plan *plan);

/* Could a kernel run any range of the trips of INNER, which lies just inside
   the box so far, as far as its bounds and the code around it go?  */
bool ncx_box_can_cut (const struct ncx_plan *plan,
                      const struct ncx_loop *inner);

/* Does PHI just pass on a variable that the root carries?  */
bool ncx_phi_relays_carried (const struct ncx_op *phi);

/* Make a box of the root alone, which need have no count, and estimate the
   work.  */
void ncx_plan_box_root (struct ncx_plan *plan);

#endif
