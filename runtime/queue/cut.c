/* Computing zones and wavefronts, as cut.h describes them.

   Both keep two bounds for each array: the positions that the trips left
   behind do not write, within which later tasks may read, and those that they
   do not touch, within which later tasks may write.  All arithmetic is in
   integers, which leaves the user's exception flags alone.  */

#include "queue/cut.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/range.h"

/* Beyond every position.  */
#define FAR (INT64_C (1) << 61)

/* A conditional access may seem to reach past the ends of its array, so the
   first and last places are open.  */

static int64_t
position_of (struct ncx_segment array, int64_t place)
{
  if (place <= 0 || place >= NCX_LAST_PLACE)
    return place <= 0 ? -FAR : FAR;
  return array.low
         + (int64_t)((ncx_wide)ncx_segment_length (array) * place
                     / NCX_LAST_PLACE);
}

static void
open_bounds (struct ncx_bounds *bounds, const struct ncx_track *track,
             int64_t from, int64_t to)
{
  for (int a = 0; a < track->areas.count; a++)
    bounds[a].unwritten = bounds[a].untouched
        = (struct ncx_segment){ position_of (track->arrays[a], from),
                                position_of (track->arrays[a], to) };
}

/* The positions that STRIP may touch without conflicting with a trip that was
   left behind.  */

static struct ncx_segment
room_for (const struct ncx_strip *strip, const struct ncx_bounds *bounds)
{
  return strip->write ? bounds[strip->array].untouched
                      : bounds[strip->array].unwritten;
}

/* The trips that cover a positive DISTANCE.  Narrow division is several times
   faster, and a front of many short tasks does little else.  */

static int64_t
trips_over (int64_t distance, int64_t slope)
{
  uint64_t rest = distance - 1, step = llabs (slope);
  return 1
         + (int64_t)((rest | step) >> 32 ? rest / step
                                         : (uint32_t)rest / (uint32_t)step);
}

/* Narrow TRIPS, which are among STRIP's, to those whose accesses through STRIP
   lie inside the positions ROOM.  */

static inline struct ncx_segment
fitting (const struct ncx_strip *strip, struct ncx_segment trips,
         struct ncx_segment room)
{
  struct ncx_segment reach = ncx_strip_reach (strip, trips);
  int64_t below = room.low - reach.low, above = reach.high - room.high;
  int64_t early = strip->slope > 0 ? below : above;
  int64_t late = strip->slope > 0 ? above : below;
  if (strip->slope == 0 && (early > 0 || late > 0))
    return (struct ncx_segment){ trips.low, trips.low };
  if (early > 0)
    trips.low += trips_over (early, strip->slope);
  if (late > 0)
    trips.high -= trips_over (late, strip->slope);
  return trips;
}

/* Remove GAP from WHOLE.  If that leaves two sides, return the one that
   overlaps SCALE more.  */

static struct ncx_segment
without (struct ncx_segment whole, struct ncx_segment gap,
         struct ncx_segment scale)
{
  if (!ncx_segment_length (ncx_segment_meet (whole, gap)))
    return whole;
  struct ncx_segment lower = { whole.low, gap.low };
  struct ncx_segment upper = { gap.high, whole.high };
  return ncx_segment_length (ncx_segment_meet (lower, scale))
                 >= ncx_segment_length (ncx_segment_meet (upper, scale))
             ? lower
             : upper;
}

/* A segment of TRIPS in which all of PROJECTION's strips are within
   BOUNDS.  */

static struct ncx_segment
choose_trips (const struct ncx_track *track,
              const struct ncx_projection *projection,
              struct ncx_segment trips, const struct ncx_bounds *bounds)
{
  for (int s = projection->first_strip; s < projection->end_strip; s++)
    {
      const struct ncx_strip *strip = &track->strips[s];
      struct ncx_segment own = ncx_segment_meet (trips, strip->trips);
      if (!ncx_segment_length (own))
        continue;
      struct ncx_segment fit = fitting (strip, own, room_for (strip, bounds));
      if (!ncx_segment_length (fit))
        fit.low = fit.high = own.high;
      trips = without (trips, (struct ncx_segment){ own.low, fit.low }, trips);
      trips
          = without (trips, (struct ncx_segment){ fit.high, own.high }, trips);
    }
  return trips;
}

/* TRIPS of a task will not run in this zone, so narrow BOUNDS to keep later
   tasks away from what they touch.  */

static void
leave_behind (const struct ncx_track *track,
              const struct ncx_projection *projection,
              struct ncx_segment trips, struct ncx_bounds *bounds)
{
  for (int s = projection->first_strip; s < projection->end_strip; s++)
    {
      const struct ncx_strip *strip = &track->strips[s];
      struct ncx_segment own = ncx_segment_meet (trips, strip->trips);
      if (!ncx_segment_length (own))
        continue;
      struct ncx_segment reach = ncx_strip_reach (strip, own);
      struct ncx_segment array = track->arrays[strip->array];
      struct ncx_bounds *bound = &bounds[strip->array];
      bound->untouched = without (bound->untouched, reach, array);
      if (strip->write)
        bound->unwritten = without (bound->unwritten, reach, array);
    }
}

