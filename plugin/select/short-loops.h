/* Loops that are too short ever to pay for a launch.  */

#ifndef NCX_SELECT_SHORT_LOOPS_H
#define NCX_SELECT_SHORT_LOOPS_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A refused plan for LOOP if it is that short, and otherwise NULL.  */
struct ncx_plan *ncx_short_loop_refuse (const struct ncx_function *function,
                                        struct ncx_loop *loop);

/* Is LOOP like a time loop: do its inner loops write memory, and touch the
   same places whatever its counter?  */
bool ncx_loop_revisits_data (const struct ncx_function *function,
                             const struct ncx_loop *loop);

#ifdef __cplusplus
}
#endif

#endif
