/* The user's side of ncx-guess-abi.h.  */

#ifndef NCX_GCC_REPLAY_H
#define NCX_GCC_REPLAY_H

#include "ghost.h"

/* Make the region of GUESSES start GHOST and take its results.  BLOCKS are the
   function's, by their order in the model.  SSA form then needs an update.  */
void ncx_replay_insert (const ncx_guesses *guesses,
                        const ncx_ghost_function &ghost,
                        const std::vector<basic_block> &blocks,
                        location_t location);

#endif
