/* Where a slice starts and ends.  It takes in what belongs with its costly
   work, and leaves out what later trips wait for.  */

#ifndef NCX_SPECULATE_GROWTH_H
#define NCX_SPECULATE_GROWTH_H

#include "speculate/slices.h"

/* POINT is outside the inner loops.  */
bool ncx_slice_can_start (const struct ncx_guesses *guesses,
                          struct ncx_point point);

/* The longest good slice from START; its end is null if there is none.  In a
   block that is one loop or call, unless there is a LIMIT to go on up to.  */
struct ncx_guessed_slice ncx_slice_grow (const struct ncx_guesses *guesses,
                                         struct ncx_point start,
                                         const struct ncx_point *limit);

/* The same for the assignments that BLOCK starts with.  */
struct ncx_guessed_slice
ncx_slice_grow_assignments (const struct ncx_guesses *guesses,
                            struct ncx_block *block);

#endif
