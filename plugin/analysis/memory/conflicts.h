/* Which loops of a nest are free of conflicts in memory, and under which
   run-time tests.  */

#ifndef NCX_ANALYSIS_MEMORY_CONFLICTS_H
#define NCX_ANALYSIS_MEMORY_CONFLICTS_H

#include "analysis/plan.h"

/* Fill in the tests that the root needs, making arrays private where that
   removes a conflict; or refuse.  */
bool ncx_plan_test_root (struct ncx_plan *plan);

/* Extend the tests to the counted inner LOOP, if it is likely to pass them.
   IS_SPLIT says that it would be cut into pieces, not just vectorised.  */
bool ncx_plan_test_inner (struct ncx_plan *plan, struct ncx_loop *loop,
                          bool is_split);

#endif
