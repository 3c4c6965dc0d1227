/* What a pointer alone tells of the storage that it leads to.

   Programs in the style of f2c or Numerical Recipes keep pointers that lie any
   distance from their arrays, and so perhaps inside another array:

       double *x = (double *) malloc (n * sizeof *x) - 1900;

   So a pointer into a heap block says nothing, and neither does one outside
   every block.  Only the very address that malloc gave names its block.  */

#include <stdatomic.h>

#include "core/range.h"
#include "storage/blocks.h"

enum
{
  SMALL_BLOCKS = 1 << 12,
  GRAIN = 16 /* Between the starts of blocks.  */
};

/* An array lies within this many bytes of any pointer that subscripts lead to
   it from.  That still tells static data from the stack and from mappings.  */
static const uintptr_t FURTHEST = (uintptr_t)1 << 40;

/* Some of the small blocks, each as its base times NCX_SMALL_BLOCK plus its
   size.  A later block displaces an earlier one.  */
static _Atomic uint64_t small_blocks[SMALL_BLOCKS];

static _Atomic uint64_t *
entry_for (uintptr_t base)
{
  return &small_blocks[base / GRAIN % SMALL_BLOCKS];
}

void
ncx_small_block_add (void *base, size_t size)
{
  atomic_store_explicit (entry_for ((uintptr_t)base),
                         (uintptr_t)base * NCX_SMALL_BLOCK + size,
                         memory_order_relaxed);
}

static bool
find_small_block (uintptr_t base, struct ncx_extent *block)
{
  uint64_t entry = *entry_for (base);
  *block = (struct ncx_extent){ base, base + entry % NCX_SMALL_BLOCK };
  return base && entry / NCX_SMALL_BLOCK == base;
}

void
ncx_small_block_remove (void *base)
{
  struct ncx_extent block;
  if (find_small_block ((uintptr_t)base, &block))
    atomic_store_explicit (entry_for (block.low), 0, memory_order_relaxed);
}

bool
ncx_storage_find_named (uintptr_t pointer, struct ncx_extent *block)
{
  struct ncx_block found;
  if (!ncx_storage_is_trusted () || !ncx_block_find ((void *)pointer, &found))
    return false;
  *block = found.extent;
  return true;
}

/* Ranks must decide alike, and each has other small blocks on record.  */

bool
ncx_storage_find_bounds (uintptr_t pointer, struct ncx_extent *bounds)
{
  if (ncx_storage_find_named (pointer, bounds)
      || (ncx_storage_is_current () && !ncx_storage_hooks.release
          && find_small_block (pointer, bounds)))
    return true;
  *bounds = (struct ncx_extent){ ncx_max (pointer, FURTHEST) - FURTHEST,
                                 pointer + FURTHEST };
  return pointer + FURTHEST > pointer;
}
