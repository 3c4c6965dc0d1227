/* The queue of nests on the threads target, which lets a series of nests be
   fused and tiled in time without the compiler's help.

   A safe nest whose results are not needed at once is recorded as a task
   (task.c), and its launch returns.  Sequential code announces each access
   while anything waits (ncx-abi-queue.h), and one that conflicts with a task
   runs the queue (tiles.c).

     for (t = 0; t < 100; t++)
       { b = f (a);  a = g (b); }     200 tasks are queued
     print (a[5]);                    they run, in tiles that fit the cache

   An access near one end of the arrays, such as a boundary condition, runs
   only that edge of each task.  A governor stops a nest from starting queues
   that do not pay.  */

#include "queue/queue.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "footprint/forms.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "profile/sampler.h"
#include "queue/tiles.h"
#include "queue/tiling.h"
#include "storage/twins.h"
#include "threads/handlers.h"
#include "threads/stack.h"

enum
{
  CAPACITY = 4096,
  /* Each edge that is run early costs a walk over all tasks, and leaves their
     ends ragged.  */
  MOST_EDGES = 64,
  LONGEST_CYCLE = 64, /* Of the nests of a time loop.  */
  /* In multiples of NCX_MIN_WORK: less does not repay being described.  */
  LEAST_WORK = 4,
  /* The operations that repay comparing an area of a task with one of the
     queue.  */
  WORK_PER_COMPARISON = 32,
  /* Tiles are taken to save at least this fraction of their own time.  */
  TILES_GAIN = 3,
  /* Stands in errno for what a waiting nest may put there.  */
  ERRNO_PENDING = INT_MIN
};

struct queue
{
  int count, edges;
  /* The work of its tasks, less that which would repay their bookkeeping.  It
     runs when that is used up, so many small nests cannot hide behind one.  */
  ncx_wide allowance;
  int64_t bookkeeping, running; /* Nanoseconds so far.  */
  struct ncx_areas areas, dead;
  struct ncx_task *tasks[CAPACITY];
};

/* NULL while nothing waits.  */
static _Thread_local struct queue *queue;

/* Tell the governor of the nest that began the queue TAKEN whether it paid.
   Its tasks could have run one by one, or in the user's loops.  */

static void
judge (const struct queue *taken)
{
  struct ncx_site *starter = taken->tasks[0]->site;
  ncx_wide all = 1, tiled = 0, untimed = 0, starters = 0, in_loops = 0;
  for (int k = 0; k < taken->count; k++)
    {
      const struct ncx_task *task = taken->tasks[k];
      int64_t timed = ncx_site_plain_time (task->site, task->work);
      all += task->work;
      tiled += task->was_tiled ? task->work : 0;
      untimed += timed ? 0 : task->work;
      starters += task->site == starter ? task->work : 0;
      in_loops += timed;
    }
  ncx_wide one_by_one
      = taken->running + taken->running * tiled / all / TILES_GAIN;
  in_loops += one_by_one * untimed / all;
  in_loops = ncx_max (in_loops, one_by_one / 4);
  ncx_governor_record (&starter->queueing, ncx_saturate (starters),
                       taken->bookkeeping + taken->running,
                       ncx_saturate (ncx_min (one_by_one, in_loops)));
}

/* A task remembers errno as its call found it.  So the last value that is not
   the stand-in is the one that running in order would have left.  */

static int
finish_tasks (struct queue *taken, struct ncx_result *last_results)
{
  int error = ERRNO_PENDING;
  for (int k = 0; k < taken->count; k++)
    {
      struct ncx_task *task = taken->tasks[k];
      ncx_task_finish (task, k == taken->count - 1 ? last_results : NULL);
      if (errno != ERRNO_PENDING)
        error = errno;
    }
  return error;
}

/* Run all that waits.  Only the last task can have results.  */

