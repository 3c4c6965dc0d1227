/* File descriptors that stand for one file on all ranks.  Rank 0 has the file
   open.  The others hold a placeholder, perhaps under another number, which
   the program can no more rely on than on an address.  */

#ifndef NCX_MPI_LIBC_DESCRIPTORS_H
#define NCX_MPI_LIBC_DESCRIPTORS_H

#include "mpi/libc/call.h"

bool ncx_descriptor_is_shared (int fd);
void ncx_descriptor_set_shared (int fd, bool shared);

/* A new descriptor that reads nothing and discards what is written.  */
int ncx_descriptor_placeholder (void);

/* Finish the function NAME, which on rank 0 opened FD or failed.  */
int ncx_descriptor_adopt (const char *name, int fd);

/* Must this rank make a call on FD itself?  */
bool ncx_descriptor_acts (int fd);

/* ncx_call_share, if FD is shared.  */
int64_t ncx_descriptor_share (const char *name, int fd, int64_t result,
                              void *data, size_t size);

/* Read into memory that is not spread, at OFFSET unless that is NULL.  */
ssize_t ncx_descriptor_read (int fd, void *data, size_t size,
                             const off_t *offset);

off_t ncx_descriptor_seek (int fd, off_t offset, int whence);

#endif
