/* A rank's backlog of elimination steps (queue/backlog.h).  Whatever is about
   to use this rank's memory asks here first: a kernel, sequential code, a
   message, or giving back pages.  As on threads, only a slice then runs.

   A panel that is closed does not run at once.  Its update waits as the
   earlier backlog while the next panel is sent and factored, which is a
   lookahead of one panel:

       close panel 1           run the rest of update 0
       run update 1 on this rank's rows of panel 2
       share panel 2           run more of update 1 while that is awaited
       factor panel 2          its steps join the backlog
       close panel 2           run the rest of update 1  */

#include "mpi/panels/delayed.h"

#include <errno.h>
#include <limits.h>

#include "core/float-modes.h"
#include "mpi/gains.h"
#include "mpi/world/world.h"
#include "profile/sampler.h"
#include "queue/backlog.h"
#include "queue/update-units.h"
#include "threads/pool.h"
#include "threads/stack.h"

enum
{
  /* MPI moves data only when it is called, so a wait runs this fraction of
     the earlier update at a time.  */
  WAITING_FRACTION = 16
};

static struct ncx_backlog backlog, earlier;
static int steps, closed_steps;
static struct ncx_segment field;
static int64_t row_size;
static ncx_float_modes modes;

/* Something to do to the backlog.  False if all of it must run next.  */
typedef bool action (void *data);

static bool
give_up (void *data)
{
  (void)data;
  return false;
}

static void
release (struct ncx_backlog *done)
{
  for (int k = 0; k < done->count; k++)
    ncx_task_finish (done->entries[k].task, NULL);
  ncx_backlog_release (done);
}

static bool
is_waiting (void)
{
  return backlog.count > 0 || backlog.earlier;
}

static void
run_all (void)
{
  ncx_backlog_run (backlog.count > 0 ? &backlog : &earlier, NULL);
  release (&earlier);
  release (&backlog);
}

/* Do ACT on this rank's own, in the floating-point modes of the steps.  */

static void
perform (action *act, void *data)
{
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (perform, act, data);
      return;
    }
  NCX_ACTIVITY (NCX_IN_PARALLEL);
  int error = errno;
  ncx_float_modes present = ncx_float_modes_get ();
  enum ncx_time_use interrupted = ncx_gains_switch (NCX_TIME_SPREAD);
  ncx_world_separate ();
  ncx_float_modes_set (modes);
  if (!act (data))
    run_all ();
  ncx_float_modes_set (present);
  ncx_world_rejoin ();
  ncx_gains_switch (interrupted);
  errno = error;
}

int
ncx_delayed_steps (void)
{
  return steps;
}

void
ncx_delayed_flush (void)
{
  steps = closed_steps = 0;
  if (is_waiting ())
    perform (give_up, NULL);
  release (&earlier);
}

static bool
close_panel (void *rows)
{
  if (backlog.earlier)
    ncx_backlog_run (&earlier, NULL);
  release (&earlier);
  earlier = backlog;
  earlier.earlier = NULL;
  backlog = (struct ncx_backlog){ .is_panel = true,
                                  .view = earlier.view,
                                  .earlier = &earlier };
  return *(int64_t *)rows == 0
         || ncx_backlog_run_first_rows (&earlier, *(int64_t *)rows, INT_MAX);
}

void
ncx_delayed_close (int64_t rows)
{
  closed_steps = steps;
  if (backlog.count > 0)
    perform (close_panel, &rows);
}

int
ncx_delayed_open_steps (void)
{
  return steps - closed_steps;
}

static bool
run_some_rows (void *has_run)
{
  *(bool *)has_run = ncx_backlog_run_first_rows (
      &earlier, (int64_t)NCX_BLOCK_ROWS * (ncx_pool_size () - 1) + 1,
      WAITING_FRACTION);
  return true;
}

bool
ncx_delayed_run_meanwhile (void)
{
  bool has_run = false;

  if (backlog.earlier)
    perform (run_some_rows, &has_run);
  return has_run;
}

static bool
add (void *entry)
{
  backlog.is_panel = true;
  ncx_backlog_add (&backlog, *(struct ncx_backlog_entry *)entry);
  return true;
}

void
ncx_delayed_add (struct ncx_backlog_entry entry, struct ncx_segment addresses,
                 int64_t pitch)
{
  if (ncx_float_modes_get () != modes)
    ncx_delayed_flush ();
  modes = ncx_float_modes_get ();
  field = addresses;
  row_size = pitch;
  steps++;
  ncx_profile_count (entry.task->site->line, NCX_COUNT_LOOKAHEAD,
                     backlog.earlier != NULL);
  perform (add, &entry);
}

static bool
clear_for (void *entry)
{
  return ncx_backlog_clear_for (&backlog, entry);
}

void
ncx_delayed_clear_for (struct ncx_backlog_entry *entry)
{
  if (is_waiting () && entry->trips.count > 0)
    perform (clear_for, entry);
}

static bool
clear (void *needs)
{
  return ncx_backlog_clear (&backlog, needs);
}

/* Clear the OFFSETS from BASE, if they meet the field.  */

static void
clear_runs (uintptr_t base, const struct ncx_set *offsets, bool write)
{
  static struct ncx_needs needs;
  struct ncx_segment within
      = { field.low - (int64_t)base, field.high - (int64_t)base };

  if (!is_waiting ())
    return;
  needs.view = backlog.view;
  needs.count = 0;
  NCX_FOR_EACH_RUN (run, offsets, within)
    ncx_needs_add (&needs,
                   ncx_view_walk (needs.view, (int64_t)base + run.low,
                                  run.high - run.low, 0, 1),
                   write);
  if (needs.count > 0)
    perform (clear, &needs);
}

/* A write takes whole rows, so that a loop along one asks only once.  */

struct ncx_segment
ncx_delayed_gap (struct ncx_segment addresses, bool write)
{
  if (steps == 0 || !write
      || ncx_segment_is_empty (ncx_segment_meet (addresses, field)))
    return (struct ncx_segment){ 0, NCX_FAR };
  return (struct ncx_segment){
    field.low
        + row_size * (int64_t)ncx_floor (addresses.low - field.low, row_size),
    field.low
        + row_size
              * (int64_t)ncx_ceiling (addresses.high - field.low, row_size)
  };
}

void
ncx_delayed_clear (struct ncx_segment addresses, bool write)
{
  addresses = ncx_segment_meet (addresses, field);
  if (!is_waiting () || ncx_segment_is_empty (addresses))
    return;
  if (write)
    addresses = ncx_delayed_gap (addresses, true);
  struct ncx_set view = ncx_set_view (&addresses);
  clear_runs (0, &view, write);
}

void
ncx_delayed_clear_set (uintptr_t base, const struct ncx_set *offsets)
{
  clear_runs (base, offsets, true);
}