static void
run_all (struct ncx_result *last_results)
{
  struct queue *taken = queue;
  queue = NULL;
  __atomic_fetch_sub (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);

  NCX_ACTIVITY (NCX_IN_RUNTIME);
  int latest = errno;
  int64_t start = ncx_clock ();
  int64_t planning = ncx_tiles_run (taken->tasks, taken->count, &taken->dead);
  taken->bookkeeping += planning;
  taken->running += ncx_clock () - start - planning;
  judge (taken);
  int error = finish_tasks (taken, last_results);
  ncx_areas_release (&taken->areas);
  ncx_areas_release (&taken->dead);
  free (taken);
  errno = latest == ERRNO_PENDING ? error : latest;
}

/* Run all that waits, if anything does, and let signals in again.  */

static void
flush (struct ncx_result *last_results)
{
  if (!queue)
    return;
  if (ncx_stack_is_tight ())
    NCX_STACK_CALL (run_all, last_results);
  else
    run_all (last_results);
  ncx_handlers_admit ();
}

static struct ncx_extent
extent_of (const void *address, size_t size)
{
  return (struct ncx_extent){ (uintptr_t)address, (uintptr_t)address + size };
}

/* Run just enough of each task that BYTES may be read, and written if WRITE.
   False if the whole queue must run.  */

static bool
run_edge (const struct ncx_extent *bytes, bool write)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (run_edge, bytes, write);
  /* A kernel's own callees may reach the runtime, and must find no queue.  */
  struct queue *taken = queue;
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  int error = errno;
  int64_t start = ncx_clock ();
  queue = NULL;
  bool is_done
      = taken->edges++ < MOST_EDGES
        && ncx_tiles_run_edge (taken->tasks, taken->count, *bytes, write);
  queue = taken;
  queue->areas.count = 0;
  for (int k = 0; k < queue->count; k++)
    ncx_areas_add_all (&queue->areas, &queue->tasks[k]->areas);
  queue->running += ncx_clock () - start;
  errno = error;
  return is_done;
}

/* Sequential code is about to read or WRITE BYTES, so run what must come
   first.  */

static void
touch (struct ncx_extent bytes, bool write)
{
  if (queue
      && (ncx_extent_overlaps (bytes, extent_of (&errno, sizeof errno))
          || (ncx_areas_conflict (&queue->areas, bytes, write)
              && !run_edge (&bytes, write))))
    flush (NULL);
}

void
ncx_touch (struct ncx_window *window, const void *address, size_t size,
           bool write)
{
  (void)window;
  touch (extent_of (address, size), write);
}

void
ncx_touch_all (const char *file, int line)
{
  (void)file;
  (void)line;
  flush (NULL);
}

size_t
ncx_stream_copy (void *to, const void *from, size_t size, const char *file,
                 int line)
{
  (void)file;
  (void)line;
  touch (extent_of (from, size), false);
  touch (extent_of (to, size), true);
  return size;
}

size_t
ncx_stream_fill (void *to, int byte, size_t size, const char *file, int line)
{
  (void)byte;
  (void)file;
  (void)line;
  touch (extent_of (to, size), true);
  return size;
}

void
ncx_queue_forget (const void *address, size_t size)
{
  struct ncx_extent bytes = extent_of (address, size);
  if (queue
      && (size
          || (ncx_storage_is_current () && ncx_storage_find (bytes.low, &bytes)
              && bytes.low == (uintptr_t)address)))
    ncx_areas_add (&queue->dead, (struct ncx_area){ .touched = bytes });
}

