/* The least and greatest entries of a nest's index tables, found by all ranks
   together and without moving the tables.  */

#ifndef NCX_MPI_PLAN_BOUNDS_H
#define NCX_MPI_PLAN_BOUNDS_H

#include "footprint/reach.h"

/* Widen SEEN by the share that RANK of SIZE has of the table of LOAD.  False
   if that cannot be read within the budget of TABLES.  */
bool ncx_bounds_sweep (struct ncx_tables *tables, int load, int rank, int size,
                       struct ncx_interval *seen);

/* Bound as many of BINDING's loads as a nest of WORK can afford.  Collective,
   and all ranks get the same bounds.  */
void ncx_bounds_find (struct ncx_binding *binding, int64_t work);

/* Find which of the bounded LOADS never fall, of those that the safety test
   may ask that of (footprint/offsets.h).  Likewise collective.  */
void ncx_bounds_find_ascending (struct ncx_binding *binding, uint64_t loads);

#endif
