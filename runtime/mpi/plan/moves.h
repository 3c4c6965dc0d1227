/* Moving the homes of an array to the ranks that write it.  */

#ifndef NCX_MPI_PLAN_MOVES_H
#define NCX_MPI_PLAN_MOVES_H

#include "mpi/plan/plan.h"

/* Would homes follow a nest that writes BYTES within the offsets HULL of ARRAY
   far from home?  */
bool ncx_moves_follow (const struct ncx_array *array, struct ncx_segment hull,
                       int64_t bytes);

/* Decide which homes move before PLAN's nest runs.  Its uses are known, and
   its links are not.  */
void ncx_moves_plan (struct ncx_plan *plan, struct ncx_binding *binding);

/* Likewise for a nest that ends with each rank R having the only copy of the
   offsets HELD[R] of PLAN's ROLE.  True if those become its own, which is then
   entered in MOVING.  */
bool ncx_moves_plan_staying (struct ncx_plan *moving,
                             const struct ncx_plan *plan, int role,
                             const struct ncx_set *held);

/* Carry out MOVING, which may be NULL, after running the pending nests.
   Collective.  */
void ncx_moves_make (const struct ncx_plan *moving);

#endif
