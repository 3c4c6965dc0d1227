/* Which rank runs each point of a nest.  Any placement gives the right answer;
   a good one keeps accesses at home.  */

#ifndef NCX_MPI_PLAN_PLACEMENT_H
#define NCX_MPI_PLAN_PLACEMENT_H

#include "mpi/plan/reach.h"

/* One side of the process grid.  A point whose counter on AXIS is C has the
   coordinate that CUT gives to the offset ORIGIN + SLOPE * C.  */
struct ncx_placement_side
{
  struct ncx_cut cut;
  int axis; /* NCX_NONE if all points have the same coordinate.  */
  int64_t origin, slope;
};

struct ncx_placement
{
  int count;
  struct ncx_placement_side sides[NCX_MAX_FIELD_RANK];
};

/* Run each point at the home, in ARRAY, of what REACH touches first.  False
   if that does not move evenly with the counters.  */
bool ncx_placement_follow (struct ncx_placement *placement,
                           struct ncx_binding *binding,
                           const struct ncx_reach *reach,
                           const struct ncx_array *array);

/* Deal one axis out to SIZE ranks, in the direction of the write GUIDE, which
   may be NCX_NONE.  */
void ncx_placement_deal (struct ncx_placement *placement,
                         struct ncx_binding *binding, int guide, int size);

/* Likewise for a given AXIS.  */
void ncx_placement_deal_axis (struct ncx_placement *placement,
                              struct ncx_binding *binding, int axis, int guide,
                              int size);

bool ncx_placement_equal (const struct ncx_placement *a,
                          const struct ncx_placement *b);

/* The rank that runs the point with COUNTERS.  */
int ncx_placement_rank (const struct ncx_placement *placement,
                        const int64_t *counters);

/* The rank that runs all points, or NCX_NONE if several share them.  */
int ncx_placement_sole_rank (const struct ncx_placement *placement);

/* Do most ranks get points?  */
bool ncx_placement_is_balanced (const struct ncx_placement *placement,
                                const struct ncx_box *box);

/* Has each rank a contiguous run of points, in the order of the ranks?  */
bool ncx_placement_keeps_order (const struct ncx_placement *placement);

/* Does ACCESS touch the same bytes on whichever rank it runs?  */
bool ncx_placement_is_common (const struct ncx_placement *placement,
                              const struct ncx_nest *nest, int access);

/* Does ACCESS keep its shape, and only move by a fixed number of bytes, as the
   counter on AXIS rises?  Then set *SLOPE to that.  */
bool ncx_placement_slides (const struct ncx_binding *binding, int access,
                           int axis, int64_t *slope);

/* Is it plain, from the strides alone, that ACCESS touches only bytes of ARRAY
   whose home is the rank that runs it?  */
bool ncx_placement_is_at_home (const struct ncx_placement *placement,
                               struct ncx_binding *binding, int access,
                               const struct ncx_array *array);

/* Lay out ADDRESSES over SIZE ranks so that the write ACCESS is at home, if
   that can be done, and otherwise in blocks.  */
void ncx_placement_mirror (const struct ncx_placement *placement,
                           struct ncx_binding *binding, int access,
                           struct ncx_segment addresses, int size,
                           struct ncx_grid *grid);

#endif
