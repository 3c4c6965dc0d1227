/* The note that a file may offset pointers: see ncx-abi-witness.h.  */

#ifndef NCX_GCC_READING_OFFSET_POINTERS_H
#define NCX_GCC_READING_OFFSET_POINTERS_H

#include "gcc/compat.h"

/* Write it if need be.  Call this before any function is rewritten.
   HAS_REGIONS says whether the file's own loops may be launched.  */
void ncx_offset_pointers_note (bool has_regions);

#endif
