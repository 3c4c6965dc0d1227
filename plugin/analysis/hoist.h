/* Moving what does not change out of the loop, and scalars out of memory.  */

#ifndef NCX_ANALYSIS_HOIST_H
#define NCX_ANALYSIS_HOIST_H

#include "analysis/plan.h"

/* Hoist invariants and promote scalars until nothing more moves.  That
   the loop leaves such memory alone is assumed here, and checked with the
   other dependences.  If CAUTIOUS, leave elements of arrays that the loop
   walks.  */
void ncx_plan_hoist (struct ncx_plan *plan, bool cautious);

/* When OP, at an invariant address, could run in front of the loop.  */
enum ncx_safety ncx_op_safety (const struct ncx_body *body,
                               const struct ncx_op *op);

/* Is POINTER sure to point into the object that is reached through it, and
   not to be offset from that?  So it is if BODY uses a member there.  */
bool ncx_pointer_is_in_object (const struct ncx_body *body,
                               const struct ncx_value *pointer);

#endif
