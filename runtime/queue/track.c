/* Projecting the tasks of a batch onto one direction of their arrays, which
   reduces tiling to a problem in one dimension.

   Each task is cut along the loop in which its largest write moves fastest.
   Its patches become strips, whose other loops are folded into their lengths.
   With rows of 800 bytes, a[i - 1][j] and a[i + 1][j] make one strip along the
   rows: 2400 bytes, with a slope of 800.  */

#include "queue/track.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/range.h"

/* How an array's addresses become positions: modulo PITCH, as near as can be
   to CENTRE.  With no pitch they stay as they are.  */
struct view
{
  int64_t pitch, centre;
  uintptr_t size; /* Of the patch that they were taken from.  */
};

static uintptr_t
size_of (const struct ncx_task *task, const struct ncx_patch *patch)
{
  struct ncx_extent hull = ncx_patch_hull (patch, &task->box);
  return hull.high - hull.low;
}

static int
array_of (const struct ncx_track *track, const struct ncx_task *task,
          const struct ncx_patch *patch)
{
  return ncx_areas_find (&track->areas, ncx_patch_hull (patch, &task->box));
}

static int64_t
slope_in (const struct view *view, const struct ncx_patch *patch, int d)
{
  return view->pitch && patch->slope[d] % view->pitch == 0 ? 0
                                                           : patch->slope[d];
}

/* The dimension in which PATCH moves fastest, or NCX_NONE.  */

static int
steepest (const struct view *view, const struct ncx_task *task,
          const struct ncx_patch *patch)
{
  int chosen = NCX_NONE;
  int64_t most = 0;
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    if (task->box.end[d] - task->box.first[d] > 1
        && llabs (slope_in (view, patch, d)) > most)
      {
        chosen = d;
        most = llabs (slope_in (view, patch, d));
      }
  return chosen;
}

/* Choose the dimension along which TASK is cut.  One that sets errno is cut
   only in its outermost, since the last errno can be told only from contiguous
   pieces.  */

static int
dimension_for (const struct view *view, const struct ncx_task *task,
               const struct ncx_patch *lead)
{
  int d = steepest (view, task, lead);
  return d > 0 && task->binding.nest->flags & NCX_NEST_SETS_ERRNO ? NCX_NONE
                                                                  : d;
}

int
ncx_track_dimension (const struct ncx_task *task)
{
  const struct ncx_patch *lead = ncx_task_lead (task);
  return lead ? dimension_for (&(struct view){ 0 }, task, lead) : NCX_NONE;
}

static struct ncx_projection
projection_for (const struct ncx_track *track, const struct view *views,
                const struct ncx_task *task)
{
  struct ncx_projection projection
      = { .trips = { 0, ncx_box_points (&task->box) > 0 },
          .dimension = NCX_NONE };
  const struct ncx_patch *lead = ncx_task_lead (task);
  if (!lead)
    return projection;

  int d = dimension_for (&views[array_of (track, task, lead)], task, lead);
  if (d == NCX_NONE)
    return projection;
  projection.dimension = d;
  projection.is_reversed = lead->slope[d] < 0;
  projection.trips
      = projection.is_reversed
            ? (struct ncx_segment){ -task->box.end[d], -task->box.first[d] }
            : (struct ncx_segment){ task->box.first[d], task->box.end[d] };
  return projection;
}

/* PATCH along PROJECTION, before it is moved to its array's centre.  */

static struct ncx_strip
project (const struct view *view, const struct ncx_task *task,
         const struct ncx_projection *projection,
         const struct ncx_patch *patch)
{
  struct ncx_strip strip = { .start = patch->start,
                             .length = patch->length,
                             .trips = { 0, 1 },
                             .write = patch->write };
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      int64_t slope = slope_in (view, patch, d);
      struct ncx_segment trips = ncx_segment_meet (
          (struct ncx_segment){ task->box.first[d], task->box.end[d] },
          (struct ncx_segment){ patch->box.first[d], patch->box.end[d] });
      if (d == projection->dimension)
        {
          strip.slope = slope;
          strip.trips = trips;
          continue;
        }
      strip.start += slope * (slope < 0 ? trips.high - 1 : trips.low);
      strip.length += llabs (slope) * (trips.high - 1 - trips.low);
    }
  if (projection->is_reversed)
    {
      strip.start -= strip.slope;
      strip.slope = -strip.slope;
      strip.trips
          = (struct ncx_segment){ -strip.trips.high, -strip.trips.low };
    }
  return strip;
}

static int64_t
centre_of (const struct ncx_strip *strip)
{
  struct ncx_segment reach = ncx_strip_reach (strip, strip->trips);
  return reach.low + ncx_segment_length (reach) / 2;
}

/* Add STRIP to TRACK, or join it with one from FIRST on that moves alike.  The
   reads of a stencil become one strip.  */

static void
add_strip (struct ncx_track *track, int first, struct ncx_strip strip)
{
  for (int k = first; k < track->strip_count; k++)
    {
      struct ncx_strip *old = &track->strips[k];
      if (old->array != strip.array || old->write != strip.write
          || old->slope != strip.slope || old->trips.low != strip.trips.low
          || old->trips.high != strip.trips.high)
        continue;
      ncx_wide end
          = ncx_max (old->start + old->length, strip.start + strip.length);
      old->start = (int64_t)ncx_min (old->start, strip.start);
      old->length = (int64_t)end - old->start;
      return;
    }
  if (track->strip_count == track->strip_capacity)
    {
      track->strip_capacity = 2 * track->strip_capacity + 16;
      track->strips = ncx_reallocate (track->strips, track->strip_capacity,
                                      sizeof strip);
    }
  track->strips[track->strip_count++] = strip;
}

