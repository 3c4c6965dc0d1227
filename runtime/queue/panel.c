/* Running the steps of an elimination by panels.

       for each step k:                 for each block of rows, in parallel:
         for each row i:          =>      for each step k:
           row i -= f * row k;              row i -= f * row k;

   That is valid if a row depends only on itself, and on data that none of the
   steps write.  Here the rows k are final, since slices have run them.  Trips
   get row numbers from their largest write, and a series of slices is as long
   as all conflicts in it lie within one row.  A row may as well be a column of
   the array, if that is what a trip has.  */

#include "queue/panel.h"

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "map/mapping.h"
#include "map/pieces.h"
#include "ncx-abi-queue.h"
#include "queue/register-tiles.h"
#include "queue/track.h"
#include "threads/pool.h"

enum
{
  CACHE_LINE = 64,
  /* With one pass over memory for so many steps, arithmetic is the limit.  */
  DEEPEST = 48,
  SHALLOWEST = 4,
  /* Describing a step and its slices takes some microseconds, which is repaid
     if it fills the threads' own caches so many times.  */
  LEAST_CACHES = 2,
  SPILL
  = 8, /* So shallow a panel may overfill a core's cache so many times. */
  /* The rows that other kernels take together should fit the first cache.  */
  BLOCK_BYTES = 16 << 10,
  MOST_GROUPS = 2 * DEEPEST
};

/* What one trip of PATCH spans, if the trips are the counter D.  */

static int64_t
trip_bytes (const struct ncx_task *task, const struct ncx_patch *patch, int d)
{
  int64_t bytes = patch->stride ? (patch->length / patch->stride + 1)
                                      * ncx_most (patch->width, CACHE_LINE)
                                : patch->length;
  for (int other = 0; other < NCX_MAX_BOX_RANK; other++)
    if (other != d)
      bytes += ncx_least (llabs (patch->slope[other]), CACHE_LINE)
               * (task->box.end[other] - task->box.first[other] - 1);
  return bytes;
}

/* Does TASK read a vector with SLOPE along the counter D, in the object that
   it writes through LEAD?  */

static bool
reads_vector (const struct ncx_task *task, const struct ncx_patch *lead, int d,
              int64_t slope)
{
  for (int k = 0; k < task->patch_count; k++)
    {
      const struct ncx_patch *patch = &task->patches[k];
      if (!patch->write && patch->slope[d] == slope
          && patch->object.low == lead->object.low
          && trip_bytes (task, patch, d) >= CACHE_LINE)
        return true;
    }
  return false;
}

/* What the common vector PATCH adds to those of the steps before it.  Columns
   that follow each other share their cache lines.  */

static int64_t
common_bytes (const struct ncx_task *task, const struct ncx_patch *patch,
              int d)
{
  if (patch->stride && task->binding.nest->flags & NCX_NEST_INTERLEAVED)
    return (patch->length / patch->stride + 1) * patch->width;
  return trip_bytes (task, patch, d);
}

/* How many steps like TASK could share a panel.  Kernels read the common
   vectors in place, so those should stay in the cache; or if mapped files are
   passed through, in memory.  */

static int64_t
room_for_steps (const struct ncx_task *task, int d)
{
  int64_t bytes = CACHE_LINE;
  for (int k = 0; k < task->patch_count; k++)
    if (!task->patches[k].slope[d])
      bytes = ncx_most (bytes, common_bytes (task, &task->patches[k], d));
  if (ncx_map_is_over_budget)
    return (int64_t)ncx_map_budget / 4 / bytes;
  return task->binding.nest->flags & NCX_NEST_UPDATES
             ? DEEPEST
             : ncx_settings.cache * SPILL / 2 / bytes;
}

/* The area that all trips of TASK read and none writes, if it can be copied.
   D counts the trips.  Of several, the largest is the step's vector.  */

static struct ncx_extent
separate_vector (const struct ncx_task *task, int d)
{
  struct ncx_extent best = { 0, 0 };
  if (!(task->binding.nest->flags & NCX_NEST_INTERLEAVED))
    return best;
  for (int a = 0; a < task->areas.count; a++)
    {
      struct ncx_extent area = task->areas.at[a].touched;
      bool fits = area.high - area.low > best.high - best.low;
      for (int k = 0; k < task->patch_count; k++)
        {
          const struct ncx_patch *patch = &task->patches[k];
          fits &= !ncx_patch_is_in (task, patch, area)
                  || (!patch->write && !patch->slope[d] && !patch->stride
                      && ncx_patch_can_move (task, patch, area));
        }
      best = fits ? area : best;
    }
  return best;
}

void
ncx_panel_copy_vector (struct ncx_task *task, const struct ncx_areas *waiting)
{
  struct ncx_extent vector
      = separate_vector (task, ncx_track_dimension (task));
  if (vector.low < vector.high && !ncx_areas_conflict (waiting, vector, false))
    ncx_task_copy_vector (task, vector);
}

