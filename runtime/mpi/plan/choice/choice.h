/* Choosing the placement of a nest.  */

#ifndef NCX_MPI_PLAN_CHOICE_CHOICE_H
#define NCX_MPI_PLAN_CHOICE_CHOICE_H

#include "mpi/plan/plan.h"

/* Set the placement of PLAN, whose reaches are known.  False if every rank had
   better repeat the nest.  */
bool ncx_choose_placement (struct ncx_plan *plan, struct ncx_binding *binding,
                           int64_t work);

#endif
