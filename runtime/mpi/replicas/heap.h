/* The program's heap, which has the same addresses on every rank.

   Only calls that all ranks make together allocate from it, or make its memory
   available again.  So it stays alike whatever MPI, the C library, threads and
   `once' statements allocate meanwhile.  Nothing relies on that: where the
   addresses are taken, or another allocator is in front, malloc serves.  */

#ifndef NCX_MPI_REPLICAS_HEAP_H
#define NCX_MPI_REPLICAS_HEAP_H

#include "core/set.h"
#include "storage/storage.h"

/* A hash of the addresses given out so far.  */
uint64_t ncx_heap_digest (void);

/* Append the heap's mapped pages to SET.  */
void ncx_heap_list (struct ncx_set *set);

#endif
