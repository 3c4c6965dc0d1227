/* Running an elimination by panels, on a field whose rows are dealt out.

       for (k = 0; k < n; k++)
         {
           search and scale row k;           every rank repeats this
           for (i = k + 1; i < n; i++)       a step
             row i -= f * row k;
         }

   When the first row of the last step is wanted, the rows behind it are shared
   too.  These are the panel, and every rank keeps them up to date.  So all
   factor it, none waits for another to, and nothing is sent until the next
   panel.  A rank's other rows of each step wait, and run together in register
   tiles, partly while the next panel travels and partly after it has been
   factored (delayed.c).

   The nests here are of two kinds.  One is by rows: each trip writes only its
   own row, and runs at that row's home.  The other touches a few rows, which
   are shared so that all ranks can repeat it.  Neither needs a plan, and
   neither costs more for cyclic rows than for blocks.  */

#include "mpi/panels/panels.h"

#include <errno.h>
#include <fenv.h>

#include "core/environment.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "mpi/panels/delayed.h"
#include "mpi/gains.h"
#include "mpi/pending.h"
#include "mpi/plan/watch.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/message.h"
#include "mpi/world/saving.h"
#include "mpi/world/world.h"
#include "queue/panel.h"
#include "queue/track.h"
#include "queue/update-units.h"

enum
{
  /* What is shared for one access: so many rows, or bytes of each row.  */
  MOST_ROWS = 64,
  MOST_COLUMNS = 64,
  /* A panel has at most this fraction of a rank's rows, since all repeat it.
   */
  PANEL_FRACTION = 4,
  /* Less work in a step does not repay taking the nests apart.  */
  LEAST_WORK = 4 * NCX_MIN_SPREAD_WORK
};

/* The elimination that is under way.  It is the same on all ranks.  */
static struct
{
  int64_t serial;               /* Of its field; 0 if there is none.  */
  struct ncx_segment step_rows; /* Of the last step.  */
  struct ncx_segment panel;
  int depth;
} state;

/* A call, and how it lies on the field.  */
struct placed
{
  struct ncx_task *task;
  struct ncx_array *field;
  const struct ncx_cut *cut;
  /* If it is by rows, those of its trips, in order.  Else empty.  */
  struct ncx_segment rows;
  bool writes, is_step;
};

/* The offsets that all ranks must have for the present call.  */
static struct ncx_set common;

static bool
has_rows (const struct ncx_array *array)
{
  return array->is_field && array->grid.count == 1 && !array->grid.moves
         && !array->grid.cuts[0].period && !array->grid.cuts[0].shift;
}

/* A quick test that spares most nests the rest.  */

static bool
may_qualify (const struct ncx_nest *nest, int64_t work)
{
  const struct ncx_array *array = ncx_arrays;

  if (!state.serial && ncx_settings.min_work && work < LEAST_WORK)
    return false;
  while (array && !has_rows (array))
    array = array->next;
  return array && ncx_world.size > 1 && ncx_task_can_join (nest)
         && !(nest->flags
              & (NCX_NEST_NO_DEFER | NCX_NEST_SETS_ERRNO | NCX_NEST_ADDRESSES
                 | NCX_NEST_PASSES_POINTERS | NCX_NEST_TRUSTED))
         && !ncx_reach_has_tables (nest) && !fegetexcept ();
}

/* The field with rows that holds all that TASK touches, or NULL.  */

static struct ncx_array *
field_of (const struct ncx_task *task)
{
  struct ncx_array *field = NULL;

  for (int k = 0; k < task->areas.count; k++)
    {
      struct ncx_extent bytes = task->areas.at[k].touched;
      struct ncx_segment addresses = ncx_addresses (bytes.low, bytes.high);
      field = field ? field : ncx_array_find (addresses);
      if (!field
          || !ncx_segment_covers (ncx_array_addresses (field), addresses))
        return NULL;
    }
  return field && has_rows (field) ? field : NULL;
}

static struct ncx_segment
offsets_of (const struct placed *call, struct ncx_segment rows)
{
  return (struct ncx_segment){ rows.low * call->cut->stride,
                               ncx_least (rows.high * call->cut->stride,
                                          call->field->size) };
}

