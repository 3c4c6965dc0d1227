/* Mappings that are twins: two ranges of addresses for the same bytes, as when
   a file or a piece of shared memory is mapped twice.  Addresses then do not
   tell whether two accesses meet.  Any thread may ask.  */

#ifndef NCX_STORAGE_TWINS_H
#define NCX_STORAGE_TWINS_H

#include "storage/storage.h"

/* Has the process any?  It is cheap to ask often.  */
bool ncx_twins_exist (void);

/* Is some byte of A one of B's under another address?  Ask the above first. */
bool ncx_twins_join (struct ncx_extent a, struct ncx_extent b);

/* Is the file that FD now leads to mapped, so that writing to it changes
   memory?  Ask ncx_twins_exist first.  */
bool ncx_file_is_mapped (int fd);

/* A file or shared memory has just been mapped.  */
void ncx_twins_note_mapping (bool is_shared);

/* Mappings may be made without such a note.  */
void ncx_twins_expect_unseen (void);

#endif
