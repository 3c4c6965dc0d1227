/* Exits that every trip would take, or none.  */

#ifndef NCX_ANALYSIS_CHECKS_H
#define NCX_ANALYSIS_CHECKS_H

#include "analysis/plan.h"

/* Take such exits out of PLAN's body, whose invariants have been hoisted, and
   list in its checks what must then be false.  */
void ncx_plan_lift_checks (struct ncx_plan *plan);

/* Once trips are counted, have the runtime test those.  */
void ncx_plan_require_checks (struct ncx_plan *plan);

#endif
