/* Finding out whether a call of a nest is a rank-1 update that can be taken
   apart (update.h), and running its heads and single rows.

   The compiler has seen to the form of the inner loop.  What is left to check
   depends on the arguments: that the target goes along the rows of the view,
   that the source depends on the column alone, and that nothing after the
   start of the inner loop touches the target, since that will run first.  */

#include "queue/update.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "footprint/reach.h"

static int
flags_of (const struct ncx_task *task, int patch)
{
  return ncx_binding_access (&task->binding, task->patches[patch].access)
      ->flags;
}

/* The one patch whose access has all of FLAGS, if it has all of TASK's box;
   or NCX_NONE.  */

static int
sole_patch (const struct ncx_task *task, int flags)
{
  int found = NCX_NONE;
  for (int k = 0; k < task->patch_count; k++)
    if ((flags_of (task, k) & flags) == flags)
      {
        if (found != NCX_NONE
            || memcmp (&task->patches[k].box, &task->box, sizeof task->box)
                   != 0)
          return NCX_NONE;
        found = k;
      }
  return found;
}

bool
ncx_update_find_source (const struct ncx_backlog_entry *entry,
                        struct ncx_rectangle *source)
{
  int patch = sole_patch (entry->task, NCX_ACCESS_SOURCE);
  if (patch == NCX_NONE || entry->numbering.dimension != 0
      || entry->task->patches[patch].slope[0])
    return false;
  *source
      = ncx_trail_over (&entry->trails[patch], ncx_set_hull (&entry->trips));
  return true;
}

/* BOUND, a limit of the inner loop, where the outer counter is COUNTER.  */

static int64_t
bound_at (const struct ncx_affine *bound, int64_t counter)
{
  return bound->constant
         + (bound->count ? bound->slopes[0].coefficient * counter : 0);
}

static struct ncx_column_limit
limit_of (const struct ncx_affine *bound, struct ncx_numbering numbering)
{
  int64_t first = bound_at (bound, numbering.first);
  return (struct ncx_column_limit){
    first, bound_at (bound, numbering.first + numbering.step) - first
  };
}

/* Set UPDATE's limits to the values of the inner counter, and return their
   hull.  It is empty if they are not affine, or a row has no columns.  */

static struct ncx_segment
find_limits (struct ncx_update *update, const struct ncx_backlog_entry *entry,
             const struct ncx_patch *target)
{
  const struct ncx_task *task = entry->task;
  int loop = ncx_binding_access (&task->binding, target->access)->loop;
  if (loop == 0)
    return (struct ncx_segment){ 0, 0 };
  const struct ncx_bound_axis *axis = &task->binding.forms->axes[loop];
  int64_t top = task->box.first[0], bottom = task->box.end[0] - 1;
  if (axis->c.constant != 1
      || (axis->a.axes | axis->b.axes) & ~ncx_axis_bit (0)
      || bound_at (&axis->a, top) > bound_at (&axis->b, top)
      || bound_at (&axis->a, bottom) > bound_at (&axis->b, bottom))
    return (struct ncx_segment){ 0, 0 };

  update->low = limit_of (&axis->a, entry->numbering);
  update->high = limit_of (&axis->b, entry->numbering);
  update->high.constant++;
  return (struct ncx_segment){
    ncx_least (bound_at (&axis->a, top), bound_at (&axis->a, bottom)),
    ncx_most (bound_at (&axis->b, top), bound_at (&axis->b, bottom)) + 1
  };
}

/* Does PATCH consist of COUNT elements of SIZE bytes, which the inner loop of
   TASK takes from first to last?  */

static bool
is_vector (const struct ncx_task *task, const struct ncx_patch *patch,
           int64_t count, int size)
{
  int64_t in_box = task->box.end[1] - task->box.first[1];
  return patch->inner_slope > 0 && task->box.first[1] == 0
         && patch->length + patch->slope[1] * (in_box - 1)
                == patch->inner_slope * (count - 1) + size;
}

/* Find UPDATE's rows and columns.  False unless they are those of VIEW.  */

static bool
place (struct ncx_update *update, struct ncx_view view,
       struct ncx_segment counters)
{
  const struct ncx_trail *target = &update->target;
  int size = update->unit->size;
  int64_t offset = target->at_zero.bytes.low - view.origin;
  int64_t column
      = offset - view.pitch * (int64_t)ncx_floor (offset, view.pitch);
  if (target->slope <= 0 || target->slope % view.pitch || column % size
      || column + ncx_segment_length (counters) * size > view.pitch)
    return false;

  update->row_shift = (int64_t)ncx_floor (offset, target->slope);
  update->base
      = target->at_zero.bytes.low - column - update->row_shift * target->slope;
  update->first_column = column / size;
  update->low.constant += update->first_column - counters.low;
  update->high.constant += update->first_column - counters.low;
  ncx_set_add (&update->columns,
               (struct ncx_segment){ update->first_column,
                                     update->first_column
                                         + ncx_segment_length (counters) });
  return true;
}

/* Would the heads touch TARGET too early?  */