/* Each trip changes a row of its own, with the help of one that all read.  */

bool
ncx_panel_admits (const struct ncx_task *task)
{
  int flags = task->binding.nest->flags, d = ncx_track_dimension (task);
  const struct ncx_patch *lead = ncx_task_lead (task);
  return d != NCX_NONE && !(flags & (NCX_NEST_NO_TILE | NCX_NEST_SETS_ERRNO))
         && lead->write && lead->slope[d] > 0
         && reads_vector (task, lead, d, lead->slope[d])
         && (flags & NCX_NEST_UPDATES ? d == 0
                                      : reads_vector (task, lead, d, 0)
                                            || separate_vector (task, d).high)
         && room_for_steps (task, d) >= SHALLOWEST;
}

/* The special columns of register tiles cost a row the square of the depth,
   and a pass over it costs its length.  */

int
ncx_panel_depth (const struct ncx_task *task)
{
  int d = ncx_track_dimension (task), depth = SHALLOWEST;
  int64_t room = room_for_steps (task, d), length = INT64_MAX;
  if (!ncx_map_is_over_budget && ncx_settings.min_work
      && task->binding.nest->flags & NCX_NEST_UPDATES)
    length = trip_bytes (task, ncx_task_lead (task), d);
  else if (!ncx_map_is_over_budget
           && !(task->binding.nest->flags & NCX_NEST_UPDATES))
    room /= SPILL;
  while (depth < ncx_least (room, DEEPEST)
         && depth * depth * sizeof (double) < (uint64_t)length)
    depth++;
  return depth;
}

bool
ncx_panel_is_promising (const struct ncx_task *task)
{
  int d = ncx_track_dimension (task);
  return !ncx_settings.min_work || ncx_map_is_over_budget
         || (ncx_wide)trip_bytes (task, ncx_task_lead (task), d)
                    * (task->box.end[d] - task->box.first[d])
                > (ncx_wide)LEAST_CACHES * ncx_settings.cache
                      * ncx_pool_size ();
}

/* Accesses that move alike from row to row, or that stand still.  */
struct group
{
  struct ncx_rectangle all, at_row_zero;
  int64_t slope, column_slope;
  bool write;
};

/* Slices that can run row by row.  */
struct series
{
  struct ncx_view view;
  const struct ncx_slice *slices;
  int count;
  int64_t shifts[NCX_MOST_UPDATES]; /* From each one's trips to rows.  */
  struct ncx_segment rows;
  ncx_wide work;
  struct group groups[MOST_GROUPS];
  int group_count;

  struct ncx_register_tiles *tiles; /* If they are updates.  */
  int64_t block_rows, first_block;
  _Atomic int64_t busy;
};

/* Can A and B conflict only within one row?  */

static bool
keep_to_rows (const struct group *a, const struct group *b)
{
  struct ncx_rectangle row
      = ncx_rectangles_join (&a->at_row_zero, &b->at_row_zero);
  return a->slope == b->slope && a->column_slope == b->column_slope
         && (ncx_segment_length (row.bytes) <= llabs (a->slope)
             || ncx_segment_length (row.columns) <= llabs (a->column_slope));
}

static bool
may_join (const struct series *series, const struct group *a,
          const struct group *b)
{
  if (a->slope || b->slope || a->write || b->write)
    return keep_to_rows (a, b);
  return ncx_rectangles_adjoin (series->view, &a->all, &b->all);
}

/* Enter the accesses of TRAIL, which touch ALL, with rows that are SHIFT more
   than its trips.  False if they tie one row to another.  */

static bool
add_trail (struct series *series, const struct ncx_trail *trail,
           struct ncx_rectangle all, int64_t shift)
{
  if (!ncx_rectangles_meet (&all, &all))
    return true;
  struct ncx_rectangle zero = trail->at_zero;
  int64_t bytes = trail->slope * shift, columns = trail->column_slope * shift;
  struct group added
      = { all,
          { { zero.bytes.low - bytes, zero.bytes.high - bytes },
            { zero.columns.low - columns, zero.columns.high - columns } },
          trail->slope,
          trail->column_slope,
          trail->write };
  struct group *home = NULL;
  for (int k = 0; k < series->group_count; k++)
    {
      struct group *group = &series->groups[k];
      if ((group->write || added.write)
          && ncx_rectangles_meet (&group->all, &all)
          && !keep_to_rows (group, &added))
        return false;
      if (!home && may_join (series, group, &added))
        home = group;
    }
  if (!home && series->group_count == MOST_GROUPS)
    return false;
  if (!home)
    *(home = &series->groups[series->group_count++]) = added;
  home->all = ncx_rectangles_join (&home->all, &all);
  home->at_row_zero
      = ncx_rectangles_join (&home->at_row_zero, &added.at_row_zero);
  home->write |= added.write;
  return true;
}

