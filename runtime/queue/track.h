/* A batch of tasks, seen along one direction of their arrays.

   Along the rows, a position is an address.  Along the columns, it is an
   address modulo the length of its array's rows.  Two accesses can conflict
   only if they overlap in both views, so an order that is valid in each is
   valid for tiles cut in both.  */

#ifndef NCX_QUEUE_TRACK_H
#define NCX_QUEUE_TRACK_H

#include "core/range.h"
#include "queue/task.h"

/* Each trip X in TRIPS touches LENGTH positions from START + SLOPE * X.  */
struct ncx_strip
{
  int64_t start, length, slope;
  struct ncx_segment trips;
  int array;
  bool write;
};

/* The positions that STRIP touches in TRIPS, which are some of its own.  */
static inline struct ncx_segment
ncx_strip_reach (const struct ncx_strip *strip, struct ncx_segment trips)
{
  int64_t a = strip->start + strip->slope * trips.low;
  int64_t b = strip->start + strip->slope * (trips.high - 1);
  return (struct ncx_segment){ a < b ? a : b,
                               (a < b ? b : a) + strip->length };
}

/* One task, seen along the track.  Its trips are those of one dimension of its
   box, counted so that they go up through memory; or the whole task is one
   trip.  */
struct ncx_projection
{
  struct ncx_segment trips;
  int first_strip, end_strip;
  int dimension; /* Or NCX_NONE.  */
  bool is_reversed;
};

struct ncx_track
{
  struct ncx_task *const *tasks;
  struct ncx_projection *projections;
  int count;
  struct ncx_strip *strips;
  int strip_count, strip_capacity;

  /* The arrays, and the positions in each.  One that is only read orders
     nothing, and as a rule has neither positions nor strips.  */
  struct ncx_areas areas;
  struct ncx_segment *arrays;
};

void ncx_track_rows (struct ncx_track *track, struct ncx_task *const *tasks,
                     int count);

/* False if some array is not walked in rows of one length.  Release TRACK
   either way.  */
bool ncx_track_columns (struct ncx_track *track, const struct ncx_track *rows);

/* The dimension in which TASK is cut along the rows, or NCX_NONE.  */
int ncx_track_dimension (const struct ncx_task *task);

void ncx_track_release (struct ncx_track *track);

/* Cut BOX, a part of PROJECTION's task, down to TRIPS.  False if it is
   empty.  */
static inline bool
ncx_projection_restrict (const struct ncx_projection *projection,
                         struct ncx_segment trips, struct ncx_box *box)
{
  int d = projection->dimension;
  if (d == NCX_NONE)
    return trips.low < trips.high;
  if (projection->is_reversed)
    trips = (struct ncx_segment){ -trips.high, -trips.low };
  trips = ncx_segment_meet (
      trips, (struct ncx_segment){ box->first[d], box->end[d] });
  box->first[d] = trips.low;
  box->end[d] = trips.high;
  return trips.low < trips.high;
}

#endif