void
ncx_zone_cut (struct ncx_zone *zone, const struct ncx_track *track,
              int64_t from, int64_t to, const struct ncx_zone *before)
{
  *zone = (struct ncx_zone){
    from, to, ncx_allocate (track->count, sizeof *zone->trips),
    ncx_allocate (track->areas.count + 1, sizeof *zone->bounds)
  };
  open_bounds (zone->bounds, track, from, to);
  for (int k = 0; k < track->count; k++)
    {
      const struct ncx_projection *projection = &track->projections[k];
      struct ncx_segment all = projection->trips;
      int64_t first = before ? before->trips[k].high : all.low;
      struct ncx_segment trips = choose_trips (
          track, projection, (struct ncx_segment){ first, all.high },
          zone->bounds);
      if (!ncx_segment_length (trips))
        trips.low = trips.high = first;
      zone->trips[k] = trips;
      if (trips.low == trips.high)
        trips.low = trips.high = all.low;
      leave_behind (track, projection,
                    (struct ncx_segment){ all.low, trips.low }, zone->bounds);
      leave_behind (track, projection,
                    (struct ncx_segment){ trips.high, all.high },
                    zone->bounds);
    }
}

void
ncx_zone_release (struct ncx_zone *zone)
{
  free (zone->trips);
  free (zone->bounds);
}

void
ncx_front_begin (struct ncx_front *front, const struct ncx_track *track,
                 const struct ncx_zone *zone)
{
  *front = (struct ncx_front){
    track, zone->trips, ncx_allocate (track->count, sizeof *front->trips),
    ncx_allocate (track->areas.count + 1, sizeof *front->bounds)
  };
  for (int k = 0; k < track->count; k++)
    front->trips[k].low = front->trips[k].high = zone->trips[k].low;
}

/* Where the first of TRIPS is that leaves the bounds, or their end.  */

static int64_t
first_misfit (const struct ncx_front *front,
              const struct ncx_projection *projection,
              struct ncx_segment trips)
{
  for (int s = projection->first_strip; s < projection->end_strip; s++)
    {
      const struct ncx_strip *strip = &front->track->strips[s];
      struct ncx_segment own = ncx_segment_meet (trips, strip->trips);
      if (!ncx_segment_length (own))
        continue;
      struct ncx_segment fit
          = fitting (strip, own, room_for (strip, front->bounds));
      if (fit.low > own.low || fit.high <= own.low)
        trips.high = own.low;
      else if (fit.high < own.high)
        trips.high = fit.high;
    }
  return trips.high;
}

/* TRIPS of a task have yet to run, so lower FRONT's bounds to keep later tasks
   below all that they will touch.  */

static void
hold_back (struct ncx_front *front, const struct ncx_projection *projection,
           struct ncx_segment trips)
{
  for (int s = projection->first_strip; s < projection->end_strip; s++)
    {
      const struct ncx_strip *strip = &front->track->strips[s];
      struct ncx_segment own = ncx_segment_meet (trips, strip->trips);
      if (!ncx_segment_length (own))
        continue;
      int64_t low = ncx_strip_reach (strip, own).low;
      struct ncx_bounds *bound = &front->bounds[strip->array];
      if (low < bound->untouched.high)
        bound->untouched.high = low;
      if (strip->write && low < bound->unwritten.high)
        bound->unwritten.high = low;
    }
}

void
ncx_front_advance (struct ncx_front *front, int64_t place)
{
  const struct ncx_track *track = front->track;
  open_bounds (front->bounds, track, 0, place);
  for (int k = 0; k < track->count; k++)
    {
      struct ncx_segment rest = { front->trips[k].high, front->goal[k].high };
      front->trips[k].low = rest.low;
      rest.low = first_misfit (front, &track->projections[k], rest);
      front->trips[k].high = rest.low;
      hold_back (front, &track->projections[k], rest);
    }
}

void
ncx_front_release (struct ncx_front *front)
{
  free (front->trips);
  free (front->bounds);
}

int64_t
ncx_zone_lag (const struct ncx_zone *zone, const struct ncx_track *track)
{
  int64_t middle = (zone->from + zone->to) / 2;
  ncx_wide behind = 0, all = 1;
  struct ncx_front front;
  ncx_front_begin (&front, track, zone);
  ncx_front_advance (&front, middle);
  for (int a = 0; a < track->areas.count; a++)
    {
      struct ncx_segment array = track->arrays[a];
      behind += ncx_segment_length (ncx_segment_meet (
          array, (struct ncx_segment){ front.bounds[a].untouched.high,
                                       position_of (array, middle) }));
      all += ncx_segment_length (array);
    }
  ncx_front_release (&front);
  return (int64_t)(behind * NCX_LAST_PLACE / all);
}
