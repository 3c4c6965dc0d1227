/* Blocks of steps that run ahead on the threads target; see cycle.c.

   A large nest with results begins a series.  Any call of a function ends it,
   and so does an access of sequential code to its data.  The predicted calls
   are therefore those of a loop that has done nothing else for a while, and
   their arrays are still there.  */

#include "queue/ahead/threads.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "footprint/reach.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "ncx-abi-queue.h"
#include "profile/sampler.h"
#include "queue/ahead/checkpoint.h"
#include "queue/tiles.h"
#include "queue/tiling.h"
#include "storage/twins.h"
#include "threads/handlers.h"
#include "threads/pool.h"
#include "threads/stack.h"
#include "threads/team.h"

enum
{
  /* Steps that pass over their data more often have enough to tile.  */
  MOST_PASSES = 6
};

struct series
{
  struct ncx_cycle cycle;
  struct ncx_areas areas; /* What its calls touch.  */
  struct ncx_checkpoint checkpoint;
  /* The block that has run ahead, of which the program has TAKEN some.  */
  struct ncx_task **tasks;
  int length, taken;
};

/* Only a program's sole thread runs ahead, so one series is enough.  */
static struct series series;
static atomic_bool is_held;
static _Thread_local bool is_holder;

bool
ncx_ahead_has_series (void)
{
  return is_holder;
}

static struct ncx_task *
make_task (const struct ncx_cycle_call *call)
{
  struct ncx_binding binding;
  return ncx_binding_init (&binding, call->nest, call->args)
             ? ncx_task_make_whole (call->site, &binding, call->kernel,
                                    call->work)
             : NULL;
}

static void
cancel_tasks (struct ncx_task **tasks, int first, int end)
{
  for (int k = first; k < end; k++)
    ncx_task_cancel (tasks[k]);
  free (tasks);
}

/* Tasks for COUNT calls of the cycle from FIRST on, or NULL.  They leave errno
   zero unless they set it.  */

static struct ncx_task **
make_tasks (int first, int count)
{
  struct ncx_task **tasks
      = ncx_allocate (count + 1, sizeof (struct ncx_task *));
  for (int k = 0; k < count; k++)
    {
      errno = 0;
      if (!(tasks[k] = make_task (ncx_cycle_at (&series.cycle, first + k))))
        return cancel_tasks (tasks, 0, k), NULL;
    }
  return tasks;
}

static bool
writes_conditionally (const struct ncx_task *task)
{
  int both = NCX_ACCESS_WRITE | NCX_ACCESS_CONDITIONAL;
  for (int k = 0; k < task->binding.nest->accesses.count; k++)
    if ((ncx_binding_access (&task->binding, k)->flags & both) == both)
      return true;
  return false;
}

static bool
lies_in_one_object (const struct ncx_task *task, const struct ncx_patch *patch,
                    struct ncx_extent hull)
{
  struct ncx_extent block;
  return ncx_binding_access (&task->binding, patch->access)->object_size > 0
         || (ncx_storage_is_current ()
             && ncx_storage_find_holder (hull.low, &block)
             && hull.high <= block.high);
}

/* Add the rows of PATCH, which are blocks of their own, to ADDRESSES.  */

static void
append_rows (struct ncx_set *addresses, const struct ncx_patch *patch)
{
  int64_t stride = patch->stride ? patch->stride : patch->length;
  for (int64_t x = patch->box.first[0]; x < patch->box.end[0]; x++)
    for (int64_t at = 0; at < patch->length; at += stride)
      {
        int64_t start = patch->start + patch->slope[0] * x + at;
        ncx_set_append (addresses,
                        (struct ncx_segment){ start, start + patch->width });
      }
}

/* Add to the checkpoint what TASK may write.  False if that might take in
   bytes of other objects, which may change meanwhile or not exist.  */

