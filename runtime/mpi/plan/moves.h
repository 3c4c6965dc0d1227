/* Moving the homes of an array that is no field to the ranks that write it.
 */

#ifndef NCX_MPI_PLAN_MOVES_H
#define NCX_MPI_PLAN_MOVES_H

#include "mpi/plan/plan.h"

/* Decide which homes move before PLAN's nest runs.  Its uses are known, and
   its links are not.  */
void ncx_moves_plan (struct ncx_plan *plan, struct ncx_binding *binding);

/* Move them, after running the pending nests.  Collective.  */
void ncx_moves_make (const struct ncx_plan *plan);

#endif
