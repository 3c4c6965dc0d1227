/* Running one call of a nest on this rank.  */

#ifndef NCX_MPI_SPREAD_H
#define NCX_MPI_SPREAD_H

#include "footprint/safety.h"
#include "mpi/plan/plan.h"
#include "threads/run.h"

struct ncx_call
{
  struct ncx_site *site;
  struct ncx_binding binding;
  ncx_kernel *kernel;
  struct ncx_result *results;
  int64_t work;
  int error; /* The program's errno, which MPI's own calls may change.  */
  struct ncx_run *run;
  struct ncx_pivots pivots;
};

/* Is NEST tiny, with nothing spread?  The user's loop then runs it faster than
   it could be planned.  A rank whose hooks are off does not even launch such a
   nest, so the others must not change anything that ranks agree on.  */
bool ncx_spread_is_needless (const struct ncx_nest *nest, int64_t work);

/* Start fetching what PLAN wants, for ncx_exchange_wait.  Collective.  */
void ncx_spread_fetch (struct ncx_binding *binding,
                       const struct ncx_plan *plan);

/* Fetch what PLAN wants, run its portion, and settle what was written.
   Collective.  */
void ncx_spread_run (struct ncx_call *call, const struct ncx_plan *plan);

/* Replace RUN's partial result by that of all ranks, or of the SOLE one that
   had points unless that is NCX_NONE, and return it.  Collective.  */
const void *ncx_spread_merge (struct ncx_run *run, int sole);

/* Bring to every rank all that a nest touches, since each is going to run all
   of it, and count WHY.  Collective.  */
void ncx_spread_prepare_repeat (struct ncx_site *site,
                                struct ncx_binding *binding,
                                enum ncx_unspread why);

/* Only count it.  */
void ncx_spread_count_repeat (struct ncx_site *site, enum ncx_unspread why);

#endif
