/* The program's heap, which has the same addresses on every rank.

   Only calls that all ranks make together allocate from it, or make its memory
   available again.  So it stays alike whatever MPI, the C library, threads and
   `once' statements allocate meanwhile.  Nothing relies on that: where the
   addresses are taken, or another allocator is in front, malloc serves.  */

#ifndef NCX_MPI_HEAP_H
#define NCX_MPI_HEAP_H

#include "core/set.h"
#include "storage/storage.h"

/* Have all ranks been given the same addresses so far?  Collective.  */
bool ncx_heap_compare (void);

/* Had they, when last asked?  */
bool ncx_heap_is_alike (void);

/* Find the recorded block that holds the byte at ADDRESS, or else the room of
   a small one, free or not.  */
bool ncx_heap_find_block (uintptr_t address, struct ncx_extent *block);

/* Are A and B both in the heap, and in blocks of about one size?  */
bool ncx_heap_are_akin (uintptr_t a, uintptr_t b);

/* Append the heap's mapped pages to SET.  */
void ncx_heap_list (struct ncx_set *set);

#endif
