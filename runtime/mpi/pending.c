/* The mpi target's queue: nests that have been planned but have yet to run, so
   that several can share one exchange (batch.c).  It keeps the addresses that
   they touch and write, against which sequential code's accesses are checked.
   pending.h says when they run.  */

#include "mpi/pending.h"

#include <errno.h>
#include <fenv.h>

#include "core/float-modes.h"
#include "map/mapping.h"
#include "mpi/batches/ahead.h"
#include "mpi/gains.h"
#include "mpi/panels/delayed.h"
#include "mpi/rescue.h"
#include "mpi/plan/overlap.h"
#include "mpi/world/world.h"
#include "ncx-abi-signals.h"
#include "queue/task.h"
#include "threads/stack.h"

enum
{
  MAX_PENDING = 1024,
  /* No handler runs until a batch has ended.  */
  MAX_PENDING_WITH_HANDLERS = 32,
  LARGEST_SCALAR = sizeof (long double _Complex)
};

static struct ncx_pending_call calls[MAX_PENDING];
static int count;
static struct ncx_set touched, written; /* Addresses.  */
static bool only_fields;
static ncx_float_modes modes;

/* TOUCHED and WRITTEN also cover the calls of a series that have run.  */

static bool
is_in_use (void)
{
  return count > 0 || ncx_ahead_has_series ();
}

bool
ncx_pending_is_idle (void)
{
  return !is_in_use () && ncx_delayed_steps () == 0;
}

bool
ncx_pending_has_nests (void)
{
  return count > 0 || ncx_delayed_steps () > 0 || ncx_ahead_has_block ();
}

bool
ncx_pending_has_nest (const struct ncx_nest *nest)
{
  for (int i = 0; i < count; i++)
    if (calls[i].call.binding.nest == nest)
      return true;
  return ncx_ahead_has_nest (nest);
}

static void
run_waiting (void)
{
  int taken = count;

  count = 0;
  if (!ncx_ahead_has_series ())
    touched.count = written.count = 0;
  ncx_batch_run_all (calls, taken);
  ncx_batch_forget (calls, taken);
}

void
ncx_pending_flush (void)
{
  if (!ncx_world_in_step ())
    return;
  ncx_delayed_flush ();
  if (!is_in_use ())
    return;
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (ncx_pending_flush, 0);
      return;
    }

  int error = errno;
  struct ncx_rescue_point *point = ncx_rescue_point;
  ncx_float_modes present = ncx_float_modes_get ();

  ncx_float_modes_set (modes);
  enum ncx_time_use interrupted = ncx_gains_switch (NCX_TIME_OVERHEAD);
  ncx_ahead_stop ();
  run_waiting ();
  ncx_rescue_point = point;
  ncx_gains_switch (interrupted);
  ncx_float_modes_set (present);
  errno = error;
}

void
ncx_pending_flush_for (struct ncx_segment addresses, bool write)
{
  if (ncx_delayed_steps () > 0 && ncx_world_in_step ())
    ncx_delayed_clear (addresses, write);
  if (ncx_set_meets (write ? &touched : &written, addresses))
    ncx_pending_flush ();
}

struct ncx_segment
ncx_pending_gap (struct ncx_segment addresses, bool write)
{
  return ncx_segment_meet (
      ncx_set_gap (write ? &touched : &written, addresses),
      ncx_delayed_gap (addresses, write));
}

const struct ncx_set *
ncx_pending_written (void)
{
  return &written;
}

void
ncx_pending_flush_unless_fields (void)
{
  if (is_in_use () && !only_fields)
    ncx_pending_flush ();
}

/* Could NEST run in a batch at all?  Not with mapped files, which are run
   through in pieces, one nest at a time; nor with floating-point traps, which
   must come before what follows the nest.  */

