/* ncx_ordered_run for threads.  The launch is governed as any other is, so one
   that loses is left to the user's loop.  */

#include "ordered/call.h"
#include "profile/sampler.h"
#include "targets/threads/launch.h"
#include "threads/handlers.h"
#include "threads/pool.h"

int64_t
ncx_ordered_run (void **state, const struct ncx_nest *nest,
                 ncx_chunk_function *const *stages, const int64_t *args,
                 struct ncx_result *results, int64_t work, int flags,
                 int lead_results)
{
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_ordered_call call = { .stages = stages,
                                   .results = results,
                                   .work = work,
                                   .flags = flags,
                                   .lead_results = lead_results };
  if (!ncx_ordered_begin (&call, state, nest, args))
    return 0;
  if (ncx_ordered_is_large (&call, ncx_pool_size ())
      && !ncx_handlers_that_jump () && ncx_launch_admit (state, nest, work))
    {
      int64_t start = ncx_clock ();
      int64_t alone = ncx_ordered_run_locally (&call);
      ncx_launch_judge (state, nest, work, start, alone);
    }
  else
    ncx_profile_count (call.site->line, NCX_COUNT_IN_PLACE, 1);
  return ncx_ordered_end (&call);
}
