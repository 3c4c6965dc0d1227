/* Vector clones of the functions that other files' loops may call: see
   ncx-abi-libm.h.  */

#ifndef NCX_GCC_EMITTING_VECTOR_CLONES_H
#define NCX_GCC_EMITTING_VECTOR_CLONES_H

#include "gcc/compat.h"

/* Build those that look worth it, once the regions have been compiled.  */
void ncx_vector_clones_build ();

/* The assembler name of FUNCTION's clone, or null.  */
const char *ncx_vector_clone_of (tree function);

#endif
