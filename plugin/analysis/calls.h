/* Whether a loop may call code that cannot be seen.  */

#ifndef NCX_ANALYSIS_CALLS_H
#define NCX_ANALYSIS_CALLS_H

#include "analysis/plan.h"

/* Is it worth asking at the launch whether CALL's callee is confined?  */
bool ncx_call_may_have_note (const struct ncx_body *body,
                             const struct ncx_op *call);

/* False, with a refusal, unless the user's word covers every such call.  */
bool ncx_plan_admit_calls (struct ncx_plan *plan);

/* Once trips are counted: have the launch check the callees that were admitted
   for their objects' summaries; or refuse.  */
bool ncx_plan_require_callees (struct ncx_plan *plan);

#endif
