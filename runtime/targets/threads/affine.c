/* ncx_bands_run for threads.  libncx-mpi has its own.  */

#include "affine/call.h"
#include "profile/sampler.h"
#include "targets/threads/launch.h"
#include "threads/fresh-pages.h"
#include "threads/handlers.h"

bool
ncx_bands_run (void **state, const struct ncx_nest *nest,
               const struct ncx_bands *bands, void (*const *kernels) (void),
               const int64_t *args, const int64_t *values, int64_t work)
{
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  if (ncx_handlers_that_jump () || !ncx_launch_admit (state, nest, work))
    return false;

  ncx_fresh_pages_prepare (ncx_site_get (state, nest), nest, args, work);
  struct ncx_bands_call call = { .nest = nest,
                                 .bands = bands,
                                 .kernels = kernels,
                                 .args = args,
                                 .values = values,
                                 .work = work };
  int64_t start = ncx_clock ();
  bool ran = ncx_bands_run_locally (&call, state);
  ncx_launch_judge (state, nest, work, start, ran ? ncx_clock () - start : 0);
  return ran;
}
