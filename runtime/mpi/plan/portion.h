/* The points of a nest that some of the ranks run.  */

#ifndef NCX_MPI_PLAN_PORTION_H
#define NCX_MPI_PLAN_PORTION_H

#include "mpi/plan/placement.h"

/* A box of ranks: a range of coordinates for each side.  */
struct ncx_subgrid
{
  struct ncx_segment sides[NCX_MAX_FIELD_RANK];
};

/* A subgrid's points: every combination of these counters.  */
struct ncx_portion
{
  struct ncx_set counters[NCX_MAX_BOX_RANK];
};

struct ncx_subgrid ncx_subgrid_of_rank (const struct ncx_placement *placement,
                                        int rank);

/* Set PORTION to the points of BOX that SUBGRID runs.  */
void ncx_portion_find (struct ncx_portion *portion,
                       const struct ncx_placement *placement,
                       const struct ncx_box *box,
                       const struct ncx_subgrid *subgrid);

/* A portion as disjoint boxes, in row-major order.  */
int64_t ncx_portion_count (const struct ncx_portion *portion);
struct ncx_box ncx_portion_box (const struct ncx_portion *portion,
                                int64_t index);

/* If the portion is every Nth plane of one BOX, N; otherwise 0.  */
int64_t ncx_portion_step (const struct ncx_portion *portion,
                          struct ncx_box *box);

/* Widen PORTION along each axis until it has the points of OTHER.  */
void ncx_portion_unite (struct ncx_portion *portion,
                        const struct ncx_portion *other);

int64_t ncx_portion_points (const struct ncx_portion *portion);

void ncx_portion_release (struct ncx_portion *portion);

#endif
