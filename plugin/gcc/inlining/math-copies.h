/* Copies of the functions whose calls of libm gcc treats in several ways.  */

#ifndef NCX_GCC_INLINING_MATH_COPIES_H
#define NCX_GCC_INLINING_MATH_COPIES_H

#include "gcc/compat.h"

/* Where gcc folds a call in NODES or their callees only for some callers,
   inline the function into those.  Return them.  */
std::vector<cgraph_node *>
ncx_math_copies_make (const std::vector<cgraph_node *> &nodes);

#endif
