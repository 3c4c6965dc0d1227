/* The one isl context, and the work that it may do.  Work is counted, never
   timed, so that a file compiles to the same code on any machine.  */

#ifndef NCX_ANALYSIS_BUDGET_H
#define NCX_ANALYSIS_BUDGET_H

#include <isl/ctx.h>
#include <stdbool.h>
#include <stdint.h>

/* The context, which may now do so many OPERATIONS: allocations and pivots.
   After those, isl returns null objects and isl_bool_error.  */
isl_ctx *ncx_budget_begin (int64_t operations);

/* Has isl failed since then?  */
bool ncx_budget_is_spent (void);

#endif
