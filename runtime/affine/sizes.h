/* How large tiles are on this machine.  */

#ifndef NCX_AFFINE_SIZES_H
#define NCX_AFFINE_SIZES_H

#include "ncx-abi-affine.h"

enum
{
  NCX_MAX_GRAINS = 128 /* In the lanes of a tile.  */
};

/* The most that a tile of STAGE should span in dimension D: a multiple of its
   grain.  */
int64_t ncx_tile_size (const struct ncx_tile_stage *stage, int d);

/* The dimension of STAGE that has ROLE, or NCX_NONE.  */
int ncx_band_find (const struct ncx_tile_stage *stage,
                   enum ncx_tile_role role);

#endif
