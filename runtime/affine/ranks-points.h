/* Where the points of a stage lie, and what those in a tile touch.  It is
   integer arithmetic on offsets, and comes out alike on all ranks.  */

#ifndef NCX_AFFINE_RANKS_POINTS_H
#define NCX_AFFINE_RANKS_POINTS_H

#include "affine/ranks-atlas.h"

/* A point that stands for WORK operations near it.  */
struct ncx_sample
{
  int64_t at[NCX_MAX_BAND];
  int64_t work;
};

struct ncx_samples
{
  struct ncx_sample *all; /* For the caller to free.  */
  int count;
  int64_t work;
};

struct ncx_samples ncx_points_sample (const struct ncx_bands_call *call,
                                      int stage);

/* Does STAGE solve independent lines that run across the rows of what it
   writes?  If the rows lie on different ranks, a pipeline sends one row at
   each border, where dealing out the lines would transpose the array.  */
bool ncx_points_cross_rows (const struct ncx_bands_call *call, int stage);

/* Set TOUCHED and WRITTEN to places in ATLAS that hold all that TILE of STAGE
   touches and writes, and perhaps more.  False if it plainly has no point.  */
bool ncx_points_touch (const struct ncx_atlas *atlas, int stage,
                       const struct ncx_tile *tile, struct ncx_set *touched,
                       struct ncx_set *written);

#endif
