/* Broadcasts and reductions.  Collective.  They are built from tagged
   messages, as MPI's own would pass data between ranks that have diverged.  */

#ifndef NCX_MPI_WORLD_COLLECTIVE_H
#define NCX_MPI_WORLD_COLLECTIVE_H

#include <stddef.h>

#include "mpi/world/message.h"

/* Give all ranks ROOT's MESSAGE, by the method that NCX_BCAST names.  */
void ncx_collective_broadcast (const struct ncx_message *message, int root);
void ncx_collective_broadcast_bytes (void *data, size_t size, int root);

/* Give all ranks every MESSAGES[r], which rank r has; likewise.  */
void ncx_collective_gather (const struct ncx_message *messages);

/* Fold LATER, the part of some higher ranks, into INTO.  */
typedef void ncx_folder (const void *context, void *into, const void *later);

/* Replace every rank's SIZE bytes at PART by the fold of all, in the order of
   the ranks.  */
void ncx_collective_reduce (void *part, size_t size, ncx_folder *fold,
                            const void *context);

/* Send each of the *COUNT RECORDS, of SIZE bytes, to the rank that its first
   int names.  Return those for this rank, and set *COUNT to their number.
   Both arrays are from malloc, and the first is freed.  */
void *ncx_collective_route (void *records, int64_t *count, size_t size);

/* Is TRUTH true on every rank?  */
bool ncx_collective_all (bool truth);

#endif
