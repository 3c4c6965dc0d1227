/* Minima and maxima, with whatever is recorded beside them.  Each piece keeps
   the position of its best element, so ties end as they would in order.  */

#ifndef NCX_ANALYSIS_CARRIED_EXTREMA_H
#define NCX_ANALYSIS_CARRIED_EXTREMA_H

#include "analysis/carried/web.h"

/* Settle WEB, which has only phis, if it is `if (x > m) m = x' or the like. */
bool ncx_settle_extremum (struct ncx_plan *plan, const struct ncx_web *web);

/* Settle WEB, which repeats the floating minimum or maximum OPERATION.  */
void ncx_settle_real_extremum (struct ncx_plan *plan,
                               const struct ncx_web *web,
                               const struct ncx_op *operation);

#endif
