/* The queue of nests on the threads target, which lets a series of nests be
   fused and tiled in time without the compiler's help.

   A safe nest whose results are not needed at once is recorded as a task
   (task.c), and its launch returns.  Sequential code announces each access
   while anything waits (ncx-abi-queue.h).  What that depends on then runs: a
   slice of the waiting tasks if that is little, or else all (backlog.c).

     for (t = 0; t < 100; t++)
       { b = f (a);  a = g (b); }     200 tasks are queued
     print (a[5]);                    they run, in tiles that fit the cache

   A queue that begins with a step of an elimination is a panel (panel.c).  It
   takes only such steps, and the small nests between them run at once, after
   their slices.  A governor stops a nest from starting queues that do not
   pay.  */

#include "queue/queue.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "footprint/reach.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "profile/sampler.h"
#include "queue/ahead/threads.h"
#include "queue/backlog.h"
#include "queue/panel.h"
#include "queue/tiling.h"
#include "storage/twins.h"
#include "threads/handlers.h"
#include "threads/stack.h"

enum
{
  CAPACITY = 4096,
  LONGEST_CYCLE = 64, /* Of the nests of a time loop.  */
  /* In multiples of NCX_MIN_WORK: less does not repay being described.  */
  LEAST_WORK = 4,
  /* The operations that repay comparing an area of a task with one of the
     queue.  */
  WORK_PER_COMPARISON = 32,
  /* Tiles are taken to save at least this fraction of their own time, and
     register tiles all of it.  */
  TILES_GAIN = 3,
  /* A nest is small beside a queue that has so many times its work.  */
  SMALL_NEST = 8,
  /* Stands in errno for what a waiting nest may put there.  */
  ERRNO_PENDING = INT_MIN
};

struct queue
{
  struct ncx_backlog backlog;
  /* The work of its tasks, less that which would repay their bookkeeping.  It
     runs when that is used up, so many small nests cannot hide behind one.  */
  ncx_wide allowance;
  int64_t bookkeeping, running; /* Nanoseconds so far.  */
  struct ncx_areas areas, dead;
};

/* NULL while nothing waits.  */
static _Thread_local struct queue *queue;

static struct ncx_task *
task_at (const struct queue *in, int number)
{
  return in->backlog.entries[number].task;
}

/* Tell the governor of the nest that began the queue TAKEN whether it paid.
   Its tasks could have run one by one, or in the user's loops.  */

