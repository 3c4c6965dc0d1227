/* A plan as the struct ncx_nest that the runtime reads.  */

#ifndef NCX_DESCRIBE_DESCRIBE_H
#define NCX_DESCRIBE_DESCRIBE_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_description
{
  struct ncx_nest *nest; /* With its tables behind it.  */
  size_t size;
  /* The first arguments of the nest.  The caller may add more, and then sets
     the nest's ARG_COUNT.  */
  NCX_VECTOR (struct ncx_value *) keys;
  const struct ncx_dry_run_plan *dry_run; /* Once it is planned.  */
};

/* NULL, with a refusal in PLAN, if it is beyond the runtime's limits.  */
struct ncx_description *ncx_plan_describe (struct ncx_plan *plan);

/* POLY in counters that start at their origins rather than at 0, as j does in
   `for (j = i; j < n; j++)'; and back.  */
const struct ncx_poly *ncx_poly_from_origins (const struct ncx_plan *plan,
                                              const struct ncx_poly *poly);
const struct ncx_poly *ncx_poly_to_origins (const struct ncx_plan *plan,
                                            const struct ncx_poly *poly);

/* Where REFERENCE is among the accesses of PLAN's description.  */
int ncx_plan_access_number (const struct ncx_plan *plan,
                            const struct ncx_reference *reference);

#ifdef __cplusplus
}
#endif

#endif
