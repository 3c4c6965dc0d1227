/* Giving homes to the written bytes that have none.  */

#ifndef NCX_MPI_PLAN_ADOPT_H
#define NCX_MPI_PLAN_ADOPT_H

#include "mpi/plan/plan.h"

/* Can what REACH writes stay spread?  Only if its end would be noticed.  */
bool ncx_adopt_can_track (const struct ncx_reach *reach);

/* Give a home to every byte that REACH writes, to suit PLAN's placement.
   Collective if an array grows.  */
void ncx_adopt (struct ncx_plan *plan, struct ncx_binding *binding,
                const struct ncx_reach *reach);

#endif
