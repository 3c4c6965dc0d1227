/* File descriptors that stand for one file on all ranks.  Rank 0 has the file
   open, and the others hold a placeholder under the same number.  */

#ifndef NCX_MPI_LIBC_DESCRIPTORS_H
#define NCX_MPI_LIBC_DESCRIPTORS_H

#include "mpi/libc/call.h"

enum ncx_descriptor_kind
{
  NCX_FD_PRIVATE, /* This rank's own, or not open.  */
  NCX_FD_JOB,     /* MPI's or the launcher's: not the program's to close.  */
  NCX_FD_SHARED,
  NCX_FD_OUTPUT /* Shared, but ranks take writes to succeed and send nothing,
                   as for the launcher's pipes.  */
};

enum ncx_descriptor_kind ncx_descriptor_kind (int fd);
void ncx_descriptor_set_kind (int fd, enum ncx_descriptor_kind kind);

/* Is FD of one of the last two kinds, among several ranks?  */
bool ncx_descriptor_is_shared (int fd);

/* Prepare the numbers, and say whether that could be done.  Collective.  */
bool ncx_descriptors_start (void);

/* Give up the placeholder FD, on a rank other than 0.  */
void ncx_descriptor_release (int fd);

/* Begin the function NAME, which opens a descriptor, and say whether this rank
   is to make the call.  Where nothing can be shared, all make a call that only
   READS.  */
bool ncx_descriptor_opens (const char *name, bool reads);

/* Finish that function, whose result is FD if this rank CALLED it.  */
int ncx_descriptor_adopt (const char *name, bool called, int fd);

/* Begin a call on FD, and say whether this rank must make it.  */
bool ncx_descriptor_acts (int fd);

/* Likewise for one that reads or changes the file's bytes.  */
bool ncx_descriptor_acts_on_bytes (int fd);

/* ncx_call_share, if FD is shared.  */
int64_t ncx_descriptor_share (const char *name, int fd, int64_t result,
                              void *data, size_t size);

/* Read into memory that is not spread, at OFFSET unless that is NULL.  */
ssize_t ncx_descriptor_read (int fd, void *data, size_t size,
                             const off_t *offset);

/* Begin a write to FD, and say whether this rank must make it.  TEXT, of SIZE
   bytes, is kept if it may be this rank's last words; it may be NULL.  */
bool ncx_descriptor_writes (int fd, const void *text, size_t size);

/* Finish a write of SIZE bytes to FD, at OFFSET unless that is NULL, which
   gave RESULT if this rank made it.  */
ssize_t ncx_descriptor_wrote (int fd, ssize_t result, size_t size,
                              const off_t *offset);

off_t ncx_descriptor_seek (int fd, off_t offset, int whence);
int ncx_descriptor_close (int fd);

/* Give all ranks the shared descriptors of rank 0, which may have closed some
   in `once'.  FORGET is told of each of those on the others.  Collective.  */
void ncx_descriptors_align (void (*forget) (int fd));

#endif