static const struct ncx_trail *
lead_of (const struct ncx_backlog_entry *entry)
{
  if (entry->update)
    return &entry->update->target;
  return &entry->trails[ncx_task_lead (entry->task) - entry->task->patches];
}

int64_t
ncx_panel_row_shift (struct ncx_view view,
                     const struct ncx_backlog_entry *entry)
{
  const struct ncx_trail *lead = lead_of (entry);
  if (lead->column_slope > 0)
    return (int64_t)ncx_floor (lead->at_zero.columns.low
                                   + view.origin % CACHE_LINE,
                               lead->column_slope);
  return (int64_t)ncx_floor (lead->at_zero.bytes.low - view.origin,
                             ncx_most (lead->slope, 1));
}

/* Enter the accesses of the next slice of SERIES.  False if rows would depend
   on each other.  */

static bool
add_accesses (struct series *series)
{
  const struct ncx_slice *slice = &series->slices[series->count];
  const struct ncx_backlog_entry *entry = slice->entry;
  const struct ncx_update *update = entry->update;
  struct ncx_segment trips = ncx_set_hull (&slice->trips);
  int64_t shift = series->shifts[series->count]
      = ncx_panel_row_shift (series->view, entry);
  for (int k = 0; k < entry->trail_count; k++)
    if (!add_trail (series, &entry->trails[k],
                    ncx_trail_over (&entry->trails[k], trips), shift))
      return false;
  return !update
         || add_trail (series, &update->target,
                       ncx_update_rectangle (update, trips,
                                             ncx_set_hull (&slice->columns)),
                       shift);
}

static void
add_slice (struct series *series)
{
  const struct ncx_slice *slice = &series->slices[series->count];
  struct ncx_segment trips = ncx_set_hull (&slice->trips);
  int64_t shift = series->shifts[series->count++];
  series->rows.low = ncx_least (series->rows.low, trips.low + shift);
  series->rows.high = ncx_most (series->rows.high, trips.high + shift);
  series->work += ncx_slice_work (slice);
}

static bool
are_alike (const struct ncx_slice *first, const struct ncx_slice *later)
{
  const struct ncx_update *a = first->entry->update, *b = later->entry->update;
  return later->has_all_trips
         && (a && b ? ncx_updates_are_alike (a, b) : !a && !b);
}

/* Give SERIES as many of the COUNT SLICES as can run row by row.  The first
   can on its own if it has all its trips, since its nest is safe.  SERIES is
   large, so only what is read before it is written is set.  */

static void
find_series (struct series *series, struct ncx_view view,
             const struct ncx_slice *slices, int count)
{
  series->view = view;
  series->slices = slices;
  series->count = series->group_count = 0;
  series->rows = (struct ncx_segment){ INT64_MAX, INT64_MIN };
  series->work = 0;
  if (!slices->has_all_trips)
    return;

  bool may_grow = add_accesses (series);
  add_slice (series);
  while (may_grow && series->count < ncx_least (count, NCX_MOST_UPDATES)
         && are_alike (series->slices, &series->slices[series->count])
         && add_accesses (series))
    add_slice (series);
}

/* Have the kernels of SERIES run ROWS, on THREAD.  */

static void
run_kernels (const struct series *series, int thread, struct ncx_segment rows)
{
  for (int k = 0; k < series->count; k++)
    {
      struct ncx_segment wanted
          = { rows.low - series->shifts[k], rows.high - series->shifts[k] };
      NCX_FOR_EACH_RUN (trips, &series->slices[k].trips, wanted)
        ncx_backlog_entry_run_here (series->slices[k].entry, thread, trips);
    }
}

/* The pool's task: run some blocks of rows on THREAD.  */

static void
run_blocks (void *data, int thread, int64_t first, int64_t end)
{
  struct series *series = data;
  struct ncx_line *line = series->slices->entry->task->site->line;
  struct ncx_segment blocks
      = { series->first_block + first, series->first_block + end };
  int64_t start = line ? ncx_clock () : 0;
  if (series->tiles)
    ncx_register_tiles_run (series->tiles, blocks);
  else
    for (int64_t block = blocks.low; block < blocks.high; block++)
      run_kernels (series, thread,
                   (struct ncx_segment){ block * series->block_rows,
                                         (block + 1) * series->block_rows });
  if (line)
    series->busy += ncx_clock () - start;
  ncx_trace_event (line, "panel", start);
}

/* Run the blocks from the first that has not run up to END.  */

