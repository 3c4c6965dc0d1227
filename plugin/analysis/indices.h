/* A plan's indices and the bounds that it requires, each kept once.  */

#ifndef NCX_ANALYSIS_INDICES_H
#define NCX_ANALYSIS_INDICES_H

#include "analysis/plan.h"

/* Make the run of PLAN conditional on LOW <= VALUE <= HIGH.  */
void ncx_plan_require (struct ncx_plan *plan, struct ncx_bound bound);
bool ncx_plan_requires (const struct ncx_plan *plan,
                        const struct ncx_bound *bound);
/* That POLY, which VALUE is congruent to, fits VALUE's type.  */
struct ncx_bound ncx_bound_of_type (struct ncx_value *value,
                                    const struct ncx_poly *poly);

/* A new index, with no forms yet.  */
struct ncx_index *ncx_index_new (struct ncx_plan *plan,
                                 enum ncx_axis_kind kind,
                                 struct ncx_loop *loop);

/* The index of the given KIND that OP computes from A, B and C.  */
const struct ncx_poly *
ncx_index_derive (struct ncx_plan *plan, enum ncx_axis_kind kind,
                  struct ncx_op *op, const struct ncx_poly *a,
                  const struct ncx_poly *b, const struct ncx_poly *c);
/* An index that may be anything in VALUE's type.  */
const struct ncx_poly *ncx_index_for_any (struct ncx_plan *plan,
                                          struct ncx_value *value);
/* An index that is POLY wherever that fits TYPE.  */
const struct ncx_poly *ncx_index_fit (struct ncx_plan *plan, struct ncx_op *op,
                                      const struct ncx_poly *poly,
                                      struct ncx_type type);

/* The loop whose trips OP follows.  What precedes an inner loop's exit test
   runs even when that loop has no trips, so it counts as outside.  */
struct ncx_loop *ncx_op_loop (const struct ncx_op *op);

/* Beyond any real address or count, yet safe to add to.  */
#define NCX_HUGE (INT64_C (1) << 61)

#endif
