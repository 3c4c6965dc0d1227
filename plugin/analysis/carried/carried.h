/* Scalars that pass from one trip of the root to the next.  */

#ifndef NCX_ANALYSIS_CARRIED_CARRIED_H
#define NCX_ANALYSIS_CARRIED_CARRIED_H

#include "analysis/carried/web.h"

/* Find for each how its partial results are merged, and rewrite the body to
   compute one; or refuse.  */
bool ncx_plan_find_carried (struct ncx_plan *plan);

/* Record that PHI is merged by MERGE, with pieces starting from its initial
   value.  */
struct ncx_carried *ncx_carried_add (struct ncx_plan *plan, struct ncx_op *phi,
                                     enum ncx_merge merge);

#endif
