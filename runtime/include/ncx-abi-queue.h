/* The part of the contract in ncx-abi.h that lets nests wait, on the threads
   target.  Each thread has its own queue.

   From a call of ncx_nest_queue on, generated code makes these tests, until it
   has called ncx_touch_all or ncx_nest_run.  It never leaves its function, or
   calls another, with nests waiting.

       if (ncx_queues_in_use)
         ncx_touch (NULL, p, sizeof *p, false);
       x = *p;
       if (ncx_queues_in_use)
         ncx_touch_all (NULL, 0);
       f ();

   A launch calls the runtime, however little work it has, if
   ncx_queues_in_use. When that returns false, or is ncx_nest_run, nothing is
   left waiting.  */

#ifndef NCX_ABI_QUEUE_H
#define NCX_ABI_QUEUE_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* More of enum ncx_nest_flag.  */
enum
{
  /* No operation of the kernel can fail, whatever the arrays hold, and its
     arguments have no padding.  So calls may run before they are made.  */
  NCX_NEST_TOTAL = 1 << 30,
  /* The kernel is much faster on NCX_INTERLEAVED_TRIPS trips together.  */
  NCX_NEST_INTERLEAVED = 1 << 29
};

enum
{
  NCX_INTERLEAVED_TRIPS = 16
};

/* How many threads have nests waiting or ahead, or a graph's values away.  */
extern int ncx_queues_in_use;

/* As ncx_nest_run, but it may return true with nests waiting: this one too,
   unless it has results.  */
bool ncx_nest_queue (void **state, const struct ncx_nest *nest,
                     ncx_kernel *kernel, const int64_t *args,
                     struct ncx_result *results, int64_t work);

/* Before a loop that has no tests, for one of its accesses: it will read, or
   WRITE, SIZE bytes at each STEP from FIRST on, COUNT times at most.

   On ranks it comes before the loop's first test, COUNT is exact, and WRITE
   promises that every bit is set and that all reads have been told of.  */
void ncx_touch_walk (const void *first, size_t size, int64_t step,
                     size_t count, bool write);

/* Before the waiting nests are run: nothing will read what they leave in the
   SIZE bytes at ADDRESS or, if SIZE is 0, in the heap block there.  */
void ncx_queue_forget (const void *address, size_t size);

#ifdef __cplusplus
}
#endif

#endif
