/* Running the chunks of a loop with ordered stages on all ranks.  */

#ifndef NCX_ORDERED_RANKS_ROUNDS_H
#define NCX_ORDERED_RANKS_ROUNDS_H

#include "ordered/call.h"

/* Run CALL, which is safe and whose data are current everywhere, and fill in
   its totals.  False if it stopped early because the exchanges cost more than
   they saved.  Collective.  */
bool ncx_rounds_run (struct ncx_ordered_call *call);

#endif
