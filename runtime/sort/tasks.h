/* Running code that calls the comparator, such that a comparison can be given
   up halfway.  That happens when it is about to read data on another rank.  */

#ifndef NCX_SORT_TASKS_H
#define NCX_SORT_TASKS_H

#include "sort/order.h"

/* As ncx_pool_for.  If ORDER is guarded and the sort is abandoned, the other
   tasks are skipped, and so is the rest of any task that the caller is in.  */
void ncx_tasks_run (const struct ncx_order *order, int64_t count,
                    void (*fn) (void *data, int64_t index), void *data);

/* Leave the calling thread's guarded task, if it is in one.  */
void ncx_tasks_abandon (void);

/* Allow guarded tasks to run again.  */
void ncx_tasks_resume (void);

#endif
