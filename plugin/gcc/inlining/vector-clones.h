/* Vector clones of the functions that other files' loops may call: see
   ncx-abi-libm.h.  */

#ifndef NCX_GCC_INLINING_VECTOR_CLONES_H
#define NCX_GCC_INLINING_VECTOR_CLONES_H

#include "gcc/compat.h"

/* The functions that may be worth one.  */
std::vector<cgraph_node *> ncx_vector_clone_candidates ();

/* Build the clones of those NODES, before any function is rewritten.  */
void ncx_vector_clones_build (std::vector<cgraph_node *> nodes);

#endif