static void
judge (const struct queue *taken)
{
  struct ncx_site *starter = task_at (taken, 0)->site;
  ncx_wide all = 1, tiled = 0, untimed = 0, starters = 0, in_loops = 0;
  for (int k = 0; k < taken->backlog.count; k++)
    {
      const struct ncx_task *task = task_at (taken, k);
      int64_t timed = ncx_site_plain_time (task->site, task->work);
      all += task->work;
      tiled += task->was_tiled ? task->work : 0;
      untimed += timed ? 0 : task->work;
      starters += task->site == starter ? task->work : 0;
      in_loops += timed;
    }
  int gain = taken->backlog.entries->update ? 1 : TILES_GAIN;
  ncx_wide one_by_one = taken->running + taken->running * tiled / all / gain;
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
  for (int k = 0; k < taken->backlog.count; k++)
    {
      struct ncx_task *task = task_at (taken, k);
      ncx_task_finish (task,
                       k == taken->backlog.count - 1 ? last_results : NULL);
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
  int64_t planning = ncx_backlog_run (&taken->backlog, &taken->dead);
  taken->bookkeeping += planning;
  taken->running += ncx_clock () - start - planning;
  judge (taken);
  int error = finish_tasks (taken, last_results);
  ncx_backlog_release (&taken->backlog);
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

/* The queue, while some of it runs.  */
struct pause
{
  struct queue *taken;
  int error;
  int64_t start;
};

/* A kernel's own callees may reach the runtime, and must find no queue.  */

static struct pause
begin_pause (void)
{
  struct pause pause = { queue, errno, ncx_clock () };
  queue = NULL;
  return pause;
}

static void
end_pause (struct pause pause)
{
  queue = pause.taken;
  queue->allowance
      -= (ncx_wide)WORK_PER_COMPARISON * queue->backlog.slices.comparisons;
  queue->backlog.slices.comparisons = 0;
  queue->running += ncx_clock () - pause.start;
  errno = pause.error;
}

/* Must the queue run now, for lack of room or because its bookkeeping has
   outgrown its work?  */

static bool
is_full (void)
{
  return queue->backlog.count == CAPACITY
         || (queue->allowance < 0 && ncx_settings.min_work);
}

/* Run just enough that RECTANGLE may be read, and written if WRITE.  False if
   the whole queue must run.  */

static bool
clear (const struct ncx_rectangle *rectangle, bool write)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (clear, rectangle, write);
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct pause pause = begin_pause ();
  bool is_clear
      = ncx_backlog_clear_rectangle (&pause.taken->backlog, *rectangle, write);
  end_pause (pause);
  return is_clear && !is_full ();
}

/* Sequential code is about to read or WRITE COUNT runs of SIZE bytes from
   START on, STEP apart, so run what must come first.  */

static void
touch_runs (uintptr_t start, size_t size, int64_t step, size_t count,
            bool write)
{
  if (!queue && !ncx_ahead_has_series ())
    return;
  struct ncx_range range = { start, (ncx_wide)start + size - 1 };
  ncx_range_add (&range, step,
                 (struct ncx_interval){ 0, ncx_saturate (count - 1) });
  if (range.low < 0 || range.high >= NCX_ALL_MEMORY.high)
    return ncx_touch_all (NULL, 0);
  struct ncx_extent bytes = { range.low, range.high + 1 };
  if (ncx_extent_overlaps (bytes, extent_of (&errno, sizeof errno)))
    return ncx_touch_all (NULL, 0);
  ncx_ahead_touch (bytes, write);
  if (!queue || !ncx_areas_conflict (&queue->areas, bytes, write))
    return;
  struct ncx_rectangle rectangle
      = ncx_view_walk (queue->backlog.view, (int64_t)start, (int64_t)size,
                       step, step ? (int64_t)count : 1);
  if (!clear (&rectangle, write))
    flush (NULL);
}

static void
touch (struct ncx_extent bytes, bool write)
{
  touch_runs (bytes.low, bytes.high - bytes.low, 0, 1, write);
}

void
ncx_touch_walk (const void *first, size_t size, int64_t step, size_t count,
                bool write)
{
  if (count > 0)
    touch_runs ((uintptr_t)first, size, step, count, write);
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
  ncx_ahead_stop ();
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
push (struct ncx_task *task, bool is_step)
{
  if (!queue)
    {
      queue = ncx_allocate (1, sizeof *queue);
      queue->backlog.is_panel = is_step;
      __atomic_fetch_add (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
    }
  if (is_step && queue->backlog.is_panel)
    ncx_panel_copy_vector (task, &queue->areas);
  struct ncx_backlog_entry entry;
  ncx_backlog_entry_init (&entry, task);
  struct pause pause = begin_pause ();
  ncx_backlog_add (&pause.taken->backlog, entry);
  end_pause (pause);
  ncx_areas_add_all (&queue->areas, &task->areas);
  queue->allowance += task->work - (ncx_wide)LEAST_WORK * ncx_settings.min_work
                      - (ncx_wide)WORK_PER_COMPARISON * task->areas.count
                            * queue->areas.count;
  ncx_profile_count (task->site->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (task->site->line, NCX_COUNT_QUEUED, 1);
}

/* A small nest that is left to the user's loop would end a series of steps
   (ahead/threads.c).  */

static bool
may_begin_queue (struct ncx_site *site, int64_t work)
{
  return work / LEAST_WORK >= ncx_settings.min_work
             ? ncx_governor_allows (&site->queueing, work)
             : ncx_ahead_has_series ();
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

/* Does a call just like TASK wait?  Its tables have then not been written
   since its safety test, which may have read all of them.  */

static bool
repeats_waiting_call (const struct ncx_task *task)
{
  size_t size = task->binding.nest->key_count * sizeof *task->args;
  if (!queue || queue->backlog.sliced_work > 0 || !task->binding.forms->loads)
    return false;
  for (int k = 1; k <= queue->backlog.count && k <= LONGEST_CYCLE; k++)
    {
      const struct ncx_task *earlier
          = task_at (queue, queue->backlog.count - k);
      if (earlier->site == task->site
          && memcmp (earlier->args, task->args, size) == 0)
        return true;
    }
  return false;
}

/* The task and the safety test rest on the tables behind the nest's
   subscripts, so those must not be waiting to be written.  */

static bool
is_safe (struct ncx_task *task)
{
  return !(queue && ncx_task_tables_meet (task, &queue->areas))
         && (repeats_waiting_call (task)
             || !ncx_safety_test (task->site, &task->binding, task->work)
                     .fallback)
         && ncx_task_knows_objects (task);
}

/* Is TASK, which may be a step of an elimination, safe and likely to gain from
   waiting?  Only panels heed NCX_MEMORY.  If it starts a queue, hold signals
   back until that has run.  That may take long, so the program's own handlers,
   which are meant to be prompt, rule a queue out.  */

static bool
is_welcome (struct ncx_task *task, bool is_step)
{
  return (is_step || (!ncx_map_is_over_budget && !ncx_tiling_is_futile (task)))
         && (queue
             || ((is_step ? ncx_panel_is_promising (task)
                          : ncx_tiling_is_promising (task)
                                || ncx_ahead_has_series ())
                 && !ncx_twins_exist ()))
         && is_safe (task)
         && (queue || ncx_handlers_hold_back_unless_near (task->kernel));
}

static bool
is_small_beside_queue (const struct ncx_task *task)
{
  return (ncx_wide)task->work * SMALL_NEST <= queue->backlog.work;
}

/* Run TASK now, after the slices that it depends on, and free it.  False if it
   is unsafe, or if the whole queue must run first.  */

static bool
run_ahead (struct ncx_task *task, struct ncx_result *results)
{
  if (!is_small_beside_queue (task) || !is_safe (task))
    return false;
  struct ncx_backlog_entry entry;
  struct ncx_line *line = task->site->line;
  ncx_backlog_entry_init (&entry, task);
  struct pause pause = begin_pause ();
  bool is_clear = ncx_backlog_clear_for (&pause.taken->backlog, &entry);
  ncx_backlog_entry_release (&entry);
  if (is_clear)
    {
      int64_t start = line ? ncx_clock () : 0;
      ncx_run_boxes (task->run, &task->box, 1);
      ncx_task_finish (task, results);
      pause.error = errno;
      ncx_profile_count (line, NCX_COUNT_CALLS, 1);
      ncx_profile_count (line, NCX_COUNT_TIME,
                         line ? ncx_clock () - start : 0);
    }
  end_pause (pause);
  return is_clear;
}

/* Must the queue run before TASK, which may be a step of an elimination, can
   wait?  Steps begin a panel in place of a few small nests.  */

static bool
is_in_the_way (const struct ncx_task *task, bool is_step)
{
  if (queue->backlog.is_panel)
    return !is_step || queue->backlog.count >= ncx_panel_depth (task);
  return is_step && queue->backlog.work * SMALL_NEST <= task->work;
}

enum outcome
{
  DECLINED,
  QUEUED,
  RAN,
  MUST_FLUSH /* And may then be offered again.  */
};

/* Run or queue TASK, or else leave it to the caller to free.  Unless the
   caller HAS_HOOKS behind it, nothing will be left waiting.  */

static enum outcome
place (struct ncx_task *task, struct ncx_result *results, bool has_hooks)
{
  bool may_wait = has_hooks && ncx_task_can_wait (task->binding.nest);
  bool is_step = may_wait && ncx_panel_admits (task);
  if (queue && has_hooks && (queue->backlog.is_panel ? !is_step : !may_wait)
      && run_ahead (task, results))
    return RAN;
  if (queue && is_in_the_way (task, is_step))
    return MUST_FLUSH;
  if (!is_welcome (task, is_step && (!queue || queue->backlog.is_panel)))
    return DECLINED;
  push (task, is_step);
  return QUEUED;
}

/* Make a task of the call, and place it.  */

static enum outcome
enqueue (struct ncx_site *site, const struct ncx_nest *nest,
         ncx_kernel *kernel, const int64_t *args, struct ncx_result *results,
         int64_t work, bool has_hooks)
{
  struct ncx_binding binding;
  if (!(queue ? ncx_task_can_join (nest)
              : has_hooks && ncx_task_can_wait (nest)
                    && may_begin_queue (site, work))
      || !ncx_binding_init (&binding, nest, args))
    return DECLINED;

  int error = errno;
  int64_t start = ncx_clock (), running = queue ? queue->running : 0;
  struct ncx_task *task = ncx_task_make_whole (site, &binding, kernel, work);
  enum outcome outcome = task ? place (task, results, has_hooks) : DECLINED;
  if (outcome != RAN)
    errno = outcome == QUEUED && nest->flags & NCX_NEST_SETS_ERRNO
                ? ERRNO_PENDING
                : error;
  if (task && (outcome == DECLINED || outcome == MUST_FLUSH))
    ncx_task_cancel (task);
  charge_bookkeeping (site, work,
                      start + (queue ? queue->running - running : 0));
  return outcome;
}

bool
ncx_queue_offer (struct ncx_site *site, const struct ncx_nest *nest,
                 ncx_kernel *kernel, const int64_t *args,
                 struct ncx_result *results, int64_t work, bool has_hooks)
{
  enum outcome outcome
      = enqueue (site, nest, kernel, args, results, work, has_hooks);
  if (outcome == MUST_FLUSH)
    {
      flush (NULL);
      outcome = enqueue (site, nest, kernel, args, results, work, has_hooks);
    }
  if (outcome == QUEUED && !(has_hooks && ncx_task_can_wait (nest)))
    flush (results);
  else if (outcome == DECLINED || is_full ())
    flush (NULL);
  return outcome != DECLINED;
}
