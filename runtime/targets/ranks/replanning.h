/* Sparing a light nest the plans that its tables do not last for.  */

#ifndef NCX_TARGETS_RANKS_REPLANNING_H
#define NCX_TARGETS_RANKS_REPLANNING_H

#include "mpi/plan/cache.h"
#include "mpi/spread.h"

/* As ncx_inspector_plan; or a plan that has every rank repeat CALL, while its
   plans have been taking longer to make than they saved.  Collective.  */
const struct ncx_plan *ncx_replanning_plan (struct ncx_call *call,
                                            struct ncx_cached_plan *entry);

/* As ncx_spread_run, and credit the site's plan with the time saved.  */
void ncx_replanning_run (struct ncx_call *call, const struct ncx_plan *plan);

#endif