static struct ncx_segment
rows_of (const struct placed *call, struct ncx_segment addresses)
{
  int64_t base = (int64_t)call->field->base;

  return (struct ncx_segment){
    ncx_floor_divide (addresses.low - base, call->cut->stride),
    ncx_floor_divide (addresses.high - 1 - base, call->cut->stride) + 1
  };
}

/* Add what TRAIL touches to COMMON, unless that is too much.  */

static bool
add_common (const struct placed *call, const struct ncx_trail *trail)
{
  struct ncx_rectangle all = ncx_trail_over (trail, trail->trips);
  struct ncx_segment rows = rows_of (call, all.bytes);

  if (ncx_segment_is_empty (all.bytes))
    return true;
  if (ncx_segment_length (rows) <= MOST_ROWS)
    ncx_set_append (&common, offsets_of (call, rows));
  else if (ncx_segment_length (all.columns) <= MOST_COLUMNS && !trail->write)
    for (int64_t row = rows.low; row < rows.high; row++)
      ncx_set_append (
          &common,
          (struct ncx_segment){ row * call->cut->stride + all.columns.low,
                                row * call->cut->stride + all.columns.high });
  else
    return false;
  return true;
}

/* Does each trip of TRAIL keep to one row, the next after that of the trip
   before, and the same as in the other such trails of CALL?  */

static bool
follows_rows (struct placed *call, const struct ncx_trail *trail)
{
  struct ncx_segment first = rows_of (call, trail->at_zero.bytes);

  if (trail->slope != call->cut->stride || ncx_segment_length (first) != 1)
    return false;
  if (ncx_segment_is_empty (call->rows))
    call->rows = (struct ncx_segment){ first.low,
                                       first.low + call->task->box.end[0] };
  return call->rows.low == first.low;
}

/* The rows of CALL turn stale before it has run, and a mapped file's stale
   pages may be evicted at any time.  Might it still need copies of them?  */

static bool
may_lose_common (const struct placed *call)
{
  return call->writes && ncx_mapping_at (call->field->base)
         && ncx_set_meets (&common, offsets_of (call, call->rows));
}

/* Find CALL's rows, and COMMON.  False if it is of neither kind.  */

static bool
sort_accesses (struct placed *call)
{
  const struct ncx_task *task = call->task;
  struct ncx_view view = { call->cut->stride, (int64_t)call->field->base };
  bool writes_common = false;

  common.count = 0;
  for (int k = 0; k < task->patch_count; k++)
    {
      struct ncx_trail trail = ncx_trail_of (
          view, task, (struct ncx_numbering){ 0, 0, 1 }, &task->patches[k]);
      call->writes |= trail.write;
      if (follows_rows (call, &trail))
        continue;
      writes_common |= trail.write;
      if (!add_common (call, &trail))
        return false;
    }
  ncx_set_sort (&common);
  if (ncx_segment_is_empty (call->rows))
    return task->work <= NCX_MIN_SPREAD_WORK + 2 * call->cut->stride;
  return !writes_common && !may_lose_common (call) && call->rows.low >= 0
         && call->rows.high * call->cut->stride <= call->field->size;
}

/* Fill in CALL from its task.  False unless it belongs to the elimination, or
   begins one.  */

static bool
place (struct placed *call)
{
  struct ncx_task *task = call->task;

  call->field = field_of (task);
  if (!call->field)
    return false;
  call->cut = &call->field->grid.cuts[0];
  call->is_step = ncx_task_can_wait (task->binding.nest)
                  && ncx_panel_admits (task)
                  && ncx_track_dimension (task) == 0;
  return (state.serial ? state.serial == call->field->serial : call->is_step)
         && sort_accesses (call)
         && !(call->is_step && ncx_segment_is_empty (call->rows))
         && !ncx_safety_test (task->site, &task->binding, task->work).fallback
         && ncx_task_knows_objects (task);
}

/* The first rows of the last step, which are likely to be wanted next.  */

static struct ncx_segment
next_panel (void)
{
  struct ncx_segment rows = state.step_rows;
  int64_t most
      = ncx_segment_length (rows) / ncx_world.size / PANEL_FRACTION + 1;

  return (struct ncx_segment){ rows.low,
                               rows.low + ncx_least (state.depth, most) };
}

