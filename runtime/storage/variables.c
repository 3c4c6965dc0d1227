/* The objects that the registry of blocks leaves out, and that ranks must know
   all the same before they can spread a write under a condition: static
   variables, which each file names in a constructor, and small blocks of the
   target's heap.  Unlike recorded blocks these may adjoin, so a pointer to the
   start of one may be meant for the end of another.  */

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "storage/blocks.h"

static void *variables; /* A search tree of disjoint extents.  */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

/* A library may be loaded where another has been.  */

void
ncx_variable_register (const void *base, size_t size)
{
  struct ncx_extent *fresh = ncx_allocate (1, sizeof *fresh), **node;

  *fresh = ncx_extent_at (base, size);
  pthread_rwlock_wrlock (&lock);
  while ((node = tsearch (fresh, &variables, ncx_extent_compare))
         && *node != fresh)
    {
      struct ncx_extent *old = *node;
      tdelete (old, &variables, ncx_extent_compare);
      free (old);
    }
  pthread_rwlock_unlock (&lock);
  if (!node)
    ncx_fatal (NULL, 0, "out of memory");
}

static bool
find_variable (uintptr_t address, struct ncx_extent *variable)
{
  struct ncx_extent byte = { address, address + 1 };

  pthread_rwlock_rdlock (&lock);
  struct ncx_extent **node = tfind (&byte, &variables, ncx_extent_compare);
  if (node)
    *variable = **node;
  pthread_rwlock_unlock (&lock);
  return node;
}

bool
ncx_storage_find_object (uintptr_t address, struct ncx_extent *object)
{
  if (ncx_storage_find_holder (address, object))
    return true;
  return ncx_storage_is_supplied ((const void *)address)
             ? ncx_storage_hooks.find_small (address, object)
             : ncx_storage_hooks.release && find_variable (address, object);
}
