/* Running queued tasks in tiles, so that data stay in a core's cache from one
   task to the next.

   The arrays are cut into zones, one or a few for each thread.  In a zone each
   task gets the trips that depend on nothing outside it, which for a stencil
   makes a trapezoid (cut.h).  A wavefront goes through the zone, taking all
   tasks a few rows at a time.  What is left between the zones, the seams, runs
   afterwards, task by task.

     task 2    000000......111111
     task 1   00000000....11111111       0, 1: zones
     task 0  0000000000..1111111111      .: a seam

   tiling.c chooses the sizes.  A batch of tasks that is too deep for the cache
   is halved.  */

#include "queue/tiles.h"

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "queue/buffers.h"
#include "queue/tiling.h"
#include "threads/pool.h"

struct tiled_batch
{
  struct ncx_tiling tiling;
  struct ncx_areas temporaries;
  _Atomic int64_t busy;
};

/* Run what ROWS and COLUMNS, which may be NULL, took in their last advance. */

static void
run_tile (const struct ncx_front *rows, const struct ncx_front *columns,
          struct ncx_buffers *buffers, int thread)
{
  const struct ncx_track *track = rows->track;
  for (int k = 0; k < track->count; k++)
    {
      if (!ncx_segment_length (rows->trips[k]))
        continue;
      struct ncx_piece piece
          = { .box = track->tasks[k]->box,
              .shifts = buffers ? ncx_buffers_shifts (buffers, k) : NULL,
              .step = 1 };
      ncx_projection_restrict (&track->projections[k], rows->trips[k],
                               &piece.box);
      if (!columns
          || ncx_projection_restrict (&columns->track->projections[k],
                                      columns->trips[k], &piece.box))
        ncx_task_run_tile (track->tasks[k], thread, &piece);
    }
}

/* Send a wavefront through ZONE, within the block of COLUMNS unless that is
   NULL.  */

static void
sweep_rows (const struct tiled_batch *batch, const struct ncx_zone *zone,
            const struct ncx_front *columns, int thread)
{
  const struct ncx_tiling *tiling = &batch->tiling;
  struct ncx_buffers *buffers
      = ncx_buffers_begin (&batch->temporaries, &tiling->rows, zone);
  struct ncx_front rows;
  ncx_front_begin (&rows, &tiling->rows, zone);
  for (int64_t place = zone->from; place < zone->to;)
    {
      place += tiling->stride;
      ncx_front_advance (&rows, place < zone->to ? place : NCX_LAST_PLACE);
      if (buffers)
        ncx_buffers_follow (buffers, &rows);
      run_tile (&rows, columns, buffers, thread);
    }
  ncx_front_release (&rows);
  if (buffers)
    ncx_buffers_end (buffers);
}

/* Do so for each block of columns in turn, since whole rows would not fit the
   cache.  */

static void
sweep_blocks (const struct tiled_batch *batch, const struct ncx_zone *zone,
              int thread)
{
  const struct ncx_tiling *tiling = &batch->tiling;
  struct ncx_zone all;
  struct ncx_front columns;
  ncx_zone_cut (&all, &tiling->columns, 0, NCX_LAST_PLACE, NULL);
  ncx_front_begin (&columns, &tiling->columns, &all);
  for (int64_t block = 1; block <= tiling->block_count; block++)
    {
      ncx_front_advance (&columns,
                         NCX_LAST_PLACE * block / tiling->block_count);
      sweep_rows (batch, zone, &columns, thread);
    }
  ncx_front_release (&columns);
  ncx_zone_release (&all);
}

/* The pool's task: run the zones from FIRST up to END on THREAD.  */

static void
run_zones (void *data, int thread, int64_t first, int64_t end)
{
  struct tiled_batch *batch = data;
  const struct ncx_tiling *tiling = &batch->tiling;
  int64_t start = ncx_clock ();
  for (int64_t z = first; z < end; z++)
    if (tiling->block_count > 1)
      sweep_blocks (batch, &tiling->zones[z], thread);
    else
      sweep_rows (batch, &tiling->zones[z], NULL, thread);
  batch->busy += ncx_clock () - start;
  ncx_trace_event (tiling->rows.tasks[0]->site->line, "tiles", start);
}

/* Tasks are interleaved too finely to be timed, so each is charged a part of
   AMOUNT by its work.  */

static void
charge (struct ncx_task *const *tasks, int count, enum ncx_counter counter,
        int64_t amount)
{
  if (!tasks[0]->site->line)
    return;
  ncx_wide work = 1;
  for (int k = 0; k < count; k++)
    work += tasks[k]->work;
  for (int k = 0; k < count; k++)
    ncx_profile_count (tasks[k]->site->line, counter,
                       (int64_t)((ncx_wide)amount * tasks[k]->work / work));
}

