/* One reference in place of many that lie a fixed distance apart.  */

#ifndef NCX_ANALYSIS_MEMORY_HULLS_H
#define NCX_ANALYSIS_MEMORY_HULLS_H

#include "analysis/plan.h"

/* If PLAN has many references, put hulls in their place in its list.  Effects
   keep their own.  */
void ncx_plan_make_hulls (struct ncx_plan *plan);

/* Put back the members of the hulls in the arrays of TEST's references.  False
   if there are none.  */
bool ncx_plan_open_hulls (struct ncx_plan *plan, const struct ncx_test *test);

/* Likewise for the elements of private scratch, which the runtime would
   measure one by one in every launch.  Returns whether any were merged.  */
bool ncx_plan_merge_scratch (struct ncx_plan *plan);

#endif
