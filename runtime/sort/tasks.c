/* Calling the comparator in tasks that can be abandoned by a longjmp; tasks.h
   says why.  One guarded sort runs at a time.  */

#include "sort/tasks.h"

#include <setjmp.h>
#include <stdatomic.h>

#include "threads/pool.h"

struct task
{
  void (*fn) (void *data, int64_t index);
  void *data;
};

static atomic_bool abandoned;
static _Thread_local jmp_buf *way_out;

/* Every task has its own way out, so that no jump passes over the pool.  */

static void
run_guarded (void *data, int64_t index)
{
  const struct task *task = data;
  jmp_buf *outer = way_out, here;

  if (abandoned)
    return;
  way_out = &here;
  if (!setjmp (here))
    task->fn (task->data, index);
  way_out = outer;
}

void
ncx_tasks_run (const struct ncx_order *order, int64_t count,
               void (*fn) (void *data, int64_t index), void *data)
{
  if (!order->guarded)
    {
      ncx_pool_for (count, fn, data);
      return;
    }
  ncx_pool_for (count, run_guarded, &(struct task){ fn, data });
  if (abandoned)
    ncx_tasks_abandon ();
}

void
ncx_tasks_abandon (void)
{
  if (!way_out)
    return;
  abandoned = true;
  longjmp (*way_out, 1);
}

void
ncx_tasks_resume (void)
{
  abandoned = false;
}
