/* Choosing parts of tasks that can run before the rest.

   The tasks are taken in order.  Each gets the trips that stay within bounds,
   and what it leaves behind narrows the bounds for the tasks after it.  So no
   chosen trip conflicts with an earlier one that was not chosen, and the
   slopes of a tile follow from the footprints alone:

       task 2        |  ####  |
       task 1        | ###### |
       task 0        |########|
                    from      to  */

#ifndef NCX_QUEUE_CUT_H
#define NCX_QUEUE_CUT_H

#include "queue/track.h"

/* A place is a fraction of each array, from 0 to this.  */
enum
{
  NCX_LAST_PLACE = 1 << 30
};

/* For one array: the positions that the trips left behind do not write, and
   those that they do not touch.  */
struct ncx_bounds
{
  struct ncx_segment unwritten, untouched;
};

/* A zone: trips of each task, between two places.  */
struct ncx_zone
{
  int64_t from, to;
  struct ncx_segment *trips;
  struct ncx_bounds *bounds; /* Of each array, after the last task.  */
};

/* Zones that share no place can run at the same time.  ZONE gets none of the
   trips up to the end of those of BEFORE, which may be NULL.  */
void ncx_zone_cut (struct ncx_zone *zone, const struct ncx_track *track,
                   int64_t from, int64_t to, const struct ncx_zone *before);
void ncx_zone_release (struct ncx_zone *zone);

/* A wavefront on its way through a zone.  */
struct ncx_front
{
  const struct ncx_track *track;
  const struct ncx_segment *goal;
  struct ncx_segment *trips; /* Of each task, in the last advance.  */
  struct ncx_bounds *bounds;
};

void ncx_front_begin (struct ncx_front *front, const struct ncx_track *track,
                      const struct ncx_zone *zone);

/* Take every task as far towards PLACE as the earlier ones allow.  At
   NCX_LAST_PLACE all finish.  */
void ncx_front_advance (struct ncx_front *front, int64_t place);
void ncx_front_release (struct ncx_front *front);

/* How far behind the first task the last one trails in the middle of ZONE, in
   places.  */
int64_t ncx_zone_lag (const struct ncx_zone *zone,
                      const struct ncx_track *track);

#endif
