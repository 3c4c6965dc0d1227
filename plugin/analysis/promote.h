/* Scalars that live in memory become SSA values, so that a global counter or
   a sum in a structure is understood like any other variable.  */

#ifndef NCX_ANALYSIS_PROMOTE_H
#define NCX_ANALYSIS_PROMOTE_H

#include "analysis/plan.h"

/* Promote the parts of the body's own objects.  True if there were any.  */
bool ncx_promote_locals (struct ncx_body *body);

/* Promote shared scalars that are stored at an invariant address.  */
bool ncx_promote_scalars (struct ncx_plan *plan, bool cautious);

/* Is what OP accesses part of an array that the loop also touches at varying
   places, or in bulk?  */
bool ncx_is_in_walked_array (const struct ncx_body *body,
                             const struct ncx_op *op);

#endif
