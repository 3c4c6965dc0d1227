/* Rectangles of memory, and turning a task's patches into trails (trail.h).

   A patch's columns are affine in the counters as its addresses are, with each
   slope taken modulo the pitch.  That holds as long as they do not run over
   the end of a row.  If they do, the patch gets all columns, and only its
   addresses tell it from others.  */

#include "queue/trail.h"

#include <stdlib.h>

#include "footprint/reach.h"

static struct ncx_segment
moved (struct ncx_segment run, int64_t distance)
{
  return (struct ncx_segment){ run.low + distance, run.high + distance };
}

/* The hull of RUN at each of TRIPS, which move it by SLOPE.  */

static struct ncx_segment
swept (struct ncx_segment run, int64_t slope, struct ncx_segment trips)
{
  int64_t first = slope * trips.low, last = slope * (trips.high - 1);
  return (struct ncx_segment){ run.low + ncx_least (first, last),
                               run.high + ncx_most (first, last) };
}

/* The columns by which a step of BYTES moves, forwards or backwards.  */

static int64_t
columns_in (struct ncx_view view, int64_t bytes)
{
  int64_t rest = bytes % view.pitch;
  if (2 * llabs (rest) <= view.pitch)
    return rest;
  return rest > 0 ? rest - view.pitch : rest + view.pitch;
}

/* Move TRAIL's columns into the first row, or give it all of them.  */

static void
settle_columns (struct ncx_view view, struct ncx_trail *trail)
{
  struct ncx_segment all
      = swept (trail->at_zero.columns, trail->column_slope, trail->trips);
  int64_t rows = view.pitch * (int64_t)ncx_floor (all.low, view.pitch);
  trail->at_zero.columns = moved (trail->at_zero.columns, -rows);
  if (all.high - rows > view.pitch)
    {
      trail->at_zero.columns = (struct ncx_segment){ 0, view.pitch };
      trail->column_slope = 0;
    }
}

/* Widen TRAIL by a loop that makes TRIPS steps of SLOPE bytes.  */

static void
fold (struct ncx_view view, struct ncx_trail *trail, int64_t slope,
      struct ncx_segment trips)
{
  struct ncx_rectangle *rectangle = &trail->at_zero;
  rectangle->bytes = swept (rectangle->bytes, slope, trips);
  rectangle->columns
      = swept (rectangle->columns, columns_in (view, slope), trips);
}

static struct ncx_trail
still_trail (struct ncx_view view, int64_t start, int64_t size)
{
  struct ncx_segment bytes = { start, start + size };
  return (struct ncx_trail){ .at_zero = { bytes, moved (bytes, -view.origin) },
                             .trips = { 0, 1 } };
}

struct ncx_rectangle
ncx_view_walk (struct ncx_view view, int64_t start, int64_t size, int64_t step,
               int64_t count)
{
  struct ncx_trail trail = still_trail (view, start, size);
  fold (view, &trail, step, (struct ncx_segment){ 0, count });
  settle_columns (view, &trail);
  return trail.at_zero;
}

struct ncx_segment
ncx_numbering_trips (struct ncx_numbering numbering,
                     struct ncx_segment counters)
{
  return (struct ncx_segment){
    (int64_t)ncx_ceiling (counters.low - numbering.first, numbering.step),
    (int64_t)ncx_ceiling (counters.high - numbering.first, numbering.step)
  };
}

/* Let TRAIL move by SLOPE bytes with a counter that takes the values COUNTERS,
   of which NUMBERING picks the trips.  */

static void
set_in_motion (struct ncx_view view, struct ncx_trail *trail, int64_t slope,
               struct ncx_segment counters, struct ncx_numbering numbering)
{
  fold (view, trail, slope,
        (struct ncx_segment){ numbering.first, numbering.first + 1 });
  trail->trips = ncx_numbering_trips (numbering, counters);
  trail->slope = slope * numbering.step;
  trail->column_slope = columns_in (view, trail->slope);
}

struct ncx_trail
ncx_trail_of (struct ncx_view view, const struct ncx_task *task,
              struct ncx_numbering numbering, const struct ncx_patch *patch)
{
  struct ncx_trail trail = still_trail (view, patch->start, patch->width);
  if (patch->stride)
    fold (view, &trail, patch->stride,
          (struct ncx_segment){
              0, (int64_t)ncx_ceiling (patch->length - patch->width,
                                       patch->stride)
                     + 1 });
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      struct ncx_segment counters = ncx_segment_meet (
          (struct ncx_segment){ task->box.first[d], task->box.end[d] },
          (struct ncx_segment){ patch->box.first[d], patch->box.end[d] });
      if (ncx_segment_is_empty (counters))
        return (struct ncx_trail){ 0 };
      if (d == numbering.dimension)
        set_in_motion (view, &trail, patch->slope[d], counters, numbering);
      else if (patch->slope[d])
        fold (view, &trail, patch->slope[d], counters);
    }
  trail.object = (struct ncx_segment){ (int64_t)patch->object.low,
                                       (int64_t)patch->object.high };
  trail.write = patch->write;
  settle_columns (view, &trail);
  return trail;
}