static void
run_up_to (struct series *series, int64_t end)
{
  struct ncx_task *task = series->slices->entry->task;
  int64_t count = end - series->first_block, start = ncx_clock ();
  if (count <= 0)
    return;
  if (count > 1 && series->work >= ncx_settings.min_work * series->count
      && ncx_pool_acquire ())
    {
      series->busy = 0;
      ncx_pool_share (count, true, run_blocks, series);
      ncx_pool_release ();
      ncx_profile_count (task->site->line, NCX_COUNT_BUSY, series->busy);
      ncx_profile_count (task->site->line, NCX_COUNT_IDLE,
                         (ncx_clock () - start) * ncx_pool_size ()
                             - series->busy);
      for (int k = 0; k < series->count; k++)
        ncx_run_note_shared (series->slices[k].entry->task->run);
    }
  else
    {
      ncx_pool_begin_solo ();
      run_blocks (series, 0, 0, count);
      ncx_pool_end_solo ();
    }
  series->first_block = end;
}

/* Mapped files hold COUNT more BOXES of the first slice in memory, so run the
   blocks that end within those.  */

static void
run_piece (void *data, const struct ncx_box *boxes, int64_t count)
{
  struct series *series = data;
  struct ncx_numbering numbering = series->slices->entry->numbering;
  int64_t end = boxes[count - 1].end[numbering.dimension] - numbering.first;
  int64_t row = (int64_t)ncx_ceiling (end, numbering.step) + series->shifts[0];
  run_up_to (series, (int64_t)(row < series->rows.high
                                   ? ncx_floor (row, series->block_rows)
                                   : ncx_ceiling (row, series->block_rows)));
}

static int64_t
block_rows (const struct ncx_backlog_entry *entry)
{
  const struct ncx_trail *lead = lead_of (entry);
  if (entry->update)
    return NCX_BLOCK_ROWS;
  if (entry->task->binding.nest->flags & NCX_NEST_INTERLEAVED)
    return NCX_INTERLEAVED_TRIPS;
  if (lead->column_slope > 0)
    return (int64_t)ncx_ceiling (CACHE_LINE, lead->column_slope);
  return BLOCK_BYTES / (ncx_segment_length (lead->at_zero.bytes) + 1) + 1;
}

/* Run the blocks of SERIES that have rows before END.  */

static void
run_series (struct series *series, int64_t end)
{
  const struct ncx_backlog_entry *entry = series->slices->entry;
  struct ncx_box box
      = ncx_backlog_entry_box (entry, ncx_set_hull (&series->slices->trips));
  series->block_rows = block_rows (entry);
  series->first_block
      = (int64_t)ncx_floor (series->rows.low, series->block_rows);
  series->tiles = entry->update ? ncx_register_tiles_begin (series->slices,
                                                            series->count)
                                : NULL;
  if (end == series->rows.high)
    ncx_pieces_run (&entry->task->binding, entry->task->site->line, &box, 1,
                    run_piece, series);
  run_up_to (series, (int64_t)ncx_ceiling (end, series->block_rows));
  if (series->tiles)
    ncx_register_tiles_end (series->tiles);
  for (int k = 0; k < series->count && series->count > 1; k++)
    series->slices[k].entry->task->was_tiled = true;
}

/* Run the first of COUNT SLICES and those that can go with it, and return
   their number.  */

static int
run_some (struct ncx_view view, const struct ncx_slice *slices, int count)
{
  struct series series;
  find_series (&series, view, slices, count);
  if (series.count > !slices->entry->update)
    run_series (&series, series.rows.high);
  else if (slices->entry->update)
    ncx_update_run_rows (slices);
  else
    ncx_backlog_entry_run (slices->entry, &slices->trips);
  return series.count ? series.count : 1;
}

void
ncx_panel_run (struct ncx_view view, const struct ncx_slice *slices, int count)
{
  for (int k = 0; k < count;)
    {
      int ran = run_some (view, slices + k, count - k);
      for (; ran > 0; ran--, k++)
        if (slices[k].has_all_trips && slices[k].entry->update)
          {
            slices[k].entry->update->has_factors = true;
            slices[k].entry->trail_count = 0;
          }
    }
}

bool
ncx_panel_run_first_rows (struct ncx_view view, struct ncx_slice *slices,
                          int count, int64_t rows, int fraction)
{
  struct series series;
  find_series (&series, view, slices, count);
  int64_t size = block_rows (slices->entry);
  rows = ncx_most (rows, ncx_segment_length (series.rows) / fraction);
  int64_t end = size * (int64_t)ncx_ceiling (series.rows.low + rows, size);
  if (series.count < count || end >= series.rows.high
      || ncx_map_is_over_budget)
    return false;

  run_series (&series, end);
  for (int k = 0; k < count; k++)
    {
      slices[k].has_all_trips = false;
      ncx_set_remove (&slices[k].trips,
                      (struct ncx_segment){ end - series.shifts[k], NCX_FAR });
    }
  return true;
}