static bool
add_writes (struct ncx_task *task)
{
  struct ncx_set *addresses = &series.checkpoint.addresses;
  for (int k = 0; k < task->patch_count; k++)
    {
      const struct ncx_patch *patch = &task->patches[k];
      struct ncx_extent hull = ncx_patch_hull (patch, &task->box);
      const struct ncx_forms *forms = ncx_binding_forms (&task->binding);
      if (!patch->write || hull.low == hull.high)
        continue;
      if (lies_in_one_object (task, patch, hull)
          || (!forms->loads && !writes_conditionally (task)))
        ncx_set_append (addresses,
                        (struct ncx_segment){ hull.low, hull.high });
      else if (forms->loads == forms->pointers && patch->slope[0]
               && !writes_conditionally (task))
        append_rows (addresses, patch);
      else
        return false;
    }
  return true;
}

/* Would tiles gain from TASKS, which are one period?  */

static bool
is_promising (struct ncx_task *const *tasks)
{
  ncx_wide traffic = 0, bytes = ncx_areas_bytes (&series.areas);
  int steps = 0;
  for (int k = 0; k < series.cycle.period; k++)
    {
      if (ncx_tiling_is_futile (tasks[k]))
        return false;
      traffic += ncx_areas_bytes (&tasks[k]->areas);
      steps += tasks[k]->binding.nest->results.count > 0;
    }
  return !ncx_settings.min_work
         || (bytes > ncx_settings.cache * ncx_pool_size ()
             && traffic <= bytes * steps * MOST_PASSES);
}

/* Can they run again and again, and be undone?  Another thread might be
   writing between their bytes, and a file must never be ahead.  */

static bool
prepare_checkpoint (struct ncx_task *const *tasks)
{
  series.checkpoint.addresses.count = 0;
  for (int k = 0; k < series.cycle.period; k++)
    if (ncx_task_tables_meet (tasks[k], &series.areas)
        || ncx_safety_test (tasks[k]->site, &tasks[k]->binding, tasks[k]->work)
               .fallback
        || !ncx_task_knows_objects (tasks[k]) || !add_writes (tasks[k]))
      return false;
  ncx_set_sort (&series.checkpoint.addresses);
  return !ncx_mappings && !ncx_twins_exist () && !fegetexcept ()
         && !ncx_team_has_company ()
         && ncx_checkpoint_reserve (&series.checkpoint, 1);
}

static bool
has_exact_results (struct ncx_task *const *tasks, int count)
{
  size_t size;
  for (int k = 0; k < count; k++)
    if (tasks[k]->binding.nest->flags & NCX_NEST_ORDERED
        && ncx_cycle_needs_order (tasks[k]->binding.nest,
                                  ncx_run_collect (tasks[k]->run, &size)))
      return false;
  return true;
}

/* Run the next LENGTH calls as a block, or else change nothing.  */

static bool
run_block (int length)
{
  struct ncx_task **tasks = make_tasks (0, length);
  if (!tasks)
    return false;
  for (int k = 0; k < series.cycle.period; k++)
    ncx_areas_add_all (&series.areas, &tasks[k]->areas);
  if (!is_promising (tasks) || !prepare_checkpoint (tasks)
      || !ncx_handlers_hold_back_unless_near (tasks[0]->kernel))
    return cancel_tasks (tasks, 0, length), false;

  ncx_checkpoint_take (&series.checkpoint);
  ncx_tiles_run (tasks, length, NULL);
  ncx_checkpoint_hide_flags (&series.checkpoint);
  if (!has_exact_results (tasks, length))
    {
      ncx_checkpoint_restore (&series.checkpoint);
      cancel_tasks (tasks, 0, length);
      ncx_handlers_admit ();
      return false;
    }
  if (!tasks[0]->was_tiled && !tasks[length - 1]->was_tiled)
    ncx_cycle_back_off (&series.cycle);
  series.tasks = tasks;
  series.length = length;
  series.taken = 0;
  return true;
}