/* The pitch is the longest step of the largest write.  Rows begin with its
   object if that fits, and otherwise end where that write's do.  */

struct ncx_view
ncx_view_for (const struct ncx_task *task)
{
  const struct ncx_patch *lead = ncx_task_lead (task);
  if (!lead)
    return (struct ncx_view){ 1, 0 };

  struct ncx_view view = { ncx_most (lead->stride, 1), 0 };
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    if (task->box.end[d] - task->box.first[d] > 1)
      view.pitch = ncx_most (view.pitch, llabs (lead->slope[d]));
  view.origin = (int64_t)lead->object.low;
  struct ncx_trail whole = ncx_trail_of (
      view, task, (struct ncx_numbering){ .dimension = NCX_NONE }, lead);
  if (ncx_extent_is_everything (lead->object)
      || ncx_segment_length (whole.at_zero.columns) == view.pitch)
    view.origin = whole.at_zero.bytes.high;
  return view;
}

struct ncx_rectangle
ncx_trail_over (const struct ncx_trail *trail, struct ncx_segment trips)
{
  trips = ncx_segment_meet (trips, trail->trips);
  if (ncx_segment_is_empty (trips))
    return (struct ncx_rectangle){ 0 };
  return (struct ncx_rectangle){
    ncx_segment_meet (swept (trail->at_zero.bytes, trail->slope, trips),
                      trail->object),
    swept (trail->at_zero.columns, trail->column_slope, trips)
  };
}

/* Those of TRIPS in which RUN, moving by SLOPE, overlaps GOAL.  It does in
   some if SLOPE is zero.  */

static struct ncx_segment
trips_overlapping (struct ncx_segment run, int64_t slope,
                   struct ncx_segment trips, struct ncx_segment goal)
{
  if (slope == 0)
    return trips;
  struct ncx_segment distance = { goal.low - run.high, goal.high - run.low };
  if (slope < 0)
    distance = (struct ncx_segment){ -distance.high, -distance.low };
  return ncx_segment_meet (
      trips, (struct ncx_segment){
                 (int64_t)ncx_floor (distance.low, llabs (slope)) + 1,
                 (int64_t)ncx_ceiling (distance.high, llabs (slope)) });
}

struct ncx_segment
ncx_trail_meeting (const struct ncx_trail *trail, struct ncx_segment trips,
                   const struct ncx_rectangle *rectangle)
{
  struct ncx_rectangle all = ncx_trail_over (trail, trips);
  if (!ncx_rectangles_meet (&all, rectangle))
    return (struct ncx_segment){ 0, 0 };
  trips = trips_overlapping (trail->at_zero.bytes, trail->slope,
                             ncx_segment_meet (trips, trail->trips),
                             rectangle->bytes);
  return trips_overlapping (trail->at_zero.columns, trail->column_slope, trips,
                            rectangle->columns);
}

static struct ncx_segment
hull_of (struct ncx_segment a, struct ncx_segment b)
{
  return (struct ncx_segment){ ncx_least (a.low, b.low),
                               ncx_most (a.high, b.high) };
}

struct ncx_rectangle
ncx_rectangles_join (const struct ncx_rectangle *a,
                     const struct ncx_rectangle *b)
{
  return (struct ncx_rectangle){ hull_of (a->bytes, b->bytes),
                                 hull_of (a->columns, b->columns) };
}

/* The bytes that RECTANGLE holds, times the pitch.  */

static ncx_wide
area_of (struct ncx_view view, const struct ncx_rectangle *rectangle)
{
  int64_t width = ncx_segment_length (rectangle->columns);
  return (ncx_wide)width
         * (ncx_segment_length (rectangle->bytes) + view.pitch - width);
}

bool
ncx_rectangles_adjoin (struct ncx_view view, const struct ncx_rectangle *a,
                       const struct ncx_rectangle *b)
{
  struct ncx_rectangle hull = ncx_rectangles_join (a, b);
  ncx_wide sum = area_of (view, a) + area_of (view, b);
  return area_of (view, &hull) <= sum + sum / 8;
}
