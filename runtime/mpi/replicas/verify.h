/* Checking that ranks are about to combine the same data.  Collective.

   Each rank runs the sequential code for itself, so an address, a thread or a
   random seed can leave them with different values.  That matters only when a
   result is put together from several ranks: in a spread nest, and when the
   homes of a field come to speak for all.  Rank 0's state is the truth.  */

#ifndef NCX_MPI_REPLICAS_VERIFY_H
#define NCX_MPI_REPLICAS_VERIFY_H

#include "footprint/site.h"
#include "mpi/plan/plan.h"

/* Take the step that starts a call of the nest at SITE.  False if its
   arguments differ, and rank 0 has gone on alone.  */
bool ncx_verify_launch (struct ncx_site *site,
                        const struct ncx_binding *binding, int64_t work);

/* Are the pointers that the nest stores, if any, good on all ranks?  */
bool ncx_verify_pointers (struct ncx_binding *binding);

/* Before PLAN is spread: are the bytes that it takes from each rank's own
   memory alike?  If not, rank 0 has gone on alone, and PLAN is void.
   Otherwise the caller shuts all windows.  */
bool ncx_verify_inputs (struct ncx_binding *binding,
                        const struct ncx_plan *plan);

/* Before the OFFSETS of FIELD turn stale: give them rank 0's values.  The
   caller shuts all windows.  */
void ncx_verify_field (const struct ncx_array *field,
                       const struct ncx_set *offsets);

/* Before data may be spread.  Not collective.  */
void ncx_verify_resume (void);

#endif
