/* Running a series of rank-1 updates together, a block of rows at a time.  */

#ifndef NCX_QUEUE_REGISTER_TILES_H
#define NCX_QUEUE_REGISTER_TILES_H

#include "queue/update.h"

struct ncx_register_tiles;

/* May the update LATER be in a series that begins with FIRST?  */
bool ncx_updates_are_alike (const struct ncx_update *first,
                            const struct ncx_update *later);

/* Prepare for COUNT SLICES, at most NCX_MOST_UPDATES, which have all trips of
   such updates.  Their rows must not depend on each other.  */
struct ncx_register_tiles *
ncx_register_tiles_begin (const struct ncx_slice *slices, int count);

/* Run them in the BLOCKS of rows.  Threads may take different blocks.  */
void ncx_register_tiles_run (const struct ncx_register_tiles *tiles,
                             struct ncx_segment blocks);

void ncx_register_tiles_end (struct ncx_register_tiles *tiles);

#endif
