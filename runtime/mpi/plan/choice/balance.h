/* Whether blocks of a nest's points would give the ranks equal work.  */

#ifndef NCX_MPI_PLAN_CHOICE_BALANCE_H
#define NCX_MPI_PLAN_CHOICE_BALANCE_H

#include "footprint/binding.h"

/* May points that lie far apart differ much in cost?  */
bool ncx_balance_is_skewed (struct ncx_binding *binding);

#endif
