/* Moving a block's values between its columns and their slots in a store.  */

#ifndef NCX_GRAPH_LAYOUT_MOVES_H
#define NCX_GRAPH_LAYOUT_MOVES_H

#include "graph/layout/graph.h"

/* A block's constants are read once a step, in pieces too short for the
   processor to see them coming.  So gathering asks for the next lines from
   *COMING, and advances that.  */
typedef void ncx_gatherer (void *column, const void *store,
                           const uint32_t *slots, size_t count,
                           const char **coming);
typedef void ncx_scatterer (void *store, const void *column,
                            const uint32_t *slots, size_t count);

extern ncx_gatherer *const ncx_gatherers[NCX_SCALES];
extern ncx_scatterer *const ncx_scatterers[NCX_SCALES];

/* The columns of a block that hold the terms of sums.  */
struct ncx_block_sums
{
  int count, scale;
  bool are_real;
  void *terms[NCX_MAX_WIDTH];
  const uint32_t *slots[NCX_MAX_WIDTH];
};

/* Add the terms of COUNT trips to their slots, in the order of the source.  */
void ncx_block_sums_add (void *store, const struct ncx_block_sums *sums,
                         size_t count);

#endif
