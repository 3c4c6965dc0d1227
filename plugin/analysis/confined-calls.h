/* Calls that are not inlined, but whose summaries say what they touch.  */

#ifndef NCX_ANALYSIS_CONFINED_CALLS_H
#define NCX_ANALYSIS_CONFINED_CALLS_H

#include "model/body.h"

/* Turn the confined CALL into an access to what its arguments point into.  The
   calls of BODY must be taken in their order.  */
void ncx_call_give_effects (const struct ncx_body *body, struct ncx_op *call);

#endif
