/* Scratch that holds one tile of a matrix at a time.  */

#ifndef NCX_ANALYSIS_MEMORY_TILE_SCRATCH_H
#define NCX_ANALYSIS_MEMORY_TILE_SCRATCH_H

#include "analysis/plan.h"

/* Do the loops that WRITE has to itself, and some of REFERENCE's, go through
   the same addresses in as many trips?  */
bool ncx_references_sweep_alike (const struct ncx_plan *plan,
                                 const struct ncx_reference *write,
                                 const struct ncx_reference *reference);

/* Has LOOP the same trips in each of the root's, except for a last tile that
   is cut short?  Then *ROOM, unless ROOM is NULL, is set to an invariant that
   is not negative if only the root's last trip can be short.  */
bool ncx_loop_walks_tile (struct ncx_plan *plan, const struct ncx_loop *loop,
                          const struct ncx_poly **room);

#endif
