/* The one isl context, and the work that it may do.  Work is counted, never
   timed, so that a file compiles to the same code on any machine.  */

#ifndef NCX_ANALYSIS_BUDGET_H
#define NCX_ANALYSIS_BUDGET_H

#include <isl/ctx.h>
#include <stdbool.h>

/* A loop of so many OPERATIONS is about to be analysed, which earns some.  */
void ncx_budget_earn (int operations);

/* The context, ready for a question whose answer may make a loop parallel.
   When its share is spent, isl returns null objects and isl_bool_error.  */
isl_ctx *ncx_budget_begin_question (void);

/* The same for a search for a schedule, each of whose operations counts WEIGHT
   times.  It leaves a reserve for questions, and a larger one unless IS_NEEDED
   to make a loop parallel.  */
isl_ctx *ncx_budget_begin_search (int weight, bool is_needed);

/* Also end the present search if one of its numbers outgrows a word.  */
void ncx_budget_forbid_long_numbers (void);

/* Has isl failed since then?  */
bool ncx_budget_is_spent (void);

#endif
