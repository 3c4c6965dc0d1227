/* What the emulation loops of lockstep regions ask of the runtime.  Large
   arrays of inlined functions are taken as vectors too.

   A vector is an ordinary block of the heap, so under MPI its elements stay on
   the ranks that computed them.  A region that runs again and again keeps its
   blocks, since fresh pages cost more than the loops that fill them.

   A small vector that is not kept, such as the ring of a few rows, may be
   wanted every microsecond.  It is cut from a block of the thread's own, and
   like the stack is known to no other part of the runtime.  */

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "storage/blocks.h"
#include "core/fatal.h"
#include "ncx-abi-lockstep.h"

enum
{
  ALIGNMENT = 64,
  SHELF_BYTES = 32 << 10
};

/* The thread's block.  It is all free again when no vector is left in it.  */
static _Thread_local struct
{
  char *bytes;
  size_t used;
  int vectors;
} shelf;

static pthread_key_t shelf_key;

static void
free_shelf (void *block)
{
  free (block);
  shelf.bytes = NULL;
}

static __attribute__ ((constructor)) void
free_shelves_when_threads_end (void)
{
  pthread_key_create (&shelf_key, free_shelf);
}

static void *
take_from_shelf (size_t size)
{
  if (!shelf.bytes)
    {
      int error = errno;
      void *block = ncx_allocate (1, SHELF_BYTES + ALIGNMENT);
      pthread_setspecific (shelf_key, block);
      shelf.bytes = (char *)block + -(uintptr_t)block % ALIGNMENT;
      errno = error;
    }
  void *vector = shelf.bytes + shelf.used;
  shelf.used += (size + ALIGNMENT - 1) & -ALIGNMENT;
  shelf.vectors++;
  return vector;
}

static bool
is_on_shelf (const void *vector)
{
  return shelf.bytes
         && (uintptr_t)vector - (uintptr_t)shelf.bytes < SHELF_BYTES;
}

static void *
allocate (size_t size, const char *file, int line)
{
  int error = errno;
  void *block
      = __wrap_aligned_alloc (ALIGNMENT, (size + ALIGNMENT - 1) & -ALIGNMENT);
  if (!block)
    ncx_fatal (file, line, "no memory for a temporary array of %zu bytes",
               size);
  errno = error;
  return block;
}

static void
keep (struct ncx_vector_site *site, void *block)
{
  ncx_block_free_aligned (
      __atomic_exchange_n (&site->block, block, __ATOMIC_RELAXED));
}

void *
ncx_vector_take (struct ncx_vector_site *site, int64_t rows, int64_t row_size,
                 const char *file, int line)
{
  size_t size;
  if (__builtin_mul_overflow (rows, row_size, &size))
    ncx_fatal (file, line, "a lockstep region has too many processors");
  if (!site && size < SHELF_BYTES - shelf.used)
    return take_from_shelf (size);
  if (!site || __atomic_exchange_n (&site->is_taken, 1, __ATOMIC_ACQUIRE))
    return allocate (size, file, line);

  site->is_repeated = site->size == size;
  site->size = size;
  if (!site->block || !site->is_repeated)
    {
      keep (site, NULL);
      keep (site, allocate (size, file, line));
    }
  return site->block;
}

void
ncx_vector_give (void *vector, struct ncx_vector_site *site)
{
  if (is_on_shelf (vector))
    {
      shelf.used = --shelf.vectors ? shelf.used : 0;
      return;
    }
  if (!site || vector != __atomic_load_n (&site->block, __ATOMIC_RELAXED))
    {
      ncx_block_free_aligned (vector);
      return;
    }
  if (!site->is_repeated)
    keep (site, NULL);
  else if (ncx_storage_hooks.release)
    ncx_storage_hooks.release (vector, site->size, false);
  __atomic_store_n (&site->is_taken, 0, __ATOMIC_RELEASE);
}

/* Put in BYTES those from FIRST to LAST, with the block at their middle.  */

static bool
widen_to_block (uintptr_t first, uintptr_t last, struct ncx_extent *bytes)
{
  if (last < first
      || !ncx_storage_find_holder (first + (last - first) / 2, bytes))
    return false;
  *bytes = ncx_extent_join (*bytes, (struct ncx_extent){ first, last + 1 });
  return true;
}

bool
ncx_blocks_differ (uintptr_t a_first, uintptr_t a_last, uintptr_t b_first,
                   uintptr_t b_last)
{
  struct ncx_extent a, b;
  return ncx_storage_is_current () && widen_to_block (a_first, a_last, &a)
         && widen_to_block (b_first, b_last, &b)
         && !ncx_extent_overlaps (a, b);
}

void
ncx_lockstep_endless (const char *file, int line)
{
  ncx_fatal (file, line,
             "the step of this lockstep loop never takes it to its bound");
}
