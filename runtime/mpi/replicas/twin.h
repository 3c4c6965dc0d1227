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

/* Twins for ranks that change the same bytes in turn.  It starts zeroed.  */
struct ncx_twin_list
{
  struct ncx_twin *all;
  int count;
};

/* Copy the bytes at ADDRESSES, which are current everywhere.  */
void ncx_twin_add (struct ncx_twin_list *twins, struct ncx_segment addresses);

/* Give every rank, and its TWINS, what ROOT has changed.  Collective.  */
void ncx_twin_publish (const struct ncx_twin_list *twins, int root);

/* Free them, and void the plans that rest on their bytes.  */
void ncx_twin_drop (struct ncx_twin_list *twins);

/* Store in HOME those of the SIZE bytes of WRITTEN that differ from TWIN.  */
void ncx_twin_merge (char *restrict home, const char *restrict twin,
                     const char *restrict written, size_t size);

#endif
