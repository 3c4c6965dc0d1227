/* Running the steps of a loop with a convergence test ahead, on ranks.
   pending.c sees to it that nothing else meets their data.  All
   ranks make the same calls.  */

#ifndef NCX_MPI_BATCHES_AHEAD_H
#define NCX_MPI_BATCHES_AHEAD_H

#include "queue/ahead/cycle.h"

/* Is there a series of calls?  Is memory ahead of the program?  Does the
   series remember NEST?  */
bool ncx_ahead_has_series (void);
bool ncx_ahead_has_block (void);
bool ncx_ahead_has_nest (const struct ncx_nest *nest);

/* If CALL has run ahead, or can now with those after it, give it its RESULTS
   and return true.  Nothing may be waiting.  Collective.  */
bool ncx_ahead_take (const struct ncx_cycle_call *call,
                     struct ncx_result *results);

/* CALL was not taken, and joins a batch.  Its plan is a struct
   ncx_cached_plan.  */
void ncx_ahead_note (const struct ncx_cycle_call *call);

/* End the series, and bring memory back to where the program is.
   Collective.  */
void ncx_ahead_stop (void);

/* Before a rescue gathers the arrays: leave in this rank's homes what
   ncx_ahead_stop starts from.  */
void ncx_ahead_rewind (void);

#endif