static bool
is_in_panel (int64_t row)
{
  return state.panel.low <= row && row < state.panel.high;
}

/* End the open steps' panel, and run them on this rank's rows of the next.  A
   mapped file must not fall further behind than it has to.  */

static void
close_panel (const struct placed *call)
{
  struct ncx_segment next = next_panel ();
  int64_t own = 0;

  if (ncx_mapping_at (call->field->base))
    return ncx_delayed_flush ();
  for (int64_t row = next.low; row < next.high; row++)
    own += ncx_cut_coordinate (call->cut, row * call->cut->stride)
           == ncx_world.rank;
  ncx_delayed_close (own);
}

/* Make COMMON current on all ranks, and begin a panel if it is time.  */

static void
share_common (const struct placed *call)
{
  struct ncx_segment rows = state.step_rows;
  struct ncx_segment first
      = offsets_of (call, (struct ncx_segment){ rows.low, rows.low + 1 });

  if (!ncx_segment_is_empty (rows) && ncx_set_meets (&common, first)
      && !is_in_panel (rows.low))
    {
      state.panel = next_panel ();
      ncx_set_add (&common, offsets_of (call, state.panel));
      close_panel (call);
      ncx_message_meanwhile = ncx_delayed_run_meanwhile;
    }
  NCX_RESCUABLE (ncx_share_set (call->field, &common));
  ncx_message_meanwhile = NULL;
}

/* Begin ENTRY with those trips of CALL whose rows are at home here.  */

static void
find_own_trips (struct ncx_backlog_entry *entry, const struct placed *call)
{
  struct ncx_segment self = { ncx_world.rank, ncx_world.rank + 1 };
  int64_t stride = call->cut->stride, top = call->rows.low;
  struct ncx_segment run = ncx_cut_next (call->cut, self, top * stride);

  if (call->cut->cycle == 1
      && call->task->binding.nest->flags & NCX_NEST_STRIDED)
    {
      int64_t first = run.low / stride - top;
      ncx_backlog_entry_init_empty (
          entry, call->task,
          (struct ncx_numbering){ 0, first, call->cut->parts });
      ncx_set_add (&entry->trips,
                   ncx_numbering_trips (
                       entry->numbering,
                       (struct ncx_segment){ 0, call->rows.high - top }));
      return;
    }
  ncx_backlog_entry_init_empty (entry, call->task,
                                (struct ncx_numbering){ 0, 0, 1 });
  for (; run.low < call->rows.high * stride;
       run = ncx_cut_next (call->cut, self, run.high))
    ncx_set_add (&entry->trips,
                 (struct ncx_segment){
                     run.low / stride - top,
                     ncx_least (run.high / stride, call->rows.high) - top });
}

static void
run_now (struct ncx_backlog_entry *entry, enum ncx_time_use use)
{
  ncx_delayed_clear_for (entry);
  ncx_gains_separate (use);
  ncx_backlog_entry_run (entry, &entry->trips);
  ncx_gains_rejoin ();
  ncx_backlog_entry_release (entry);
}

/* Run the TRIPS of CALL, as all ranks do.  */

static void
repeat (const struct placed *call, struct ncx_segment trips)
{
  struct ncx_backlog_entry entry;

  if (ncx_segment_is_empty (trips))
    return;
  ncx_backlog_entry_init_empty (&entry, call->task,
                                (struct ncx_numbering){ 0, 0, 1 });
  ncx_set_add (&entry.trips, trips);
  run_now (&entry, NCX_TIME_REPEATED);
}

/* The trips of CALL, which is by rows, that all ranks repeat to keep the panel
   current.  A result would count them many times.  */

static struct ncx_segment
trips_in_panel (const struct placed *call)
{
  struct ncx_segment rows = ncx_segment_meet (state.panel, call->rows);

  if (!call->writes || call->task->binding.nest->results.count
      || ncx_segment_is_empty (rows)
      || ncx_set_meets (&call->field->stale, offsets_of (call, rows)))
    return (struct ncx_segment){ 0, 0 };
  return (struct ncx_segment){ rows.low - call->rows.low,
                               rows.high - call->rows.low };
}

