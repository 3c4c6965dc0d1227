/* Offering a nest to the calling thread's queue (queue.c), on the threads
   target.  */

#ifndef NCX_QUEUE_QUEUE_H
#define NCX_QUEUE_QUEUE_H

#include "footprint/site.h"
#include "ncx-abi-queue.h"

/* Run the call or put it in the queue, and return true.  Nests are left
   waiting only if the code behind it HAS_HOOKS.  Or else run all that waits,
   and return false.  */
bool ncx_queue_offer (struct ncx_site *site, const struct ncx_nest *nest,
                      ncx_kernel *kernel, const int64_t *args,
                      struct ncx_result *results, int64_t work,
                      bool has_hooks);

#endif
