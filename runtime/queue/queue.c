/* Which nests wait, and what makes them run.  */

#include "queue/queue.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "footprint/forms.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "queue/handlers.h"
#include "queue/tiles.h"
#include "queue/tiling.h"

enum
{
  CAPACITY = 4096,
  /* Each part costs a walk over all tasks, and leaves their ends ragged.  */
  MOST_PARTS = 64,
  /* In multiples of NCX_MIN_WORK: less does not repay being described.  */
  LEAST_WORK = 4,
  /* After this many calls in a row that were not tiled, a nest starts a queue
     only now and then.  */
  PATIENCE = 4,
  RETRY = 32,
  /* Stands in errno for what a waiting nest may put there.  */
  ERRNO_PENDING = INT_MIN
};

struct queue
{
  int count, parts;
  struct ncx_areas areas, dead;
  struct ncx_task *tasks[CAPACITY];
};

/* NULL while nothing waits.  */
static _Thread_local struct queue *queue;

static void
note_outcome (struct ncx_site *site, bool was_tiled)
{
  unsigned misses = atomic_load_explicit (&site->misses, memory_order_relaxed);
  atomic_store_explicit (&site->misses, was_tiled ? 0 : misses + 1,
                         memory_order_relaxed);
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
      note_outcome (task->site, task->was_tiled);
      ncx_task_finish (task, k == taken->count - 1 ? last_results : NULL);
      if (errno != ERRNO_PENDING)
        error = errno;
    }
  return error;
}

/* Run all that waits.  Only the last task can have results.  */

static void
flush (struct ncx_result *last_results)
{
  struct queue *taken = queue;
  if (!taken)
    return;
  queue = NULL;
  __atomic_fetch_sub (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);

  int latest = errno;
  ncx_tiles_run (taken->tasks, taken->count, &taken->dead);
  int error = finish_tasks (taken, last_results);
  ncx_areas_release (&taken->areas);
  ncx_areas_release (&taken->dead);
  free (taken);
  errno = latest == ERRNO_PENDING ? error : latest;
}

static struct ncx_extent
extent_of (const void *address, size_t size)
{
  return (struct ncx_extent){ (uintptr_t)address, (uintptr_t)address + size };
}

static bool
run_part (struct ncx_extent bytes, bool write)
{
  /* A kernel's own callees may reach the runtime, and must find no queue.  */
  struct queue *taken = queue;
  int error = errno;
  queue = NULL;
  bool is_done
      = taken->parts++ < MOST_PARTS
        && ncx_tiles_run_part (taken->tasks, taken->count, bytes, write);
  queue = taken;
  queue->areas.count = 0;
  for (int k = 0; k < queue->count; k++)
    ncx_areas_add_all (&queue->areas, &queue->tasks[k]->areas);
  errno = error;
  return is_done;
}

static void
touch (struct ncx_extent bytes, bool write)
{
  if (queue
      && (ncx_extent_overlaps (bytes, extent_of (&errno, sizeof errno))
          || (ncx_areas_conflict (&queue->areas, bytes, write)
              && !run_part (bytes, write))))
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
      queue->count = queue->parts = 0;
      queue->areas = queue->dead = (struct ncx_areas){ 0 };
      __atomic_fetch_add (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
    }
  queue->tasks[queue->count++] = task;
  ncx_areas_add_all (&queue->areas, &task->areas);
  ncx_profile_count (task->site->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (task->site->line, NCX_COUNT_QUEUED, 1);
}

static bool
is_worth_a_look (struct ncx_site *site, int64_t work)
{
  if (ncx_settings.min_work == 0)
    return true;
  if (work / LEAST_WORK < ncx_settings.min_work)
    return false;
  unsigned misses = atomic_load_explicit (&site->misses, memory_order_relaxed);
  if (misses < PATIENCE || misses % RETRY == 0)
    return true;
  note_outcome (site, false);
  return false;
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

static bool
is_welcome (struct ncx_task *task)
{
  return !ncx_tiling_is_futile (task)
         && (queue
             || (ncx_tiling_is_promising (task)
                 && !ncx_handlers_are_near (task->kernel)))
         && has_current_tables (task)
         && !ncx_safety_test (task->site, &task->binding, task->work).fallback;
}

/* Put the call in the queue, or return false.  */

static bool
enqueue (struct ncx_site *site, const struct ncx_nest *nest,
         ncx_kernel *kernel, const int64_t *args, int64_t work)
{
  struct ncx_binding binding;
  if (ncx_map_is_over_budget || !(queue || is_worth_a_look (site, work))
      || !ncx_binding_init (&binding, nest, args))
    return false;

  int error = errno;
  struct ncx_task *task = ncx_task_make_whole (site, &binding, kernel, work);
  bool is_taken = task && is_welcome (task);
  if (is_taken)
    push (task);
  else if (task)
    ncx_task_cancel (task);
  if (!is_taken)
    note_outcome (site, false);
  errno
      = is_taken && nest->flags & NCX_NEST_SETS_ERRNO ? ERRNO_PENDING : error;
  return is_taken;
}

bool
ncx_queue_offer (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
                 const int64_t *args, struct ncx_result *results, int64_t work,
                 bool may_wait)
{
  may_wait = may_wait && ncx_task_can_wait (nest);
  if ((may_wait || (queue && ncx_task_can_join (nest)))
      && enqueue (ncx_site_get (state, nest), nest, kernel, args, work))
    {
      if (!may_wait || queue->count == CAPACITY)
        flush (results);
      return true;
    }
  flush (NULL);
  return ncx_run_locally (state, nest, kernel, args, results, work);
}
