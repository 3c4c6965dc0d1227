/* What a pointer suggests of the storage that it leads to, until a witness
   tells; see ncx-abi-witness.h.  */

#ifndef NCX_STORAGE_POINTERS_H
#define NCX_STORAGE_POINTERS_H

#include "core/range.h"

/* All that subscripts of POINTER may reach, unless it is an offset one: the
   block that it names, or else the part of the address space around it.  */
struct ncx_extent ncx_storage_reach_of (uintptr_t pointer);

/* Does such a REACH hold all of the object that WITNESS is in?  */
bool ncx_reach_is_borne_out (struct ncx_extent reach, uintptr_t witness);

#endif
