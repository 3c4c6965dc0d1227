/* What scalar and array reductions have in common.  */

#ifndef NCX_ANALYSIS_CARRIED_SUMS_H
#define NCX_ANALYSIS_CARRIED_SUMS_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Can PLAN merge the partial values of a floating variable of TYPE?  */
bool ncx_plan_merges (const struct ncx_plan *plan, struct ncx_type type);

/* The enum ncx_merge of a reduction that repeats OP, or -1.  A floating
   minimum or maximum gives NCX_MERGE_BEST_REAL.  */
int ncx_merge_of (const struct ncx_op *op);

/* Is EFFECT, through a pointer with that ANCHOR, in the array that a clause
   gives as SECTION?  */
bool ncx_section_holds (struct ncx_value *section,
                        const struct ncx_effect *effect,
                        struct ncx_value *anchor);

/* Does SUMMAND name what OP accesses, or else the variable that it sets?  */
bool ncx_summand_names (const struct ncx_summand *summand,
                        const struct ncx_op *op);

/* Does a reduction clause around LOOP, with any operator, name that?  */
bool ncx_loop_reduces (const struct ncx_loop *loop, const struct ncx_op *op);

/* The advice for a variable of a reduction clause that keeps its loop in
   order.  */
#define NCX_REDUCTION_LIMITS                                                  \
  "'reduction' cannot be honoured here: it takes sums that the loop only "    \
  "adds to"

/* Does a reduction(+) clause name what ACCESS loads or stores?  */
bool ncx_address_is_summand (const struct ncx_plan *plan,
                             const struct ncx_op *access);

/* Does one name the variable that the root's PHI carries?  */
bool ncx_phi_is_summand (const struct ncx_plan *plan,
                         const struct ncx_op *phi);

/* How a clause would name what ACCESS touches: one element, or with
   IS_SECTION its array.  What only the user knows is in capitals.  */
const char *ncx_summand_spell (const struct ncx_op *access, bool is_section);

/* The number of a new buffer of terms.  */
int ncx_plan_add_buffer (struct ncx_plan *plan);

/* Before NEXT, hand to the runtime the TERM that OPERATION adds or subtracts.
   PLACE is the element of an array section, or NULL.  */
void ncx_term_insert (struct ncx_op *next, const struct ncx_op *operation,
                      struct ncx_value *term, struct ncx_value *place,
                      int buffer);

/* How many entries of its buffer the TERM takes.  */
int ncx_term_entries (const struct ncx_plan *plan, const struct ncx_op *term);

#ifdef __cplusplus
}
#endif

#endif
