/* Whether a nest is worth launching at all, on the threads target.

       if (!ncx_launch_admit (state, nest, work))
         return false;
       start = ncx_clock ();
       <test the nest, and run it if it is safe>
       ncx_launch_judge (state, nest, work, start, alone);

   Any thread may call these.  STATE is as in ncx-abi-launch.h.  */

#ifndef NCX_TARGETS_THREADS_LAUNCH_H
#define NCX_TARGETS_THREADS_LAUNCH_H

#include "footprint/site.h"

/* The ncx_meter of a single process.  */
struct ncx_reading ncx_launch_meter (bool drains);

/* False if this call is left to the user's loop: because launches have not
   paid lately, or so that the loop can be timed.  */
bool ncx_launch_admit (void **state, const struct ncx_nest *nest,
                       int64_t work);

/* The call that began at START is over.  ALONE is about what its kernel takes
   on one thread, or 0 if it fell back.  */
void ncx_launch_judge (void **state, const struct ncx_nest *nest, int64_t work,
                       int64_t start, int64_t alone);

#endif
