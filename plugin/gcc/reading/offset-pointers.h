/* Which pointers cannot be offset ones: see ncx-abi-witness.h.  */

#ifndef NCX_GCC_READING_OFFSET_POINTERS_H
#define NCX_GCC_READING_OFFSET_POINTERS_H

#include "gcc/compat.h"

/* Follow the file's pointers, before any function is changed.  */
void ncx_unmoved_pointers_find ();

/* Is POINTER, an operand or a static variable, sure to be null or the very
   start of its object?  */
bool ncx_pointer_is_unmoved (tree pointer);

#endif
