/* Running pending nests in batches, each of which has one exchange.  */

#ifndef NCX_MPI_BATCHES_BATCH_H
#define NCX_MPI_BATCHES_BATCH_H

#include "mpi/plan/cache.h"
#include "mpi/spread.h"
#include "queue/ahead/cycle.h"

/* A call that has yet to run, with its own copy of the arguments.  */
struct ncx_pending_call
{
  struct ncx_call call;
  struct ncx_cached_plan *entry;
};

/* The nanoseconds so far that batches have put down to their calls' lines.  */
extern int64_t ncx_batch_time_charged;

/* Make IT of CALL, whose plan is a struct ncx_cached_plan; and undo that.  */
void ncx_batch_keep (struct ncx_pending_call *it,
                     const struct ncx_cycle_call *call);
void ncx_batch_forget (struct ncx_pending_call *calls, int count);

/* Run the COUNT CALLS, whose plans ncx_overlap_admits and joins.  None may
   read in common what an earlier one writes.  A call that has a run gets this
   rank's part of its results there, and other results are dropped.
   Collective.  */
void ncx_batch_run_all (struct ncx_pending_call *calls, int count);

#endif
