/* Copying the state of a stream from one rank to another.  This is the only
   code that looks inside glibc's FILE, whose layout is part of its ABI.  */

#ifndef NCX_MPI_LIBC_STREAM_STATE_H
#define NCX_MPI_LIBC_STREAM_STATE_H

#include <stdio.h>

/* Make fileno return FD for FILE, which fopencookie made.  */
void ncx_file_set_descriptor (FILE *file, int fd);

/* Discard what FILE holds, and let it read and write as MODE allows.  */
void ncx_file_reset (FILE *file, const char *mode);

/* Call after writing for FILE: glibc may have cached the position from just
   before, and does not advance it for a custom stream.  */
void ncx_file_forget_position (FILE *file);

/* Give FILE the buffer and flags that it has on rank 0.  Collective.  */
void ncx_file_align (FILE *file);

#endif