static bool
may_join (const struct ncx_nest *nest)
{
  return !(nest->flags
           & (NCX_NEST_NO_FUSE | NCX_NEST_NO_DEFER | NCX_NEST_SETS_ERRNO
              | NCX_NEST_ADDRESSES | NCX_NEST_PASSES_POINTERS
              | NCX_NEST_TRUSTED))
         && (ncx_task_can_join (nest) || ncx_cycle_admits (nest))
         && !fegetexcept () && !ncx_mappings;
}

void
ncx_pending_make_room (const struct ncx_nest *nest)
{
  if (is_in_use ()
      && (count >= (ncx_signals_are_handled ? MAX_PENDING_WITH_HANDLERS
                                            : MAX_PENDING)
          || !may_join (nest) || ncx_float_modes_get () != modes))
    ncx_pending_flush ();
}

/* May REACH be a static scalar?  A file that never takes its address stores to
   it without a hook.  */

static bool
may_be_scalar (const struct ncx_reach *reach)
{
  return ncx_segment_length (reach->addresses) <= LARGEST_SCALAR
         && ncx_address_is_static (reach->addresses.low);
}

/* Would the runtime hear of every change to what PLAN touches?  It does not
   see the end of a stack frame.  */

static bool
reaches_are_watched (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->reach_count; i++)
    if (!plan->reaches[i].inside || plan->reaches[i].indirect
        || ncx_address_is_on_stack (plan->reaches[i].addresses.low)
        || may_be_scalar (&plan->reaches[i]))
      return false;
  return true;
}

/* Do all ranks read, in PLAN, what a pending nest writes?  Such data are
   broadcast before a batch, so must be final by then.  */

static bool
reads_pending_in_common (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    {
      struct ncx_segment common = ncx_set_hull (&plan->roles[i].common);
      int64_t base = plan->roles[i].array->base;
      if (ncx_set_meets (&written, (struct ncx_segment){ base + common.low,
                                                         base + common.high }))
        return true;
    }
  return false;
}

static void
note_reaches (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &plan->reaches[i];
      ncx_set_add (&touched, reach->addresses);
      if (reach->write)
        ncx_set_add (&written, reach->addresses);
      only_fields &= ncx_reach_lies_in_field (reach);
    }
}

static struct ncx_cycle_call
describe (const struct ncx_call *call, struct ncx_cached_plan *entry)
{
  return (struct ncx_cycle_call){ call->site,   call->binding.nest,
                                  call->kernel, call->binding.args,
                                  call->work,   entry };
}

bool
ncx_pending_take (const struct ncx_call *call)
{
  struct ncx_cycle_call described = describe (call, NULL);

  if (count == 0 && ncx_ahead_take (&described, call->results))
    return true;
  if (ncx_ahead_has_block ())
    ncx_pending_flush ();
  return false;
}

/* A run merges the pieces of an ordered nest in order, and tiles do not.  */

static void
append (const struct ncx_call *call, struct ncx_cached_plan *entry)
{
  struct ncx_cycle_call described = describe (call, entry);
  const struct ncx_nest *nest = described.nest;

  if (nest->flags & NCX_NEST_ORDERED)
    run_waiting ();
  note_reaches (&entry->plan);
  ncx_ahead_note (&described);
  ncx_batch_keep (&calls[count++], &described);
  if (nest->results.count == 0)
    return;
  calls[count - 1].call.run = call->run;
  run_waiting ();
}

bool
ncx_pending_add (const struct ncx_call *call, struct ncx_cached_plan *entry)
{
  const struct ncx_plan *plan = &entry->plan;

  if (plan->unspread != NCX_UNSPREAD_NONE || !may_join (call->binding.nest)
      || ncx_reach_has_tables (call->binding.nest)
      || !reaches_are_watched (plan)
      || !ncx_overlap_admits (plan, &call->binding))
    return false;
  if ((count > 0 && !ncx_overlap_joins (&calls->entry->plan, plan))
      || reads_pending_in_common (plan))
    ncx_pending_flush ();
  if (!is_in_use ())
    {
      only_fields = true;
      modes = ncx_float_modes_get ();
    }
  append (call, entry);
  return true;
}
