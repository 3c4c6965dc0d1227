/* Whether a function always writes the same bytes.  */

#ifndef NCX_GCC_READING_FIXED_WRITES_H
#define NCX_GCC_READING_FIXED_WRITES_H

#include "gcc/compat.h"

/* Do the integer and pointer arguments of BODY alone decide which bytes it
   writes?  */
bool ncx_has_fixed_writes (function *body);

#endif
