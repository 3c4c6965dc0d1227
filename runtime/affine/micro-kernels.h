/* Running a tile of a stage that has micro-kernels.  */

#ifndef NCX_AFFINE_MICRO_KERNELS_H
#define NCX_AFFINE_MICRO_KERNELS_H

#include "affine/call.h"

/* The room that one thread needs for packing, in whole cache lines.  */
size_t ncx_micro_kernels_bytes (const struct ncx_tile_stage *stage);

/* Run TILE, which is no larger than ncx_tile_size says, with that ROOM.  */
void ncx_micro_kernels_run (const struct ncx_bands_call *call,
                            const struct ncx_tile_stage *stage,
                            const struct ncx_tile *tile, char *room);

#endif
