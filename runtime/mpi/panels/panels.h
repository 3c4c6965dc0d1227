/* Eliminations on a field whose rows are dealt out to the ranks.  */

#ifndef NCX_MPI_PANELS_PANELS_H
#define NCX_MPI_PANELS_PANELS_H

#include "mpi/spread.h"

/* Run CALL or let it wait, and return true, if it is a step of an elimination
   or a nest between such steps.  Otherwise end the elimination.  Collective.
   Rank 0 may find itself alone afterwards.  */
bool ncx_panels_offer (struct ncx_call *call);

#endif