/* Run the waiting steps that read copies of the OFFSETS of a mapped FIELD,
   before those can be evicted.  */

static void
use_up_copies (const struct ncx_array *field, const struct ncx_set *offsets)
{
  static struct ncx_set copies;

  ncx_set_copy (&copies, offsets);
  ncx_set_subtract (&copies, &field->stale);
  ncx_delayed_clear_set (field->base, &copies);
}

/* The rows of CALL are now current only at home, but for those of the
   REPEATED trips.  */

static void
invalidate (const struct placed *call, struct ncx_segment repeated)
{
  static struct ncx_set written;

  written.count = 0;
  ncx_set_add (&written, offsets_of (call, call->rows));
  ncx_set_remove (&written,
                  offsets_of (call, (struct ncx_segment){
                                        call->rows.low + repeated.low,
                                        call->rows.low + repeated.high }));
  if (ncx_mapping_at (call->field->base))
    use_up_copies (call->field, &written);
  ncx_array_invalidate (call->field, &written);
  ncx_window_shut_all ();
}

static void
delay (const struct placed *call, struct ncx_backlog_entry own)
{
  int64_t previous = state.step_rows.low;

  state.step_rows = call->rows;
  state.depth = ncx_panel_depth (call->task);
  ncx_profile_count (call->task->site->line, NCX_COUNT_QUEUED, 1);
  ncx_delayed_add (own, ncx_array_addresses (call->field), call->cut->stride);
  if ((is_in_panel (previous) && !is_in_panel (call->rows.low))
      || ncx_delayed_open_steps () >= (is_in_panel (call->rows.low)
                                           ? NCX_MOST_UPDATES
                                           : state.depth))
    close_panel (call);
}

static void
run_by_rows (const struct placed *call, struct ncx_result *results)
{
  struct ncx_segment repeated = trips_in_panel (call);
  struct ncx_backlog_entry own;

  ncx_profile_count (call->task->site->line, NCX_COUNT_SPREAD, 1);
  if (call->writes)
    invalidate (call, repeated);
  repeat (call, repeated);
  find_own_trips (&own, call);
  ncx_set_remove (&own.trips, ncx_numbering_trips (own.numbering, repeated));
  if (call->is_step)
    return delay (call, own);

  run_now (&own, NCX_TIME_SPREAD);
  if (call->writes)
    ncx_saving_keep_pace ();
  if (call->task->binding.nest->results.count)
    ncx_spread_merge (call->task->run, NCX_NONE);
  ncx_task_finish (call->task, results);
}

static void
run (const struct placed *call, struct ncx_result *results)
{
  ncx_rescue_note_change ();
  if (call->writes)
    ncx_watch_write (ncx_array_addresses (call->field));
  if (!ncx_segment_is_empty (call->rows))
    return run_by_rows (call, results);
  ncx_profile_count (call->task->site->line, NCX_COUNT_UNSPREAD_SMALL, 1);
  repeat (call, (struct ncx_segment){ 0, call->task->box.end[0] });
  ncx_task_finish (call->task, results);
}

/* Rank 0 may be left alone while it waits for data.  */

static bool
try_call (struct placed *placed, struct ncx_result *results)
{
  if (!place (placed))
    return false;
  if (!state.serial)
    {
      ncx_pending_flush ();
      state.step_rows = state.panel = (struct ncx_segment){ 0, 0 };
    }
  state.serial = placed->field->serial;
  ncx_share_age ();
  if (ncx_world.size > 1)
    share_common (placed);
  if (ncx_world.size > 1)
    run (placed, results);
  return ncx_world.size > 1;
}

bool
ncx_panels_offer (struct ncx_call *call)
{
  struct placed placed = { 0 };

  errno = call->error;
  if (may_qualify (call->binding.nest, call->work))
    placed.task = ncx_task_make (call->site, &call->binding, call->kernel,
                                 call->work, &call->binding.box);
  if (placed.task && try_call (&placed, call->results))
    return true;
  if (placed.task)
    ncx_task_cancel (placed.task);
  ncx_delayed_flush ();
  state.serial = 0;
  return false;
}
