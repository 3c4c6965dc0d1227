/* Spreading writes of which only the object is known.  */

#ifndef NCX_MPI_REPLICAS_TWIN_H
#define NCX_MPI_REPLICAS_TWIN_H

#include "mpi/plan/plan.h"

/* Copy the twinned bytes of PLAN's roles, which are current everywhere, before
   any point runs.  */
void ncx_twin_take (const struct ncx_plan *plan);

/* After the last point: give every rank what each has changed of those.
   Collective.  */
void ncx_twin_exchange (void);

/* Store in HOME those of the SIZE bytes of WRITTEN that differ from TWIN.  */
void ncx_twin_merge (char *restrict home, const char *restrict twin,
                     const char *restrict written, size_t size);

#endif
