/* Tasks that wait: running slices of them (slices.c) while that is cheap, and
   the rest as a panel (panel.c) or in tiles (tiles.c).

   Slices run with little parallelism and no tiles, and each makes the next
   larger.  So they may take only a share of the work that has waited, which
   is smaller the more threads there are.  That sets the depth of a batch.  */

#include "queue/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "queue/panel.h"
#include "queue/tiles.h"
#include "queue/update.h"
#include "threads/pool.h"

enum
{
  /* The share is one in so many for each thread, and for one more.  */
  SHARES_PER_THREAD = 4,
  TEST_SHARES = 2 /* Under NCX_MIN_WORK=0.  */
};

void
ncx_backlog_add (struct ncx_backlog *backlog, struct ncx_backlog_entry entry)
{
  if (backlog->count == backlog->capacity)
    {
      backlog->capacity = 2 * backlog->capacity + 16;
      backlog->entries
          = ncx_reallocate (backlog->entries, backlog->capacity, sizeof entry);
    }
  if (backlog->count == 0 && !backlog->earlier)
    backlog->view = ncx_view_for (entry.task);
  struct ncx_backlog_entry *added = &backlog->entries[backlog->count++];
  *added = entry;
  backlog->work += (ncx_wide)entry.trip_work * ncx_set_size (&entry.trips);
  if (!backlog->is_panel || !entry.trips.count)
    return;

  struct ncx_rectangle source;
  ncx_backlog_entry_trace (added, backlog->view);
  if (entry.task->binding.nest->flags & NCX_NEST_UPDATES
      && ncx_update_find_source (added, &source)
      && ncx_backlog_clear_rectangle (backlog, source, false))
    ncx_update_prepare (added, backlog->view);
}

static void
finish_earlier (struct ncx_backlog *backlog)
{
  if (backlog->earlier)
    ncx_backlog_run (backlog->earlier, NULL);
  backlog->earlier = NULL;
}

/* Do NEEDS depend on any of BACKLOG?  */

static bool
meets (struct ncx_backlog *backlog, const struct ncx_needs *needs)
{
  struct ncx_needs copy;
  memcpy (&copy, needs,
          offsetof (struct ncx_needs, at)
              + ncx_least (needs->count, NCX_MOST_NEEDS) * sizeof *needs->at);
  return !ncx_slices_find (&backlog->slices, backlog->entries, backlog->count,
                           &copy, 0)
         || backlog->slices.count > 0;
}

/* Run the slices that BACKLOG has found.  */

static void
run_slices (struct ncx_backlog *backlog)
{
  const struct ncx_slices *slices = &backlog->slices;
  if (slices->count == 0)
    return;
  finish_earlier (backlog);
  struct ncx_line *line = slices->at->entry->task->site->line;
  int64_t start = line ? ncx_clock () : 0;
  if (backlog->is_panel)
    ncx_panel_run (backlog->view, slices->at, slices->count);
  else
    for (int k = 0; k < slices->count; k++)
      ncx_backlog_entry_run (slices->at[k].entry, &slices->at[k].trips);
  ncx_slices_retire (slices);
  if (line)
    ncx_profile_count (line, NCX_COUNT_TIME, ncx_clock () - start);
}

bool
ncx_backlog_clear (struct ncx_backlog *backlog, struct ncx_needs *needs)
{
  int shares = ncx_settings.min_work
                   ? SHARES_PER_THREAD * (ncx_pool_size () + 1)
                   : TEST_SHARES;
  struct ncx_slices *slices = &backlog->slices;
  if (backlog->earlier && meets (backlog->earlier, needs))
    finish_earlier (backlog);
  if (!ncx_slices_find (slices, backlog->entries, backlog->count, needs,
                        backlog->work / shares - backlog->sliced_work))
    return false;
  backlog->sliced_work += slices->work;
  for (int k = 0; k < slices->count; k++)
    ncx_profile_count (slices->at[k].entry->task->site->line, NCX_COUNT_SLICES,
                       1);
  run_slices (backlog);
  return true;
}

