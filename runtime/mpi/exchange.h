/* Moving what a plan wants.  Collective, though each rank talks only to the
   peers of its links.  */

#ifndef NCX_MPI_EXCHANGE_H
#define NCX_MPI_EXCHANGE_H

#include "mpi/plan/plan.h"

/* Start fetching what this rank's points touch and it does not hold: one
   message from each peer, for all arrays.  The interior may run meanwhile.  */
void ncx_exchange_begin (const struct ncx_plan *plan);

/* Wait for that, after which all points may run.  */
void ncx_exchange_wait (const struct ncx_plan *plan);

/* After the last point: send foreign writes home, and record what is stale. */
void ncx_exchange_end (const struct ncx_plan *plan);

/* Only the second of those, when all that was written is at home.  */
void ncx_exchange_settle (const struct ncx_plan *plan);

#endif
