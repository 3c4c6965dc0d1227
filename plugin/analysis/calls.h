/* Whether a loop may call code that cannot be seen.  */

#ifndef NCX_ANALYSIS_CALLS_H
#define NCX_ANALYSIS_CALLS_H

#include "analysis/plan.h"

/* False, with a refusal, unless the user's word covers every such call.  */
bool ncx_plan_admit_calls (struct ncx_plan *plan);

#endif
