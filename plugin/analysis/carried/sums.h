/* What scalar and array reductions have in common.  */

#ifndef NCX_ANALYSIS_CARRIED_SUMS_H
#define NCX_ANALYSIS_CARRIED_SUMS_H

#include "analysis/plan.h"

/* The enum ncx_merge of a reduction that repeats OP, or -1.  A floating
   minimum or maximum gives NCX_MERGE_BEST_REAL.  */
int ncx_merge_of (const struct ncx_op *op);

/* Does a reduction(+) clause name what ACCESS loads or stores?  */
bool ncx_address_is_summand (const struct ncx_plan *plan,
                             const struct ncx_op *access);

/* Does one name the variable that the root's PHI carries?  */
bool ncx_phi_is_summand (const struct ncx_plan *plan,
                         const struct ncx_op *phi);

/* The number of a new buffer of terms.  */
int ncx_plan_add_buffer (struct ncx_plan *plan);

/* Before NEXT, hand to the runtime the TERM that OPERATION adds or subtracts.
   PLACE is the element of an array section, or NULL.  */
void ncx_term_insert (struct ncx_op *next, const struct ncx_op *operation,
                      struct ncx_value *term, struct ncx_value *place,
                      int buffer);

#endif
