/* Reading without a log what a loop seldom changes.  */

#ifndef NCX_SPECULATE_RARE_WRITES_H
#define NCX_SPECULATE_RARE_WRITES_H

#include "speculate/slices.h"

/* The blocks, by order, that had better close the window of GUESSES, which has
   its slices.  NULL if there are none.  */
bool *ncx_guesses_find_rare_writes (const struct ncx_guesses *guesses);

/* Does CLOSING, the same loop with those blocks, log much less than OPEN?  */
bool ncx_guesses_gain_by_closing (const struct ncx_guesses *open,
                                  const struct ncx_guesses *closing);

/* Does a trip that runs OP close its window first?  */
bool ncx_op_is_closing (const struct ncx_guesses *guesses,
                        const struct ncx_op *op);

#endif
