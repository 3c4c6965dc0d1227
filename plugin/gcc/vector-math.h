/* --ncx-vector-math: calls that GCC's vectoriser can hand to libmvec.  */

#ifndef NCX_GCC_VECTOR_MATH_H
#define NCX_GCC_VECTOR_MATH_H

#include "compat.h"

/* What generated code calls in place of CALLEE, which may be null.  The user's
   own declaration is left alone, so that code outside kernels stays exact.  */
tree ncx_vector_math_callee (tree callee);

#endif
