/* Streams that stand for one file on all ranks.  Every rank runs all of stdio
   on a buffer of its own, and only filling or emptying that is collective, so
   no function that takes a FILE needs a wrapper to work.  */

#ifndef NCX_MPI_LIBC_STREAMS_H
#define NCX_MPI_LIBC_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

/* Was FILE made by this runtime?  */
bool ncx_stream_is_ours (FILE *file);

/* fread, in few messages, into memory that is not spread.  */
size_t ncx_stream_read (void *data, size_t size, FILE *file);

/* Bring the other ranks' streams to the state of rank 0's, which has used
   them alone.  Collective.  */
void ncx_streams_align (void);

#endif
