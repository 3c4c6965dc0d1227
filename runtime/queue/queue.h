/* The nests that wait on the calling thread, on the threads target.  */

#ifndef NCX_QUEUE_QUEUE_H
#define NCX_QUEUE_QUEUE_H

#include "ncx-abi-queue.h"

/* All of ncx_nest_queue if MAY_WAIT, and otherwise of ncx_nest_run.  */
bool ncx_queue_offer (void **state, const struct ncx_nest *nest,
                      ncx_kernel *kernel, const int64_t *args,
                      struct ncx_result *results, int64_t work, bool may_wait);

#endif
