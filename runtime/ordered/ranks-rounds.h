/* Running the chunks of a loop with ordered stages on all ranks.  */

#ifndef NCX_ORDERED_RANKS_ROUNDS_H
#define NCX_ORDERED_RANKS_ROUNDS_H

#include "mpi/plan/placement.h"
#include "ordered/ranks-owners.h"
#include "ordered/ranks-stores.h"

/* How the ranks divide a call.  */
struct ncx_ordered_division
{
  /* Who does the work of each trip.  If this is NULL they take turns, with
     runs of trips that grow up to CYCLE.  */
  const struct ncx_placement *placement;
  int64_t cycle;
  int64_t start; /* The clock, less overtime, before the data were fetched.  */
  int64_t trip_work; /* The estimate for one trip.  */
  const struct ncx_targets *targets;
  /* The targets stay with OWNERS; or every rank has them and ARE_PUBLISHED the
     changes of each run; or else they go with the token.  */
  struct ncx_owners *owners;
  bool are_published;
  struct ncx_stores *stores; /* NULL unless the tail's are sent home.  */
};

/* Are the ranks' runs of trips too short for the messages between them?  */
bool ncx_rounds_are_too_short (const struct ncx_ordered_call *call,
                               const struct ncx_ordered_division *division);

/* Run CALL, which is safe and has the data that each rank needs, and fill in
   its totals.  Collective.  */
void ncx_rounds_run (struct ncx_ordered_call *call,
                     const struct ncx_ordered_division *division);

#endif
