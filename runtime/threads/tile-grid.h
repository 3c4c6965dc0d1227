/* Running rows and columns of tiles that may depend on each other.  */

#ifndef NCX_THREADS_TILE_GRID_H
#define NCX_THREADS_TILE_GRID_H

#include <stdbool.h>
#include <stdint.h>

struct ncx_tile_grid
{
  int64_t rows, columns;
  /* Must a tile follow the one above it, and the one to its left?  The first
     implies the second.  */
  bool follows_above, follows_left;
  bool falls; /* The last thread should have the first row.  */
  void (*run) (void *data, int thread, int64_t row, int64_t column);
  void *data;
};

/* Run GRID on THREADS of the pool, which the caller holds.  Return the
   nanoseconds that they have spent in tiles.  */
int64_t ncx_tile_grid_share (const struct ncx_tile_grid *grid, int threads);

#endif
