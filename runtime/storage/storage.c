/* The registry of blocks: a search tree of disjoint extents.  */

#include "storage/storage.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "storage/blocks.h"

static void *tree;
static pthread_mutex_t tree_lock = PTHREAD_MUTEX_INITIALIZER;
static NCX_EARLY_THREAD_LOCAL volatile bool has_lock;

enum
{
  HASH_BITS = 14
};

/* How many blocks start at the addresses with each hash.  */
static _Atomic unsigned starts[1 << HASH_BITS];

static _Atomic unsigned *
starts_like (uintptr_t base)
{
  return &starts[base * UINT64_C (0x9e3779b97f4a7c15) >> (64 - HASH_BITS)];
}

static void
lock (void)
{
  pthread_mutex_lock (&tree_lock);
  has_lock = true;
}

static void
unlock (void)
{
  has_lock = false;
  pthread_mutex_unlock (&tree_lock);
}

static __attribute__ ((constructor (101))) void
survive_fork (void)
{
  pthread_atfork (lock, unlock, unlock);
}

int
ncx_extent_compare (const void *left, const void *right)
{
  const struct ncx_extent *a = left, *b = right;
  return a->high <= b->low ? -1 : a->low >= b->high;
}

static struct ncx_block *
overlapping (uintptr_t low, uintptr_t high)
{
  struct ncx_extent key = { low, high };
  struct ncx_block **node = tfind (&key, &tree, ncx_extent_compare);
  return node ? *node : NULL;
}

static void
erase (struct ncx_block *block)
{
  --*starts_like (block->extent.low);
  tdelete (block, &tree, ncx_extent_compare);
  free (block);
}

bool
ncx_block_add (struct ncx_block block)
{
  struct ncx_block *copy = malloc (sizeof *copy), **node;
  if (!copy)
    return false;
  *copy = block;

  lock ();
  /* Unless the registry is current, a block may have been freed unseen.  */
  while ((node = tsearch (copy, &tree, ncx_extent_compare)) && *node != copy)
    erase (*node);
  bool added = node;
  *starts_like (block.extent.low) += added;
  unlock ();
  if (!added)
    free (copy);
  return added;
}

bool
ncx_block_find (const void *base, struct ncx_block *block)
{
  lock ();
  struct ncx_block *found = overlapping ((uintptr_t)base, (uintptr_t)base + 1);
  bool starts_here = found && found->extent.low == (uintptr_t)base;
  if (starts_here)
    *block = *found;
  unlock ();
  return starts_here;
}

/* What is freed under the lock is the tree's own.  */

bool
ncx_block_is_recorded (const void *base)
{
  struct ncx_block block;
  return *starts_like ((uintptr_t)base) && !has_lock
         && ncx_block_find (base, &block);
}

void
ncx_storage_add (void *base, size_t size)
{
  struct ncx_extent extent = ncx_extent_at (base, size);
  if (size > 0)
    ncx_block_add ((struct ncx_block){ .extent = extent });
}

void
ncx_storage_remove (void *base)
{
  lock ();
  struct ncx_block *found = overlapping ((uintptr_t)base, (uintptr_t)base + 1);
  if (found)
    erase (found);
  unlock ();
}

/* Mappings can adjoin.  An address between two may belong to either, so the
   answer is then both.  */

bool
ncx_storage_find (uintptr_t address, struct ncx_extent *block)
{
  if (address == 0 || address == UINTPTR_MAX)
    return false;

  lock ();
  const struct ncx_block *above = overlapping (address, address + 1);
  const struct ncx_block *below = above && above->extent.low < address
                                      ? above
                                      : overlapping (address - 1, address);
  if (above || below)
    *block = (struct ncx_extent){ (below ? below : above)->extent.low,
                                  (above ? above : below)->extent.high };
  unlock ();
  return above || below;
}

bool
ncx_storage_find_holder (uintptr_t address, struct ncx_extent *block)
{
  lock ();
  const struct ncx_block *found = overlapping (address, address + 1);
  if (found)
    *block = found->extent;
  unlock ();
  return found;
}
