/* A rank's backlog of elimination steps (queue/backlog.h).  Whatever is about
   to use this rank's memory asks here first: a kernel, sequential code, a
   message, or giving back pages.  As on threads, only a slice then runs.  */

#include "mpi/panels/delayed.h"

#include <errno.h>

#include "core/float-modes.h"
#include "mpi/gains.h"
#include "mpi/world/world.h"
#include "profile/sampler.h"
#include "queue/backlog.h"
#include "threads/stack.h"

static struct ncx_backlog backlog;
static int steps;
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
run_all (void)
{
  ncx_backlog_run (&backlog, NULL);
  for (int k = 0; k < backlog.count; k++)
    ncx_task_finish (backlog.entries[k].task, NULL);
  ncx_backlog_release (&backlog);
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
  steps = 0;
  if (backlog.count > 0)
    perform (give_up, NULL);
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
  if (backlog.count > 0 && entry->trips.count > 0)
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

  if (backlog.count == 0)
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
  if (backlog.count == 0 || ncx_segment_is_empty (addresses))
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
