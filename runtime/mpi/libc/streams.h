/* Streams that stand for one file on all ranks.  Every rank runs all of stdio
   on a buffer of its own, and only filling or emptying that is collective.  So
   no function that takes a FILE needs a wrapper, be it wide, fortified or new
   in C23, and a stream that was open before the job began works too.  */

#ifndef NCX_MPI_LIBC_STREAMS_H
#define NCX_MPI_LIBC_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

/* What glibc gives a file or a pipe, so that a full disk is noticed by the
   same call as in the sequential program.  */
enum
{
  NCX_STREAM_BYTES = 4096
};

/* Make streams on shared descriptors use shared calls, if this C library
   allows it.  */
bool ncx_streams_start (void);

/* Finish the function NAME, whose result is FILE if this rank CALLED it.  */
FILE *ncx_stream_adopt (const char *name, bool called, FILE *file,
                        const char *mode);

/* Bring the other ranks' streams and descriptors to the state of rank 0's,
   which has used them alone.  Collective.  */
void ncx_streams_align (void);

#endif
