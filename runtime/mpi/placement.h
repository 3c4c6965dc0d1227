/* Which rank runs each point of a nest.  Any placement gives the right answer;
   a good one keeps accesses at home.  */

#ifndef NCX_MPI_PLACEMENT_H
#define NCX_MPI_PLACEMENT_H

#include "mpi/reach.h"

/* One side of the process grid.  A point whose counter on AXIS is C has the
   coordinate that CUT gives to the offset ORIGIN + SLOPE * C.  */
struct ncx_lane
{
  struct ncx_cut cut;
  int axis; /* NCX_NONE if all points have the same coordinate.  */
  int64_t origin, slope;
};

struct ncx_placement
{
  int count;
  struct ncx_lane lanes[NCX_MAX_FIELD_RANK];
};

/* A box of ranks: a range of coordinates for each lane.  */
struct ncx_crew
{
  struct ncx_segment sides[NCX_MAX_FIELD_RANK];
};

/* A crew's points: every combination of these counters.  */
struct ncx_portion
{
  struct ncx_set counters[NCX_MAX_BOX_RANK];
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
                         const struct ncx_binding *binding, int guide,
                         int size);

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

struct ncx_crew ncx_crew_of_rank (const struct ncx_placement *placement,
                                  int rank);

/* Set PORTION to the points of BOX that CREW runs.  */
void ncx_portion_find (struct ncx_portion *portion,
                       const struct ncx_placement *placement,
                       const struct ncx_box *box, const struct ncx_crew *crew);

/* A portion as disjoint boxes, in row-major order.  */
int64_t ncx_portion_count (const struct ncx_portion *portion);
struct ncx_box ncx_portion_box (const struct ncx_portion *portion,
                                int64_t index);

/* If the portion is every Nth plane of one BOX, N; otherwise 0.  */
int64_t ncx_portion_step (const struct ncx_portion *portion,
                          struct ncx_box *box);

void ncx_portion_release (struct ncx_portion *portion);

#endif
