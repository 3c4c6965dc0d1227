/* The functions of a tiling: for each stage one that runs any tile, and one
   for each of its micro-kernels.  See ncx-abi-affine.h.  */

#ifndef NCX_GCC_AFFINE_TILE_KERNELS_H
#define NCX_GCC_AFFINE_TILE_KERNELS_H

#include "gcc/emitting/kernel.h"

#include "affine/tiling.h"

tree ncx_tile_kernel_build (const ncx_tiling *tiling, const ncx_band *stage,
                            ncx_arguments &arguments);

tree ncx_micro_kernel_build (const ncx_tiling *tiling, const ncx_band *stage,
                             const ncx_micro_kernel *micro_kernel,
                             ncx_arguments &arguments);

/* The bytes in the widest vector that the current function may use.  */
int ncx_vector_size ();

#endif