static bool
has_late_conflict (const struct ncx_backlog_entry *entry,
                   const struct ncx_trail *target)
{
  struct ncx_rectangle all = ncx_trail_over (target, target->trips);
  for (int k = 0; k < entry->task->patch_count; k++)
    if (flags_of (entry->task, k) & NCX_ACCESS_LATE
        && !ncx_segment_is_empty (
            ncx_trail_meeting (&entry->trails[k], target->trips, &all)))
      return true;
  return false;
}

static bool
is_finite (const char *number, int size)
{
  uint64_t bits = 0;
  uint32_t narrow_bits = 0;
  if (size == sizeof narrow_bits)
    memcpy (&narrow_bits, number, sizeof narrow_bits);
  else
    memcpy (&bits, number, sizeof bits);
  return (narrow_bits >> 23 & 0xff) != 0xff && (bits >> 52 & 0x7ff) != 0x7ff;
}

/* Copy COUNT elements of PATCH.  Vectors multiply them by zero where a row has
   nothing to do, which must raise no exception: false unless all are
   finite.  */

static bool
copy_source (struct ncx_update *update, const struct ncx_patch *patch,
             int64_t count)
{
  int size = update->unit->size;
  update->source = ncx_reallocate (NULL, count, size);
  update->column_count = count;
  return update->unit->copy (update->source, (const char *)patch->start,
                             patch->inner_slope, count);
}

static void
make_room_for_factors (struct ncx_update *update)
{
  struct ncx_segment trips = update->target.trips;
  update->first_block
      = (int64_t)ncx_floor (trips.low + update->row_shift, NCX_BLOCK_ROWS);
  int64_t count
      = (int64_t)ncx_ceiling (trips.high + update->row_shift, NCX_BLOCK_ROWS)
        - update->first_block;
  update->factors = ncx_allocate (count * NCX_BLOCK_ROWS, update->unit->size);
  update->blocks = ncx_allocate (count, sizeof *update->blocks);
}

/* What is read only under a condition need not be there.  */

static bool
may_read (const struct ncx_task *task, const struct ncx_patch *patch)
{
  struct ncx_patch unclipped = *patch;
  unclipped.object = NCX_ALL_MEMORY;
  struct ncx_extent all = ncx_patch_hull (&unclipped, &task->box);
  if (!(ncx_binding_access (&task->binding, patch->access)->flags
        & NCX_ACCESS_CONDITIONAL))
    return true;
  if (ncx_extent_is_everything (patch->object))
    return ncx_storage_is_accessible (all.low, all.high - all.low, false);
  return patch->object.low <= all.low && all.high <= patch->object.high;
}

/* Fill in UPDATE from the patch number TARGET of ENTRY.  */

static bool
describe (struct ncx_update *update, const struct ncx_backlog_entry *entry,
          struct ncx_view view, int target)
{
  const struct ncx_task *task = entry->task;
  const struct ncx_patch *written = &task->patches[target];
  const struct ncx_patch *source
      = &task->patches[sole_patch (task, NCX_ACCESS_SOURCE)];
  int size = (int)task->binding.forms->accesses[written->access].size.constant;
  update->unit = ncx_update_unit_for (size);
  update->adds = task->binding.nest->flags & NCX_NEST_ADDS_PRODUCTS;
  update->target = entry->trails[target];

  struct ncx_segment counters = find_limits (update, entry, written);
  int64_t count = ncx_segment_length (counters);
  return count > 0 && written->inner_slope == size
         && is_vector (task, written, count, size)
         && is_vector (task, source, count, size)
         && place (update, view, counters)
         && !has_late_conflict (entry, &update->target)
         && may_read (task, source) && copy_source (update, source, count);
}

static bool
move_alike (const struct ncx_trail *a, const struct ncx_trail *b)
{
  return memcmp (a, b, offsetof (struct ncx_trail, write)) == 0;
}

/* Drop the trails of ENTRY's target and source, and join each read with a
   write of the same bytes.  */

static void
keep_heads (struct ncx_backlog_entry *entry)
{
  struct ncx_trail *trails = entry->trails;
  entry->trail_count = 0;
  for (int k = 0; k < entry->task->patch_count; k++)
    {
      if (flags_of (entry->task, k) & (NCX_ACCESS_TARGET | NCX_ACCESS_SOURCE))
        continue;
      int same = 0;
      while (same < entry->trail_count
             && !move_alike (&trails[same], &trails[k]))
        same++;
      if (same == entry->trail_count)
        trails[entry->trail_count++] = trails[k];
      else
        trails[same].write |= trails[k].write;
    }
  entry->bytes = (struct ncx_segment){ 0, 0 };
}

void
ncx_update_prepare (struct ncx_backlog_entry *entry, struct ncx_view view)
{
  const struct ncx_task *task = entry->task;
  int target = sole_patch (task, NCX_ACCESS_TARGET | NCX_ACCESS_WRITE);
  if (target == NCX_NONE)
    return;
  struct ncx_update *update = ncx_allocate (
      1, sizeof *update
             + task->binding.nest->accesses.count * sizeof *update->shifts);
  if (!describe (update, entry, view, target))
    return ncx_update_free (update);

  make_room_for_factors (update);
  entry->update = update;
  keep_heads (entry);
}

