/* The threads of this process.  */

#ifndef NCX_THREADS_POOL_H
#define NCX_THREADS_POOL_H

#include <stdbool.h>
#include <stdint.h>

/* Use COUNT threads from now on, unless OMP_NUM_THREADS is set or the pool is
   at work.  */
void ncx_pool_set_default (int count);

/* The number of threads, counting the caller.  */
int ncx_pool_size (void);

/* Take the pool.  False if there is one thread, if another caller has it, if
   the user's threads already fill the cores, or within a kernel or an
   OpenMP team: then work alone.  */
bool ncx_pool_acquire (void);
void ncx_pool_release (void);

/* Does any thread have it?  */
bool ncx_pool_is_held (void);

/* Bracket working alone, so that other callers know of it.  Calls nest.  */
void ncx_pool_begin_solo (void);
void ncx_pool_end_solo (void);

/* Do the items from FIRST up to END.  WORKER is below ncx_pool_size (), and 0
   for the caller; one worker's calls never overlap.  */
typedef void ncx_pool_task (void *data, int worker, int64_t first,
                            int64_t end);

/* Run TASK over COUNT items on the pool, which the caller
   holds.  Each thread starts on its own contiguous share, claiming several
   items at a time unless SINGLY, and then helps the others.  Workers use the
   caller's floating-point modes, and their exception flags come back.  */
void ncx_pool_share (int64_t count, bool singly, ncx_pool_task *task,
                     void *data);

/* Call FN for each index below COUNT, on the pool if it is free.  Any thread
   may call it.  */
void ncx_pool_for (int64_t count, void (*fn) (void *data, int64_t index),
                   void *data);

#endif
