/* ncx_bands_run for threads.  libncx-mpi has its own.  */

#include "affine/call.h"

bool
ncx_bands_run (void **state, const struct ncx_nest *nest,
               const struct ncx_bands *bands, void (*const *kernels) (void),
               const int64_t *args, const int64_t *values, int64_t work)
{
  struct ncx_bands_call call = { .nest = nest,
                                 .bands = bands,
                                 .kernels = kernels,
                                 .args = args,
                                 .values = values,
                                 .work = work };
  return ncx_bands_run_locally (&call, state);
}
