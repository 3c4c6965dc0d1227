/* Reductions into the rows of a table of pointers.  */

#ifndef NCX_ANALYSIS_MEMORY_ROW_SUMS_H
#define NCX_ANALYSIS_MEMORY_ROW_SUMS_H

#include "analysis/plan.h"

struct ncx_row_sum;

struct ncx_row_sums
{
  NCX_VECTOR (struct ncx_row_sum *) all;
};

/* Before PLAN's references are found: address the rows that a clause names as
   if they lay end to end.  */
struct ncx_row_sums ncx_row_sums_flatten (struct ncx_plan *plan);

/* After that, make them private, or refuse.  The plan is wrong without this.
 */
bool ncx_row_sums_privatise (struct ncx_plan *plan, struct ncx_row_sums sums);

#endif
