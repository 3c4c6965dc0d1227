/* What a pointer alone tells of the storage that it leads to.

   Programs in the style of f2c or Numerical Recipes keep pointers that lie any
   distance from their arrays, and so perhaps inside another array:

       double *x = (double *) malloc (n * sizeof *x) - 1900;

   So a pointer into a heap block says nothing, and neither does one outside
   every block.  Only the very address that malloc gave names its block, and an
   offset pointer may equal even that; see ncx-abi-witness.h.  */

#include "storage/pointers.h"

#include <link.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "core/range.h"
#include "storage/blocks.h"

enum
{
  SMALL_BLOCKS = 1 << 12,
  GRAIN = 16, /* Between the starts of blocks.  */
  DEEPEST_STACK = 1 << 30
};

#define FURTHEST ((uintptr_t)1 << 40)

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
extern void *__libc_stack_end;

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

/* Widen the address in DATA to the segment of MODULE that has it, if any.  */

static int
widen_to_segment (struct dl_phdr_info *module, size_t size, void *data)
{
  (void)size;
  struct ncx_extent *bytes = data;
  for (int k = 0; k < module->dlpi_phnum; k++)
    {
      uintptr_t low = module->dlpi_addr + module->dlpi_phdr[k].p_vaddr;
      struct ncx_extent segment = { low, low + module->dlpi_phdr[k].p_memsz };
      if (module->dlpi_phdr[k].p_type == PT_LOAD
          && ncx_extent_overlaps (segment, *bytes))
        {
          *bytes = segment;
          return true;
        }
    }
  return false;
}

static struct ncx_extent
main_stack (void)
{
  struct rlimit limit = { 0 };
  getrlimit (RLIMIT_STACK, &limit);
  uintptr_t top = (uintptr_t)__libc_stack_end;
  return (struct ncx_extent){ top - ncx_min (limit.rlim_cur, DEEPEST_STACK),
                              top };
}

bool
ncx_storage_find_named (uintptr_t pointer, struct ncx_extent *block)
{
  struct ncx_block found;
  if (!ncx_storage_is_current () || !ncx_block_find ((void *)pointer, &found))
    return false;
  *block = found.extent;
  return true;
}

/* The block of any size that starts at POINTER.  Ranks must decide alike, and
   each has other small blocks on record.  */

static bool
find_any_named (uintptr_t pointer, struct ncx_extent *block)
{
  return ncx_storage_find_named (pointer, block)
         || (ncx_storage_is_current () && !ncx_storage_hooks.release
             && find_small_block (pointer, block));
}

bool
ncx_storage_find_bounds (uintptr_t address, struct ncx_extent *bounds)
{
  if (find_any_named (address, bounds))
    return true;
  struct ncx_extent byte = { address, address + 1 };
  *bounds = main_stack ();
  if (ncx_extent_overlaps (*bounds, byte))
    return true;
  *bounds = byte;
  return dl_iterate_phdr (widen_to_segment, bounds);
}

/* An object outside the blocks is far smaller than FURTHEST.  That still tells
   static data from the stack and from mappings.  */

struct ncx_extent
ncx_storage_reach_of (uintptr_t pointer)
{
  struct ncx_extent block;
  if (find_any_named (pointer, &block))
    return block;
  return (struct ncx_extent){ ncx_max (pointer, FURTHEST) - FURTHEST,
                              ncx_min (pointer, UINTPTR_MAX - FURTHEST)
                                  + FURTHEST };
}

bool
ncx_reach_is_borne_out (struct ncx_extent reach, uintptr_t witness)
{
  uintptr_t margin = reach.high - reach.low < FURTHEST ? 0 : FURTHEST / 2;
  return (!reach.low || reach.low + margin <= witness)
         && witness < reach.high - margin;
}
