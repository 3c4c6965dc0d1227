/* Running a loop with scatters in one block of trips for each thread.  */

#ifndef NCX_ORDERED_BLOCKS_H
#define NCX_ORDERED_BLOCKS_H

#include "ordered/call.h"

/* Run CALL, which is safe, on the pool, which is held: in blocks if its terms
   allow that, and otherwise in a pipeline.  Fill in its totals.  */
void ncx_blocks_share (struct ncx_ordered_call *call);

#endif
