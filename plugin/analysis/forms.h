/* Integer values as polynomials.  Narrow and unsigned arithmetic wraps, so a
   value is at first only congruent to its polynomial; the functions differ in
   how they get from there to equality.  All give NULL for "unknown".  */

#ifndef NCX_ANALYSIS_FORMS_H
#define NCX_ANALYSIS_FORMS_H

#include "analysis/plan.h"

struct ncx_reading
{
  const struct ncx_poly *poly;
  bool may_wrap;
  int generation;
};

/* VALUE as seen from within loop WHERE, modulo 2 to its precision.  */
struct ncx_reading ncx_form_congruent (struct ncx_plan *plan,
                                       struct ncx_value *value,
                                       const struct ncx_loop *where);

/* Its true value.  Where wrapping would be a slip, the plan gains a bound that
   rules it out.  */
const struct ncx_poly *ncx_form_exact (struct ncx_plan *plan,
                                       struct ncx_value *value,
                                       const struct ncx_loop *where);

/* Its true value, with no new bound: if it may wrap, through an index.  */
const struct ncx_poly *ncx_form_tolerant (struct ncx_plan *plan,
                                          struct ncx_value *value,
                                          const struct ncx_loop *where);

/* Make the run of PLAN conditional on LOW <= VALUE <= HIGH.  */
void ncx_plan_require (struct ncx_plan *plan, struct ncx_bound bound);

/* A new index, with no forms yet.  */
struct ncx_index *ncx_index_new (struct ncx_plan *plan,
                                 enum ncx_axis_kind kind,
                                 struct ncx_loop *loop);

/* The loop whose trips OP follows.  What precedes an inner loop's exit test
   runs even when that loop has no trips, so it counts as outside.  */
struct ncx_loop *ncx_op_loop (const struct ncx_op *op);

/* Beyond any real address or count, yet safe to add to.  */
#define NCX_HUGE (INT64_C (1) << 61)

#endif
