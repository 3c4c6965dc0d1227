/* The memory that ranks have found alike, and that no sequential code may have
   written since.  Write windows stay outside it.  Nothing here is collective.
 */

#ifndef NCX_MPI_CHECKED_H
#define NCX_MPI_CHECKED_H

#include "core/set.h"

extern struct ncx_set ncx_checked;

/* The caller must shut windows before sequential code goes on.  */
void ncx_checked_add (struct ncx_segment addresses);

/* ADDRESSES are about to be written, and perhaps their neighbours next.  */
void ncx_checked_write (struct ncx_segment addresses);

/* Some object outside the recorded heap blocks may be about to be written.  */
void ncx_checked_write_unknown (void);

#endif