static void
share_zones (struct tiled_batch *batch)
{
  const struct ncx_track *rows = &batch->tiling.rows;
  int64_t start = ncx_clock ();
  ncx_pool_share (batch->tiling.zone_count, true, run_zones, batch);
  charge (rows->tasks, rows->count, NCX_COUNT_BUSY, batch->busy);
  charge (rows->tasks, rows->count, NCX_COUNT_IDLE,
          (ncx_clock () - start) * ncx_pool_size () - batch->busy);
  for (int k = 0; k < rows->count; k++)
    ncx_run_note_shared (rows->tasks[k]->run);
}

/* Run, task by task, the trips that no zone took.  The seams are small, so
   they stay in the caches from task to task.  */

static void
run_seams (const struct ncx_tiling *tiling)
{
  const struct ncx_track *rows = &tiling->rows;
  struct ncx_box *boxes = ncx_allocate (tiling->zone_count + 1, sizeof *boxes);
  for (int k = 0; k < rows->count; k++)
    {
      const struct ncx_projection *projection = &rows->projections[k];
      int count = 0;
      for (int z = 0; z <= tiling->zone_count; z++)
        {
          struct ncx_segment seam = projection->trips;
          if (z > 0)
            seam.low = tiling->zones[z - 1].trips[k].high;
          if (z < tiling->zone_count)
            seam.high = tiling->zones[z].trips[k].low;
          boxes[count] = rows->tasks[k]->box;
          count += ncx_projection_restrict (projection, seam, &boxes[count]);
        }
      if (count)
        ncx_run_boxes (rows->tasks[k]->run, boxes, count);
      rows->tasks[k]->was_tiled = true;
    }
  free (boxes);
}

/* Run the tasks if tiles pay for them.  Add to the time of PLANNING.  */

static enum ncx_tiling_outcome
try_batch (struct ncx_task *const *tasks, int count,
           const struct ncx_areas *dead, int64_t *planning)
{
  int64_t start = ncx_clock ();
  struct tiled_batch batch = { .busy = 0 };
  ncx_temporaries_find (&batch.temporaries, tasks, count, dead);
  bool has_pool = ncx_pool_acquire ();
  enum ncx_tiling_outcome outcome = ncx_tiling_plan (
      &batch.tiling, tasks, count, has_pool ? ncx_pool_size () : 1,
      batch.temporaries.count > 0);
  *planning += ncx_clock () - start;
  if (outcome == NCX_TILING_PAYS && has_pool)
    share_zones (&batch);
  else if (outcome == NCX_TILING_PAYS)
    {
      ncx_pool_begin_solo ();
      run_zones (&batch, 0, 0, batch.tiling.zone_count);
      ncx_pool_end_solo ();
    }
  if (has_pool)
    ncx_pool_release ();

  if (outcome == NCX_TILING_PAYS)
    {
      run_seams (&batch.tiling);
      ncx_temporaries_count (&batch.temporaries, tasks, count);
    }
  ncx_tiling_release (&batch.tiling);
  ncx_areas_release (&batch.temporaries);
  charge (tasks, count, NCX_COUNT_TIME, ncx_clock () - start);
  return outcome;
}

static void
run_box (struct ncx_task *task, const struct ncx_box *box)
{
  int64_t start = task->site->line ? ncx_clock () : 0;
  if (ncx_box_points (box) > 0)
    ncx_run_boxes (task->run, box, 1);
  if (task->site->line)
    ncx_profile_count (task->site->line, NCX_COUNT_TIME, ncx_clock () - start);
}

/* Run COUNT TASKS in tiles, in two halves, or one by one.  Halving finds both
   the depth that suits the cache and a task that is in the way of its
   neighbours.  */

static void
run_batch (struct ncx_task *const *tasks, int count,
           const struct ncx_areas *dead, int64_t *planning)
{
  enum ncx_tiling_outcome outcome
      = count > 1 ? try_batch (tasks, count, dead, planning)
                  : NCX_TILING_NEEDLESS;
  if (outcome == NCX_TILING_TOO_DEEP)
    {
      run_batch (tasks, count / 2, NULL, planning);
      run_batch (tasks + count / 2, count - count / 2, dead, planning);
    }
  else if (outcome == NCX_TILING_NEEDLESS)
    for (int k = 0; k < count; k++)
      run_box (tasks[k], &tasks[k]->box);
}

/* Do the options allow the task after the first COUNT into their batch?  */

static bool
may_follow (struct ncx_task *const *tasks, int count)
{
  const struct ncx_nest *nest = tasks[count]->binding.nest;
  if (nest->flags & NCX_NEST_NO_FUSE)
    return nest == tasks[0]->binding.nest;
  for (int k = 0; k < count && nest->flags & NCX_NEST_NO_TILE; k++)
    if (nest == tasks[k]->binding.nest)
      return false;
  return true;
}

int64_t
ncx_tiles_run (struct ncx_task *const *tasks, int count,
               const struct ncx_areas *dead)
{
  int64_t planning = 0;
  while (count > 0)
    {
      int length = 1;
      while (length < count && may_follow (tasks, length))
        length++;
      run_batch (tasks, length, length == count ? dead : NULL, &planning);
      tasks += length;
      count -= length;
    }
  return planning;
}
