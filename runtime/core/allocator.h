/* Living with a program that has its own allocator.

   The C library lets a program replace just malloc, calloc, realloc and free.
   Its other functions, such as aligned_alloc and malloc_usable_size, then know
   nothing of the program's blocks.  Nor need an allocator that was written for
   a sequential program be safe for threads.  */

#ifndef NCX_CORE_ALLOCATOR_H
#define NCX_CORE_ALLOCATOR_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* For the functions below, which every malloc and free goes through.  */
extern bool ncx_allocator_is_own;
extern pthread_mutex_t ncx_allocator_turn;

/* Does malloc come from the executable itself?  */
static inline bool
ncx_allocator_is_programs (void)
{
  return ncx_allocator_is_own;
}

/* Bracket calls of such an allocator, so that kernels make one at a time.  */
static inline void
ncx_allocator_lock (void)
{
  if (ncx_allocator_is_own)
    pthread_mutex_lock (&ncx_allocator_turn);
}

static inline void
ncx_allocator_unlock (void)
{
  if (ncx_allocator_is_own)
    pthread_mutex_unlock (&ncx_allocator_turn);
}

/* Can free take what aligned_alloc, memalign and posix_memalign give?  */
bool ncx_allocator_aligns (void);

/* Free BASE, which is from one of those, whether or not it can.  */
void ncx_allocator_free_aligned (void *base);

/* The bytes of the block at BASE, or 0 if the allocator does not tell.  */
size_t ncx_allocator_size (void *base);

#endif