bool
ncx_backlog_clear_for (struct ncx_backlog *backlog,
                       struct ncx_backlog_entry *entry)
{
  struct ncx_needs needs;
  needs.view = backlog->view;
  needs.count = 0;
  ncx_backlog_entry_trace (entry, backlog->view);
  ncx_needs_add_slice (&needs, &(struct ncx_slice){ .entry = entry,
                                                    .trips = entry->trips,
                                                    .has_all_trips = true });
  return ncx_backlog_clear (backlog, &needs);
}

bool
ncx_backlog_clear_rectangle (struct ncx_backlog *backlog,
                             struct ncx_rectangle rectangle, bool write)
{
  struct ncx_needs needs;
  needs.view = backlog->view;
  needs.count = 0;
  ncx_needs_add (&needs, rectangle, write);
  return ncx_backlog_clear (backlog, &needs);
}

bool
ncx_backlog_run_first_rows (struct ncx_backlog *backlog, int64_t rows,
                            int fraction)
{
  struct ncx_slices *slices = &backlog->slices;
  int64_t start = ncx_clock ();
  ncx_slices_take_all (slices, backlog->entries, backlog->count);
  if (slices->count == 0
      || !ncx_panel_run_first_rows (backlog->view, slices->at, slices->count,
                                    rows, fraction))
    return false;
  ncx_slices_retire (slices);
  ncx_profile_count (slices->at->entry->task->site->line, NCX_COUNT_TIME,
                     ncx_clock () - start);
  return true;
}

static void
run_panel (struct ncx_backlog *backlog)
{
  ncx_slices_take_all (&backlog->slices, backlog->entries, backlog->count);
  run_slices (backlog);
  ncx_profile_count (backlog->entries->task->site->line, NCX_COUNT_PANELS, 1);
  for (int k = 0; k < backlog->count; k++)
    if (backlog->entries[k].update)
      ncx_profile_count (backlog->entries[k].task->site->line,
                         NCX_COUNT_IN_REGISTERS, 1);
}

/* Tiles take boxes, so each run of trips that is left gets a task of its own,
   which borrows all but its box.  */

static int64_t
run_tiles (struct ncx_backlog *backlog, const struct ncx_areas *dead)
{
  int count = 0;
  for (int k = 0; k < backlog->count; k++)
    count += (int)backlog->entries[k].trips.count;
  struct ncx_task **tasks
      = ncx_allocate (count + 1, sizeof (struct ncx_task *));
  for (int k = 0, made = 0; k < backlog->count; k++)
    for (int64_t run = 0; run < backlog->entries[k].trips.count; run++)
      {
        const struct ncx_backlog_entry *entry = &backlog->entries[k];
        struct ncx_box box
            = ncx_backlog_entry_box (entry, entry->trips.runs[run]);
        tasks[made++] = ncx_task_borrow (entry->task, &box);
      }

  int64_t planning = ncx_tiles_run (tasks, count, dead);
  for (int k = 0, made = 0; k < backlog->count; k++)
    for (int64_t run = 0; run < backlog->entries[k].trips.count; run++)
      ncx_task_give_back (backlog->entries[k].task, tasks[made++]);
  free (tasks);
  return planning;
}

int64_t
ncx_backlog_run (struct ncx_backlog *backlog, const struct ncx_areas *dead)
{
  finish_earlier (backlog);
  if (!backlog->is_panel)
    return run_tiles (backlog, dead);
  run_panel (backlog);
  return 0;
}

void
ncx_backlog_release (struct ncx_backlog *backlog)
{
  for (int k = 0; k < backlog->count; k++)
    {
      ncx_update_free (backlog->entries[k].update);
      ncx_backlog_entry_release (&backlog->entries[k]);
    }
  free (backlog->entries);
  ncx_slices_release (&backlog->slices);
  *backlog = (struct ncx_backlog){ 0 };
}