static void
push (struct ncx_task *task)
{
  if (!queue)
    {
      queue = ncx_reallocate (NULL, 1, sizeof *queue);
      queue->count = queue->edges = 0;
      queue->allowance = queue->bookkeeping = queue->running = 0;
      queue->areas = queue->dead = (struct ncx_areas){ 0 };
      __atomic_fetch_add (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
    }
  queue->tasks[queue->count++] = task;
  ncx_areas_add_all (&queue->areas, &task->areas);
  queue->allowance += task->work - (ncx_wide)LEAST_WORK * ncx_settings.min_work
                      - (ncx_wide)WORK_PER_COMPARISON * task->areas.count
                            * queue->areas.count;
  ncx_profile_count (task->site->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (task->site->line, NCX_COUNT_QUEUED, 1);
}

/* Must the queue run now, for lack of room or because its bookkeeping has
   outgrown its work?  */

static bool
is_full (void)
{
  return queue->count == CAPACITY
         || (queue->allowance < 0 && ncx_settings.min_work);
}

static bool
may_begin_queue (struct ncx_site *site, int64_t work)
{
  return work / LEAST_WORK >= ncx_settings.min_work
         && ncx_governor_allows (&site->queueing, work);
}

/* The time from START on was spent on describing a call of SITE.  */

static void
charge_bookkeeping (struct ncx_site *site, int64_t work, int64_t start)
{
  int64_t spent = ncx_clock () - start, plain = ncx_governor_estimate (work);
  if (queue)
    queue->bookkeeping += spent;
  else
    ncx_governor_record (&site->queueing, work, plain + spent, plain);
}

/* The task and the safety test rest on the tables behind the nest's
   subscripts, so those must not be waiting to be written.  */

static bool
has_current_tables (struct ncx_task *task)
{
  const struct ncx_forms *forms = ncx_binding_forms (&task->binding);
  for (uint64_t loads = forms->loads; queue && loads; loads &= loads - 1)
    for (int k = 0; k < task->patch_count; k++)
      if (task->patches[k].access == forms->axes[ncx_axis_first (loads)].access
          && ncx_areas_conflict (
              &queue->areas, ncx_patch_hull (&task->patches[k], &task->box),
              false))
        return false;
  return true;
}

/* Does a call just like TASK wait?  Its tables have then not been written
   since its safety test, which may have read all of them.  */

static bool
repeats_waiting_call (const struct ncx_task *task)
{
  size_t size = task->binding.nest->key_count * sizeof *task->args;
  if (!queue || queue->edges > 0 || !task->binding.forms->loads)
    return false;
  for (int k = 1; k <= queue->count && k <= LONGEST_CYCLE; k++)
    {
      const struct ncx_task *earlier = queue->tasks[queue->count - k];
      if (earlier->site == task->site
          && memcmp (earlier->args, task->args, size) == 0)
        return true;
    }
  return false;
}

/* Is TASK safe, and likely to gain from waiting?  If it starts a queue, hold
   signals back until that has run.  That may take long, so the program's own
   handlers, which are meant to be prompt, rule a queue out.  */

static bool
is_welcome (struct ncx_task *task)
{
  return !ncx_tiling_is_futile (task)
         && (queue || (ncx_tiling_is_promising (task) && !ncx_twins_exist ()))
         && has_current_tables (task)
         && (repeats_waiting_call (task)
             || !ncx_safety_test (task->site, &task->binding, task->work)
                     .fallback)
         && ncx_task_knows_objects (task)
         && (queue || ncx_handlers_hold_back_unless_near (task->kernel));
}

/* Put the call in the queue, or return false.  */

static bool
enqueue (struct ncx_site *site, const struct ncx_nest *nest,
         ncx_kernel *kernel, const int64_t *args, int64_t work)
{
  struct ncx_binding binding;
  if (ncx_map_is_over_budget || !(queue || may_begin_queue (site, work))
      || !ncx_binding_init (&binding, nest, args))
    return false;

  int error = errno;
  int64_t start = ncx_clock ();
  struct ncx_task *task = ncx_task_make_whole (site, &binding, kernel, work);
  bool is_taken = task && is_welcome (task);
  if (is_taken)
    push (task);
  else if (task)
    ncx_task_cancel (task);
  charge_bookkeeping (site, work, start);
  errno
      = is_taken && nest->flags & NCX_NEST_SETS_ERRNO ? ERRNO_PENDING : error;
  return is_taken;
}

bool
ncx_queue_offer (struct ncx_site *site, const struct ncx_nest *nest,
                 ncx_kernel *kernel, const int64_t *args,
                 struct ncx_result *results, int64_t work, bool may_wait)
{
  may_wait = may_wait && ncx_task_can_wait (nest);
  if ((may_wait || (queue && ncx_task_can_join (nest)))
      && enqueue (site, nest, kernel, args, work))
    {
      if (!may_wait || is_full ())
        flush (results);
      return true;
    }
  flush (NULL);
  return false;
}
