/* Which loops of a nest are free of conflicts in memory, and under which
   run-time tests.  */

#ifndef NCX_ANALYSIS_CONFLICTS_H
#define NCX_ANALYSIS_CONFLICTS_H

#include "analysis/plan.h"

/* Fill in the tests that the root needs, making arrays private where that
   removes a conflict; or refuse.  */
bool ncx_plan_test_root (struct ncx_plan *plan);

/* Extend the tests to the counted inner LOOP, if it is likely to pass them. */
bool ncx_plan_test_inner (struct ncx_plan *plan, struct ncx_loop *loop);

#endif