static void
end_block (void)
{
  cancel_tasks (series.tasks, series.taken, series.length);
  series.tasks = NULL;
  series.length = series.taken = 0;
  ncx_handlers_admit ();
}

/* A block begins after a nest with results, so the queue is empty.  */

static bool
begin_block (void)
{
  int length = ncx_cycle_plan (&series.cycle), error = errno;
  if (length > 0 && !run_block (length))
    ncx_cycle_back_off (&series.cycle);
  errno = error;
  return series.length > 0;
}

static void
deliver (const struct ncx_cycle_call *call, struct ncx_result *results)
{
  int error = errno;
  ncx_profile_count (call->site->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (call->site->line, NCX_COUNT_AHEAD, 1);
  ncx_cycle_add (&series.cycle, call);
  ncx_task_finish (series.tasks[series.taken++], results);
  error = errno ? errno : error;
  if (series.taken == series.length)
    {
      ncx_checkpoint_commit (&series.checkpoint);
      end_block ();
    }
  errno = error;
}

bool
ncx_ahead_take (const struct ncx_cycle_call *call, struct ncx_result *results)
{
  if (!is_holder)
    return false;
  if (ncx_cycle_expects (&series.cycle, call)
      && (series.length > 0 || begin_block ()))
    return deliver (call, results), true;
  if (series.length > 0 || !ncx_cycle_admits (call->nest))
    ncx_ahead_stop ();
  return false;
}

/* Less work cannot outgrow the caches.  A handler that jumps would leave the
   loop unseen.  */

static bool
begin_series (const struct ncx_cycle_call *call)
{
  is_holder = call->nest->results.count > 0
              && (!ncx_settings.min_work
                  || call->work >= ncx_settings.cache / 2 * ncx_pool_size ())
              && ncx_cycle_admits (call->nest) && !ncx_handlers_that_jump ()
              && !atomic_exchange (&is_held, true);
  if (is_holder)
    __atomic_fetch_add (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
  return is_holder;
}

void
ncx_ahead_note (const struct ncx_cycle_call *call)
{
  if (!is_holder && !begin_series (call))
    return;
  int error = errno;
  if (!ncx_cycle_add (&series.cycle, call))
    {
      struct ncx_task *task = make_task (call);
      if (task)
        {
          ncx_areas_add_all (&series.areas, &task->areas);
          ncx_task_cancel (task);
        }
      else
        ncx_ahead_stop ();
    }
  errno = error;
}

void
ncx_ahead_touch (struct ncx_extent bytes, bool write)
{
  if (is_holder && ncx_areas_conflict (&series.areas, bytes, write))
    ncx_ahead_stop ();
}

/* Run the calls that were taken again, from the checkpoint.  The program has
   their results and their errno already.  */

static void
roll_back (void)
{
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_task *first = series.tasks[series.taken];
  struct ncx_task **tasks = make_tasks (-series.taken, series.taken);
  if (!tasks)
    ncx_fatal (ncx_nest_file (first->binding.nest), first->binding.nest->line,
               "out of memory");
  ncx_profile_count (first->site->line, NCX_COUNT_ROLLBACKS, 1);
  ncx_checkpoint_restore (&series.checkpoint);
  ncx_tiles_run (tasks, series.taken, NULL);
  cancel_tasks (tasks, 0, series.taken);
}

void
ncx_ahead_stop (void)
{
  if (!is_holder)
    return;
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (ncx_ahead_stop, 0);
      return;
    }

  int error = errno;
  if (series.length > 0)
    roll_back ();
  ncx_cycle_end (&series.cycle, series.length);
  ncx_areas_release (&series.areas);
  ncx_checkpoint_release (&series.checkpoint);
  __atomic_fetch_sub (&ncx_queues_in_use, 1, __ATOMIC_RELAXED);
  if (series.length > 0)
    end_block ();
  is_held = is_holder = false;
  errno = error;
}
