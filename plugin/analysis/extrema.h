/* Minima and maxima, with whatever is recorded beside them.  Each piece keeps
   the position of its best element, so ties end as they would in order.  */

#ifndef NCX_ANALYSIS_EXTREMA_H
#define NCX_ANALYSIS_EXTREMA_H

#include "analysis/web.h"

/* Settle WEB, which has only phis, if it is `if (x > m) m = x' or the like. */
bool ncx_settle_extremum (struct ncx_plan *plan, const struct ncx_web *web);

/* Settle WEB, which repeats the floating minimum or maximum OPERATION.  */
void ncx_settle_real_extremum (struct ncx_plan *plan,
                               const struct ncx_web *web,
                               const struct ncx_op *operation);

/* The block where the ways from TEST's branch meet again, if nothing on them
   has a side effect, may trap or leaves the loop; otherwise NULL.  */
struct ncx_block *ncx_branch_quiet_join (const struct ncx_body *body,
                                         const struct ncx_block *test);

/* Does TEST's branch decide whether the edge from FROM to its join is taken?
 */
bool ncx_branch_governs (const struct ncx_block *test,
                         const struct ncx_block *join,
                         const struct ncx_block *from);

#endif
