/* What speculation, tasks and graphs ask of the target.  They run in place of
   the user's code, but call none of the hooks by which that keeps memory
   current, so they must know that no hook is needed.  Not collective.  */

#ifndef NCX_CORE_UNHOOKED_H
#define NCX_CORE_UNHOOKED_H

#include "core/range.h"

/* May all memory be read and written as it stands, without hooks, and
   does each byte have one address?  */
bool ncx_memory_is_at_hand (void);

/* Some of BYTES are written in that way.  */
void ncx_memory_note_write (struct ncx_extent bytes);

#endif
