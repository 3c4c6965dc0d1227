/* What the trips of a task touch, as rectangles that move from trip to trip.

   Memory is seen as rows of one length, so a byte has an address and a column.
   Two accesses can conflict only if they overlap in both.  With rows of 800
   bytes, a[i][3] for 2 <= i < 9 has the addresses 1624 up to 6432, and the
   columns 24 up to 32: it cannot conflict with a[5][4].  */

#ifndef NCX_QUEUE_TRAIL_H
#define NCX_QUEUE_TRAIL_H

#include "core/range.h"
#include "queue/task.h"

/* An address's column is its distance from ORIGIN, modulo PITCH.  Any view is
   valid; one that matches the arrays tells more accesses apart.  */
struct ncx_view
{
  int64_t pitch, origin;
};

/* The bytes that lie both in BYTES and in COLUMNS.  */
struct ncx_rectangle
{
  struct ncx_segment bytes, columns;
};

/* Trip X of TRIPS stays within AT_ZERO, moved by X times the slopes.  */
struct ncx_trail
{
  struct ncx_rectangle at_zero;
  int64_t slope, column_slope;
  struct ncx_segment trips;
  struct ncx_segment object; /* Its bytes also stay within this.  */
  bool write;
};

/* The trips of a task: trip X has the value FIRST + STEP * X in the counter
   DIMENSION.  If that is NCX_NONE, all of the task is trip 0.  */
struct ncx_numbering
{
  int dimension;
  int64_t first, step;
};

/* The trips whose counters lie in COUNTERS.  */
struct ncx_segment ncx_numbering_trips (struct ncx_numbering numbering,
                                        struct ncx_segment counters);

/* The view that suits the array that TASK writes.  */
struct ncx_view ncx_view_for (const struct ncx_task *task);

/* COUNT runs of SIZE bytes from START on, STEP apart.  */
struct ncx_rectangle ncx_view_walk (struct ncx_view view, int64_t start,
                                    int64_t size, int64_t step, int64_t count);

/* The trail of PATCH, which is one of TASK's.  */
struct ncx_trail ncx_trail_of (struct ncx_view view,
                               const struct ncx_task *task,
                               struct ncx_numbering numbering,
                               const struct ncx_patch *patch);

/* What TRAIL touches in TRIPS; it may be empty.  */
struct ncx_rectangle ncx_trail_over (const struct ncx_trail *trail,
                                     struct ncx_segment trips);

/* Those of TRIPS in which TRAIL meets RECTANGLE.  */
struct ncx_segment ncx_trail_meeting (const struct ncx_trail *trail,
                                      struct ncx_segment trips,
                                      const struct ncx_rectangle *rectangle);

static inline bool
ncx_rectangles_meet (const struct ncx_rectangle *a,
                     const struct ncx_rectangle *b)
{
  return !ncx_segment_is_empty (ncx_segment_meet (a->bytes, b->bytes))
         && !ncx_segment_is_empty (ncx_segment_meet (a->columns, b->columns));
}

/* The hull of A and B, neither of which is empty.  */
struct ncx_rectangle ncx_rectangles_join (const struct ncx_rectangle *a,
                                          const struct ncx_rectangle *b);

/* Would that hull hold little besides them?  */
bool ncx_rectangles_adjoin (struct ncx_view view,
                            const struct ncx_rectangle *a,
                            const struct ncx_rectangle *b);

#endif
