/* Leaving errno as the loop would have, whatever order its trips run in.  An
   error is the last trip that set errno, and in the low bits to what; or 0. */

#ifndef NCX_GRAPH_ERRORS_H
#define NCX_GRAPH_ERRORS_H

#include <errno.h>
#include <stdatomic.h>

#include "ncx-abi-graph.h"

enum
{
  NCX_ERRNO_BITS = 16
};

/* Run all of BATCH, and raise *ERROR to what its trips set.  */
static inline void
ncx_batch_run (ncx_inspected_kernel *kernel, const int64_t *args,
               struct ncx_batch *batch, _Atomic int64_t *error)
{
  batch->error = &errno;
  while (batch->first < batch->end)
    {
      errno = 0;
      batch->trips_after_error = 0;
      kernel (args, batch);
      if (!errno)
        continue;
      int64_t last = batch->first - 1 - batch->trips_after_error,
              known = *error;
      int64_t trip = batch->trips ? batch->trips[last] : last;
      int64_t found = trip << NCX_ERRNO_BITS | errno;
      while (found > known
             && !atomic_compare_exchange_weak (error, &known, found))
        continue;
    }
}

static inline int
ncx_error_value (int64_t error, int before)
{
  return error ? (int)(error & ((1 << NCX_ERRNO_BITS) - 1)) : before;
}

#endif
