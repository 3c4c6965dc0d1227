/* Testing and planning a call of a nest.  For a nest with index tables these
   steps are collective, and for any other they send nothing.  */

#ifndef NCX_MPI_PLAN_INSPECTOR_H
#define NCX_MPI_PLAN_INSPECTOR_H

#include "footprint/safety.h"
#include "mpi/plan/cache.h"

/* The entry for this call.  NULL if the ranks have diverged, and rank 0 has
   gone on alone.  */
struct ncx_cached_plan *ncx_inspector_find (struct ncx_site *site,
                                            struct ncx_binding *binding,
                                            int64_t work);

/* Make the safety test, or recall it.  ENTRY then tells whether other ranks
   may have got another answer.  */
struct ncx_verdict ncx_inspector_test (struct ncx_cached_plan *entry,
                                       struct ncx_site *site,
                                       struct ncx_binding *binding);

/* The plan of a call that all ranks have found safe.  The tables are current
   everywhere if the nest is not spread, or has loose reads.  The caller must
   shut all windows if it is spread.  */
const struct ncx_plan *ncx_inspector_plan (struct ncx_cached_plan *entry,
                                           struct ncx_binding *binding);

#endif
