/* Running a tile of a stage that has cores.  */

#ifndef NCX_AFFINE_CORES_H
#define NCX_AFFINE_CORES_H

#include "affine/call.h"

/* The room that one thread needs for packing, in whole cache lines.  */
size_t ncx_cores_bytes (const struct ncx_tile_stage *stage);

/* Run TILE, which is no larger than ncx_tile_size says, with that ROOM.  */
void ncx_cores_run (const struct ncx_bands_call *call,
                    const struct ncx_tile_stage *stage,
                    const struct ncx_tile *tile, char *room);

#endif
