/* Calls that are not inlined, but whose summaries say what they touch.  */

#ifndef NCX_ANALYSIS_CONFINED_CALLS_H
#define NCX_ANALYSIS_CONFINED_CALLS_H

#include "model/body.h"

/* What the note of a callee in another file may say, as in struct
   ncx_stored_summary.  */
struct ncx_permission
{
  int64_t reads, writes;
};

/* May VALUE differ between iterations, if the loop leaves alone what it loads
   from fixed places?  */
bool ncx_value_varies (const struct ncx_body *body, struct ncx_value *value);

/* Turn the confined CALL into an access to what its arguments point into.  The
   calls of BODY must be taken in their order.  A callee in another file is
   ALLOWED so much beside that.  */
void ncx_call_give_effects (const struct ncx_body *body, struct ncx_op *call,
                            struct ncx_permission allowed);

/* Likewise for a foreign CALL in a dry run, with every extent told: it may
   write the automatic variables that it is given, and read elsewhere as far as
   its note says.  A size is -1 if it might do more.  */
void ncx_call_give_exact_effects (struct ncx_op *call, bool may_abort);

#endif
