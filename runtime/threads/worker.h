/* What one thread keeps while it runs pieces of a nest.  */

#ifndef NCX_THREADS_WORKER_H
#define NCX_THREADS_WORKER_H

#include "reduce/partial.h"
#include "threads/assertions.h"

struct ncx_worker
{
  const struct ncx_layout *layout;
  struct ncx_partial *partial;
  struct ncx_piece piece;
  struct ncx_failure *failure; /* If assertions are to be caught.  */
  int64_t origin; /* A box's first counter C means ORIGIN + PIECE.STEP * C.  */
  int64_t busy,
      points; /* Nanoseconds and points in the present shared call.  */
};

/* The bytes that a worker needs: a multiple of the cache line.  */
size_t ncx_worker_size (const struct ncx_layout *layout);

/* Make a worker in MEMORY, which is aligned to a cache line.  */
struct ncx_worker *ncx_worker_init (void *memory,
                                    const struct ncx_layout *layout);

/* Run the points of BOX from FIRST up to END, counted in row-major order, and
   fold their results into RESULTS.  Changes errno.  */
void ncx_worker_run (struct ncx_worker *worker,
                     const struct ncx_binding *binding, ncx_kernel *kernel,
                     const struct ncx_box *box, int64_t first, int64_t end,
                     struct ncx_result *results);

/* Add the terms that are still buffered to the worker's partial result.  */
void ncx_worker_flush (struct ncx_worker *worker);

#endif
