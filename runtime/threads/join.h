/* What the caller collects from the workers of a nest.  WORKERS has one for
   each of COUNT threads, or NULL for a thread that did not come.  */

#ifndef NCX_THREADS_JOIN_H
#define NCX_THREADS_JOIN_H

#include "threads/worker.h"

/* In nanoseconds.  */
struct ncx_call_times
{
  int64_t busy;    /* Of all threads together.  */
  int64_t fastest; /* For the whole call, at the fastest thread's pace.  */
};

/* Estimate the times of the shared call of POINTS that has just ended.  */
struct ncx_call_times ncx_workers_time (struct ncx_worker *const *workers,
                                        int count, int64_t points);

/* Merge all partial results into those of the first worker, which must be
   there.  The pool helps only if MAY_SHARE.  */
void ncx_workers_merge (struct ncx_worker *const *workers, int count,
                        bool may_share);

#endif
