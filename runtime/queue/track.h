/* A batch of tasks, seen along one direction of their arrays.

   Along the rows, a position is an address.  Along the columns, it is an
   address modulo the length of its array's rows.  Two accesses can conflict
   only if they overlap in both views, so an order that is valid in each is
   valid for tiles cut in both.  */

#ifndef NCX_QUEUE_TRACK_H
#define NCX_QUEUE_TRACK_H

#include "queue/task.h"

/* Trips or positions from FIRST up to END; none if FIRST >= END.  */
struct ncx_stretch
{
  int64_t first, end;
};

static inline struct ncx_stretch
ncx_stretch_meet (struct ncx_stretch a, struct ncx_stretch b)
{
  return (struct ncx_stretch){ a.first > b.first ? a.first : b.first,
                               a.end < b.end ? a.end : b.end };
}

static inline int64_t
ncx_stretch_length (struct ncx_stretch stretch)
{
  return stretch.end > stretch.first ? stretch.end - stretch.first : 0;
}

/* Each trip X in TRIPS touches LENGTH positions from START + SLOPE * X.  */
struct ncx_strip
{
  int64_t start, length, slope;
  struct ncx_stretch trips;
  int array;
  bool write;
};

/* The positions that STRIP touches in TRIPS, which are some of its own.  */
static inline struct ncx_stretch
ncx_strip_reach (const struct ncx_strip *strip, struct ncx_stretch trips)
{
  int64_t a = strip->start + strip->slope * trips.first;
  int64_t b = strip->start + strip->slope * (trips.end - 1);
  return (struct ncx_stretch){ a < b ? a : b,
                               (a < b ? b : a) + strip->length };
}

/* One task.  Its trips are those of one dimension of its box, counted so that
   they go up through memory; or the whole task is one trip.  */
struct ncx_lane
{
  struct ncx_stretch trips;
  int first_strip, end_strip;
  int dimension; /* Or NCX_NONE.  */
  bool is_reversed;
};

struct ncx_track
{
  struct ncx_task *const *tasks;
  struct ncx_lane *lanes;
  int count;
  struct ncx_strip *strips;
  int strip_count, strip_capacity;

  /* The arrays, and the positions in each.  One that is only read orders
     nothing, and as a rule has neither positions nor strips.  */
  struct ncx_areas areas;
  struct ncx_stretch *arrays;
};

void ncx_track_rows (struct ncx_track *track, struct ncx_task *const *tasks,
                     int count);

/* False if some array is not walked in rows of one length.  Release TRACK
   either way.  */
bool ncx_track_columns (struct ncx_track *track, const struct ncx_track *rows);

void ncx_track_release (struct ncx_track *track);

/* Cut BOX, a part of LANE's task, down to TRIPS.  False if it is empty.  */
static inline bool
ncx_lane_restrict (const struct ncx_lane *lane, struct ncx_stretch trips,
                   struct ncx_box *box)
{
  int d = lane->dimension;
  if (d == NCX_NONE)
    return trips.first < trips.end;
  if (lane->is_reversed)
    trips = (struct ncx_stretch){ -trips.end, -trips.first };
  trips = ncx_stretch_meet (
      trips, (struct ncx_stretch){ box->first[d], box->end[d] });
  box->first[d] = trips.first;
  box->end[d] = trips.end;
  return trips.first < trips.end;
}

#endif
