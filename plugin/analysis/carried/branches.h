/* Branches that only choose between values, which a piece of a loop may take
   otherwise than the whole loop would.  */

#ifndef NCX_ANALYSIS_CARRIED_BRANCHES_H
#define NCX_ANALYSIS_CARRIED_BRANCHES_H

#include "analysis/plan.h"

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