static void
add_projection (struct ncx_track *track, const struct view *views, int number)
{
  const struct ncx_task *task = track->tasks[number];
  struct ncx_projection *projection = &track->projections[number];
  *projection = projection_for (track, views, task);
  projection->first_strip = track->strip_count;
  for (int k = 0; k < task->patch_count; k++)
    {
      int array = array_of (track, task, &task->patches[k]);
      if (array == NCX_NONE || !ncx_segment_length (track->arrays[array]))
        continue;
      const struct view *view = &views[array];
      struct ncx_strip strip
          = project (view, task, projection, &task->patches[k]);
      strip.array = array;
      if (view->pitch)
        strip.start -= view->pitch
                       * (int64_t)ncx_floor (centre_of (&strip) - view->centre
                                                 + view->pitch / 2,
                                             view->pitch);
      add_strip (track, projection->first_strip, strip);
    }
  projection->end_strip = track->strip_count;
}

static void
add_positions (struct ncx_track *track, int array)
{
  struct ncx_extent bytes = track->areas.at[array].touched;
  track->arrays[array]
      = (struct ncx_segment){ (int64_t)bytes.low, (int64_t)bytes.high };
}

/* Start TRACK with the arrays of COUNT TASKS, and give positions to those that
   are written.  A task that writes nothing is placed by what it reads.  */

static void
find_arrays (struct ncx_track *track, struct ncx_task *const *tasks, int count)
{
  *track = (struct ncx_track){ .tasks = tasks, .count = count };
  track->projections = ncx_allocate (count, sizeof *track->projections);
  for (int k = 0; k < count; k++)
    ncx_areas_add_all (&track->areas, &tasks[k]->areas);
  track->arrays = ncx_allocate (track->areas.count + 1, sizeof *track->arrays);
  for (int a = 0; a < track->areas.count; a++)
    if (track->areas.at[a].written.high)
      add_positions (track, a);
  for (int k = 0; k < count; k++)
    {
      const struct ncx_patch *lead = ncx_task_lead (tasks[k]);
      if (lead && !lead->write)
        add_positions (track, array_of (track, tasks[k], lead));
    }
}

void
ncx_track_rows (struct ncx_track *track, struct ncx_task *const *tasks,
                int count)
{
  find_arrays (track, tasks, count);
  struct view *views = ncx_allocate (track->areas.count + 1, sizeof *views);
  for (int k = 0; k < count; k++)
    add_projection (track, views, k);
  free (views);
}

/* Take the length of an array's rows from PATCH, if it is the largest so far.
   Any pitch would be valid, but that one is likely to fit.  */

static void
offer_view (struct view *view, const struct ncx_task *task,
            const struct ncx_patch *patch)
{
  uintptr_t size = size_of (task, patch);
  int d = steepest (&(struct view){ 0 }, task, patch);
  if (size <= view->size || d == NCX_NONE)
    return;
  *view = (struct view){ .pitch = llabs (patch->slope[d]), .size = size };
  struct ncx_strip whole = project (
      view, task, &(struct ncx_projection){ .dimension = NCX_NONE }, patch);
  view->centre = centre_of (&whole);
}

/* Find the columns that each array has.  False if they span more than its
   pitch, since positions that lie a pitch apart would be the same column.  */

static bool
measure_columns (struct ncx_track *track, const struct view *views)
{
  for (int a = 0; a < track->areas.count; a++)
    track->arrays[a] = (struct ncx_segment){ 0, 0 };
  for (int k = 0; k < track->strip_count; k++)
    {
      const struct ncx_strip *strip = &track->strips[k];
      struct ncx_segment reach = ncx_strip_reach (strip, strip->trips);
      struct ncx_segment *array = &track->arrays[strip->array];
      if (ncx_segment_length (*array))
        reach = (struct ncx_segment){ ncx_min (reach.low, array->low),
                                      ncx_max (reach.high, array->high) };
      *array = reach;
      int64_t pitch = views[strip->array].pitch;
      if (pitch && ncx_segment_length (reach) > pitch)
        return false;
    }
  return true;
}

bool
ncx_track_columns (struct ncx_track *track, const struct ncx_track *rows)
{
  find_arrays (track, rows->tasks, rows->count);
  struct view *views = ncx_allocate (track->areas.count + 1, sizeof *views);
  for (int k = 0; k < track->count; k++)
    {
      const struct ncx_task *task = track->tasks[k];
      for (int p = 0; p < task->patch_count; p++)
        {
          int array = array_of (track, task, &task->patches[p]);
          if (array != NCX_NONE)
            offer_view (&views[array], task, &task->patches[p]);
        }
    }
  for (int k = 0; k < track->count; k++)
    add_projection (track, views, k);
  bool fits = measure_columns (track, views);
  free (views);
  return fits;
}

void
ncx_track_release (struct ncx_track *track)
{
  ncx_areas_release (&track->areas);
  free (track->arrays);
  free (track->projections);
  free (track->strips);
  *track = (struct ncx_track){ 0 };
}
