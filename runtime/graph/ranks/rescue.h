/* What a rescue (mpi/rescue.h) asks of a divided graph.  */

#ifndef NCX_GRAPH_RANKS_RESCUE_H
#define NCX_GRAPH_RANKS_RESCUE_H

#include <stdbool.h>

/* Does this rank's memory lack values that are in the ranks' stores?  */
bool ncx_graph_is_divided (void);

/* Does this rank still have the store of its last call?  */
bool ncx_graph_has_store (void);

/* Give rank 0 all that it lacks.  Collective, for ranks that have their stores
   and have run the same calls.  */
void ncx_graph_hand_over (void);

#endif
