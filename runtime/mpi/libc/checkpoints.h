/* Large reads and writes of a spread array, made by the homes of its bytes.
   Collective.  Whatever is left undone goes through rank 0 as usual.  */

#ifndef NCX_MPI_LIBC_CHECKPOINTS_H
#define NCX_MPI_LIBC_CHECKPOINTS_H

#include <stdbool.h>
#include <sys/types.h>

/* SIZE bytes at DATA, to or from the descriptor FD.  */
struct ncx_transfer
{
  int fd;
  const off_t *offset; /* NULL for the descriptor's position.  */
  char *data;
  size_t size;
  bool writes;
};

/* How many of TRANSFER's first bytes their homes should try to move: none,
   unless they are many, and nothing about the file is against it.  */
size_t ncx_checkpoint_length (const struct ncx_transfer *transfer);

/* Have the homes move all of TRANSFER, or all that the file has, and return
   how much that is.  Zero if they cannot.  The descriptor's position advances,
   unless there is an offset.  */
size_t ncx_checkpoint_move (const struct ncx_transfer *transfer);

#endif
