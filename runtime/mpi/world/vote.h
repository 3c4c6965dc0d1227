/* Agreeing to do something together between two steps, although some ranks
   may not ask for it.  For callers that are in step.  */

#ifndef NCX_MPI_WORLD_VOTE_H
#define NCX_MPI_WORLD_VOTE_H

#include <stdbool.h>
#include <stdint.h>

/* Return true if all ranks are in this call, after the same steps and with the
   same DIGEST; they then all do.  After false, the caller should soon either
   call again or withdraw, because others may be waiting for its answer.  */
bool ncx_vote (uint64_t digest);

/* This rank no longer asks.  Every step implies that.  */
void ncx_vote_withdraw (void);

/* Collective, at the start and the end of the job, which is a step.  */
void ncx_vote_start (void);
void ncx_vote_finish (void);

#endif
