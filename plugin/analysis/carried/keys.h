/* Searches that carry only the index of the best element.  */

#ifndef NCX_ANALYSIS_CARRIED_KEYS_H
#define NCX_ANALYSIS_CARRIED_KEYS_H

#include "analysis/plan.h"

/* Turn `if (f (i) > f (best)) best = i' into a search that also carries
   f (best).  Must precede the counting of trips.  */
void ncx_plan_carry_keys (struct ncx_plan *plan);

#endif
