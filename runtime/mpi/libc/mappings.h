/* Files that the program maps.  Rank 0 maps the file, and the others get a
   copy of what it holds.  If a copy could go stale, rank 0 goes on alone.  */

#ifndef NCX_MPI_LIBC_MAPPINGS_H
#define NCX_MPI_LIBC_MAPPINGS_H

#include <stdbool.h>
#include <sys/types.h>

/* While there are other ranks: may writing to a file change memory?  */
bool ncx_copies_may_change (void);

/* COUNT bytes of the shared descriptor FD have been changed, from *OFFSET or,
   if that is NULL, up to its position.  Collective, if ranks are together.  */
void ncx_copies_note_write (int fd, const off_t *offset, ssize_t count);

/* The bytes of FD are about to be used.  Rank 0 goes on alone if ncx_map has
   that file, since ranks hold back what they store there.  Collective, if
   ranks are together.  */
void ncx_copies_note_use (int fd);

/* Likewise before ncx_map of PATH, if that is mapped already.  Collective.  */
void ncx_copies_note_map (const char *path);

/* A child is about to start, which may change any file or shared memory.
   Collective, if ranks are together.  */
void ncx_copies_note_child (void);

#endif
