/* Loops with ordered stages on threads.  The launch is governed as any other
   is, so one that loses is left to the user's loop.  */

#include "ordered/call.h"
#include "targets/threads/launch.h"
#include "threads/pool.h"

void
ncx_ordered_offer (struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  if (!ncx_ordered_is_large (call, ncx_pool_size ())
      || !ncx_launch_admit (call->state, nest, call->work))
    return ncx_profile_count (call->site->line, NCX_COUNT_IN_PLACE, 1);
  int64_t start = ncx_clock (), alone = ncx_ordered_run_locally (call);
  ncx_launch_judge (call->state, nest, call->work, start, alone);
}
