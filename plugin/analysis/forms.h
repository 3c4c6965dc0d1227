/* Integer values as polynomials.  Narrow and unsigned arithmetic wraps, so a
   value is at first only congruent to its polynomial; the functions differ in
   how they get from there to equality.  All give NULL for "unknown".  */

#ifndef NCX_ANALYSIS_FORMS_H
#define NCX_ANALYSIS_FORMS_H

#include "analysis/indices.h"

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

#endif
