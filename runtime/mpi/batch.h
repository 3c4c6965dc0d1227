/* Running pending nests in batches, each of which has one exchange.  */

#ifndef NCX_MPI_BATCH_H
#define NCX_MPI_BATCH_H

#include "mpi/plan/cache.h"
#include "mpi/spread.h"

/* A call that has yet to run, with its own copy of the arguments.  */
struct ncx_pending_call
{
  struct ncx_call call;
  struct ncx_cached_plan *entry;
};

/* Run the COUNT CALLS, whose plans ncx_overlap_admits and joins.  None may
   read in common what an earlier one writes.  Collective.  */
void ncx_batch_run_all (struct ncx_pending_call *calls, int count);

#endif