void
ncx_update_free (struct ncx_update *update)
{
  if (!update)
    return;
  ncx_set_release (&update->columns);
  free (update->source);
  free (update->factors);
  free (update->blocks);
  free (update);
}

struct ncx_rectangle
ncx_update_rectangle (const struct ncx_update *update,
                      struct ncx_segment trips, struct ncx_segment columns)
{
  struct ncx_rectangle rectangle = ncx_trail_over (&update->target, trips);
  struct ncx_segment narrow = { columns.low * update->unit->size,
                                columns.high * update->unit->size };
  rectangle.bytes = ncx_segment_meet (
      rectangle.bytes,
      (struct ncx_segment){
          (int64_t)ncx_update_element (update, trips.low + update->row_shift,
                                       columns.low),
          (int64_t)ncx_update_element (
              update, trips.high - 1 + update->row_shift, columns.high) });
  rectangle.columns = narrow;
  return rectangle;
}

struct ncx_segment
ncx_update_columns (const struct ncx_update *update,
                    const struct ncx_rectangle *rectangle)
{
  int size = update->unit->size;
  return (struct ncx_segment){ rectangle->columns.low / size,
                               (rectangle->columns.high + size - 1) / size };
}

ncx_wide
ncx_slice_work (const struct ncx_slice *slice)
{
  const struct ncx_update *update = slice->entry->update;
  ncx_wide work
      = (ncx_wide)slice->entry->trip_work * ncx_set_size (&slice->trips);
  return update ? ncx_quotient (work * ncx_set_size (&slice->columns),
                                update->column_count)
                : work;
}

/* Run the heads of TRIPS, whose rows lie in one block.  */

static void
run_heads (const struct ncx_backlog_entry *entry, struct ncx_segment trips)
{
  const struct ncx_update *update = entry->update;
  int64_t row = trips.low + update->row_shift;
  int64_t block = (int64_t)ncx_floor (row, NCX_BLOCK_ROWS);
  bool reached[NCX_BLOCK_ROWS] = { false };
  char *factors = ncx_update_factor (update, row);
  entry->task->kernel (
      entry->task->args,
      &(struct ncx_piece){ .box = ncx_backlog_entry_box (entry, trips),
                           .shifts = update->shifts,
                           .step = entry->numbering.step,
                           .factors = factors,
                           .reached = reached });

  struct ncx_block_state found = { 0 };
  int size = update->unit->size, count = (int)ncx_segment_length (trips);
  for (int k = 0; k < count; k++)
    {
      found.reached |= (uint32_t)reached[k] << k;
      found.wild |= (uint32_t)!is_finite (factors + k * size, size) << k;
    }
  int place_in_block = (int)(row - block * NCX_BLOCK_ROWS);
  ncx_update_block (update, block)->reached |= found.reached << place_in_block;
  ncx_update_block (update, block)->wild |= found.wild << place_in_block;
}

void
ncx_update_run_heads (const struct ncx_backlog_entry *entry, int64_t block)
{
  int64_t first = block * NCX_BLOCK_ROWS - entry->update->row_shift;
  struct ncx_segment all = { first, first + NCX_BLOCK_ROWS };
  NCX_FOR_EACH_RUN (trips, &entry->trips, all)
    run_heads (entry, trips);
}

void
ncx_update_run_row (const struct ncx_update *update, int64_t row,
                    const struct ncx_set *columns, struct ncx_segment within)
{
  within = ncx_segment_meet (within, ncx_update_span (update, row));
  NCX_FOR_EACH_RUN (run, columns, within)
    update->unit->row (ncx_update_element (update, row, run.low),
                       ncx_update_source (update, run.low),
                       ncx_update_factor (update, row), run.high - run.low,
                       update->adds);
}

/* Finish TRIP of SLICE, and leave its row nothing to do in vectors.  */

static void
finish_trip (const struct ncx_slice *slice, int64_t trip)
{
  const struct ncx_update *update = slice->entry->update;
  int64_t row = trip + update->row_shift;
  int64_t block = (int64_t)ncx_floor (row, NCX_BLOCK_ROWS);
  uint32_t bit = UINT32_C (1) << (row - block * NCX_BLOCK_ROWS);
  if (!update->has_factors)
    run_heads (slice->entry, (struct ncx_segment){ trip, trip + 1 });
  if (ncx_update_block (update, block)->reached & bit)
    ncx_update_run_row (update, row, &slice->columns,
                        ncx_set_hull (&slice->columns));
  ncx_update_block (update, block)->reached &= ~bit;
  memset (ncx_update_factor (update, row), 0, update->unit->size);
}

void
ncx_update_run_rows (const struct ncx_slice *slice)
{
  for (int64_t k = 0; k < slice->trips.count; k++)
    for (int64_t x = slice->trips.runs[k].low; x < slice->trips.runs[k].high;
         x++)
      finish_trip (slice, x);
}
