/* An allocator whose addresses depend only on the calls made.

   Each class of small sizes has a zone at a fixed address, filled from the
   bottom, and a list of freed blocks.  Larger blocks are mappings, placed by
   first fit.  Address space is mapped only as it is needed, so a limit on it
   is met no sooner than with malloc.  */

#include "mpi/heap.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "mpi/plan/watch.h"
#include "mpi/region.h"
#include "mpi/replicas/compare.h"
#include "mpi/world/world.h"

enum
{
  /* Sizes go up by GRAIN until 2^FINE_BITS, and then in 2^STEP_BITS steps to
     each doubling.  */
  GRAIN = 16,
  FINE_BITS = 10,
  STEP_BITS = 4,
  LARGE_BITS = 17,
  FINE_CLASSES = (1 << FINE_BITS) / GRAIN,
  CLASSES = FINE_CLASSES + ((LARGE_BITS - FINE_BITS) << STEP_BITS),
  ZONE_BITS = 34,
  /* Left between rows, so that those of 2^k bytes use different cache sets. */
  ROW_GAP = 64,
  LEAST_GROWTH = 16 << 10,
  /* So many freed blocks stay mapped, up to this size, since a temporary array
     of a time step would otherwise be faulted in again each time.  */
  SPARES = 8,
  SPARE_BYTES = 32 << 20,
  VAST_BYTES = 1 << 30
};

/* Linux maps nothing here unasked, whatever the limit on the stack.  */
static const int64_t start = INT64_C (1) << 40,
                     large_start = INT64_C (1) << 42, end = INT64_C (1) << 44;

struct zone
{
  size_t stride, used, mapped;
  int64_t live;
  void *freed; /* Each starts with the address of the next.  */
};

static struct zone zones[CLASSES];
static struct ncx_set taken;              /* By large blocks.  */
static struct ncx_segment spares[SPARES]; /* Oldest first; some are empty.  */
static uint64_t digest;
static bool has_differed;

static size_t
round_up (size_t size, size_t unit)
{
  return (size + unit - 1) & -unit;
}

static int
top_bit (size_t size)
{
  return 63 - __builtin_clzll (size);
}

/* The step between the sizes around SIZE, which exceeds 2^FINE_BITS.  */

static size_t
step_at (size_t size)
{
  return (size_t)1 << (top_bit (size - 1) - STEP_BITS);
}

static bool
map_at (uintptr_t address, size_t size, int flags)
{
  int error = errno;
  void *base = mmap ((void *)address, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

  if (base != MAP_FAILED && base != (void *)address)
    munmap (base, size);
  errno = error;
  return base == (void *)address;
}

static uintptr_t
zone_start (const struct zone *zone)
{
  return start + ((uintptr_t)(zone - zones) << ZONE_BITS);
}

static struct zone *
zone_for (size_t size)
{
  size_t stride = round_up (size, GRAIN), class = stride / GRAIN - 1;

  if (size > 1 << FINE_BITS)
    {
      stride = round_up (size, step_at (size)) + ROW_GAP;
      class = FINE_CLASSES
              + ((size_t)(top_bit (size - 1) - FINE_BITS - 1) << STEP_BITS)
              + (size - 1) / step_at (size);
    }
  zones[class].stride = stride;
  return &zones[class];
}

/* The zone of the block at BASE, or NULL if that is large.  */

static struct zone *
zone_of (const void *base)
{
  uintptr_t class = ((uintptr_t)base - start) >> ZONE_BITS;

  return class < CLASSES ? &zones[class] : NULL;
}

static bool
grow (struct zone *zone)
{
  size_t more = round_up (zone->mapped / 8 + zone->stride + LEAST_GROWTH,
                          getpagesize ());

  if ((zone->mapped + more) >> ZONE_BITS
      || !map_at (zone_start (zone) + zone->mapped, more, 0))
    return false;
  zone->mapped += more;
  return true;
}

static void *
take_small (struct zone *zone, bool zeroed)
{
  void *base = zone->freed;

  if (base)
    {
      zone->freed = *(void **)base;
      if (zeroed)
        memset (base, 0, zone->stride);
    }
  else if (zone->used + zone->stride <= zone->mapped || grow (zone))
    {
      base = (void *)(zone_start (zone) + zone->used);
      zone->used += zone->stride;
    }
  zone->live += base != NULL;
  return base;
}

/* No other class can use a zone's memory, so a large one that falls empty is
   given back.  */

static void
give_small (struct zone *zone, void *base)
{
  *(void **)base = zone->freed;
  zone->freed = base;
  if (--zone->live == 0 && zone->mapped > SPARE_BYTES)
    {
      munmap ((void *)zone_start (zone), zone->mapped);
      *zone = (struct zone){ 0 };
    }
}

/* What a large block of SIZE maps.  It may grow a little in place, and never
   adjoins the next.  */

static size_t
large_span (size_t size)
{
  size_t page = getpagesize ();

  return round_up (size, ncx_most (page, size > page ? step_at (size) : 0))
         + page;
}

static void
unmap (struct ncx_segment block)
{
  if (ncx_segment_is_empty (block))
    return;
  munmap ((void *)block.low, block.high - block.low);
  ncx_set_remove (&taken, block);
}

static void *
take_spare (int64_t span)
{
  for (int i = SPARES; i-- > 0;)
    if (spares[i].high - spares[i].low == span)
      {
        void *base = (void *)spares[i].low;
        memmove (spares + 1, spares, i * sizeof *spares);
        spares[0] = (struct ncx_segment){ 0, 0 };
        return base;
      }
  return NULL;
}

static void
keep_spare (struct ncx_segment block)
{
  unmap (spares[0]);
  memmove (spares, spares + 1, sizeof spares - sizeof *spares);
  spares[SPARES - 1] = block;
}

static struct ncx_segment
first_fit (int64_t span)
{
  int64_t low = large_start;

  for (int64_t i = 0; i < taken.count && taken.runs[i].low < low + span; i++)
    low = taken.runs[i].high;
  return (struct ncx_segment){ low, low + span };
}

static bool
exceeds_node (size_t size)
{
  struct sysinfo node;

  return size >= VAST_BYTES && sysinfo (&node) == 0
         && size / node.mem_unit > node.totalram + node.totalswap;
}

/* Linux refuses a block larger than the node's memory, unless told that not
   all of it will be used.  One that the whole job could not hold is left for
   it to refuse.  */

static int
flags_for (size_t size)
{
  return size >= VAST_BYTES && !exceeds_node (size / ncx_world.size)
             ? MAP_NORESERVE
             : 0;
}

static void *
take_large (size_t size, bool zeroed)
{
  if (size > (size_t)end)
    return NULL;

  int64_t span = (int64_t)large_span (size);
  void *base = take_spare (span);
  if (base)
    return zeroed ? memset (base, 0, size) : base;
  for (int i = 0; i < SPARES && span > SPARE_BYTES; i++)
    keep_spare ((struct ncx_segment){ 0, 0 });

  struct ncx_segment block = first_fit (span);
  if (block.high > end || !map_at (block.low, span, flags_for (size)))
    return NULL;
  ncx_set_add (&taken, block);
  return (void *)block.low;
}

/* Behind another allocator, a library would hand that our blocks to free.
   So it gets all that fit a node; the others no library can be given.  */

static void *
supply (size_t alignment, size_t size, bool zeroed)
{
  void *base = NULL;

  if (!ncx_region_is_spreading ()
      || (!ncx_storage_is_in_front () && !exceeds_node (size)))
    return NULL;
  /* Blocks are not empty, and recorded ones do not adjoin.  */
  size_t least = size + (size == 0 || size == NCX_SMALL_BLOCK);
  if (size <= 1 << LARGE_BITS && alignment <= ROW_GAP)
    base = take_small (zone_for (round_up (least, alignment)), zeroed);
  else if (size >= NCX_SMALL_BLOCK)
    base = take_large (size, zeroed);
  digest = digest * 65599 + (uintptr_t)base;
  return base;
}

static size_t
capacity (const void *base, size_t size)
{
  const struct zone *zone = zone_of (base);

  if (!zone)
    return size < NCX_SMALL_BLOCK ? 0 : large_span (size) - getpagesize ();
  return zone->stride - (zone->stride > 1 << FINE_BITS ? ROW_GAP : 0);
}

/* What ranks free separately is never used again.  A large block's pages are
   still given back, and its addresses too once rank 0 is alone.  */

static void
reclaim (void *base, size_t size)
{
  struct zone *zone = zone_of (base);
  bool together = ncx_region_is_spreading ();

  if (zone)
    {
      if (together)
        give_small (zone, base);
      return;
    }

  int error = errno;
  int64_t span = (int64_t)large_span (size);
  struct ncx_segment block = { (int64_t)base, (int64_t)base + span };
  if (ncx_world.size == 1)
    munmap (base, span);
  else if (!together)
    madvise (base, span, MADV_DONTNEED);
  else if (span <= SPARE_BYTES)
    keep_spare (block);
  else
    unmap (block);
  errno = error;
}

/* Find the room of the small block at ADDRESS, free or not.  */

static bool
find_room (uintptr_t address, struct ncx_extent *room)
{
  const struct zone *zone = zone_of ((const void *)address);

  if (!zone || address - zone_start (zone) >= zone->used)
    return false;
  address -= (address - zone_start (zone)) % zone->stride;
  *room = (struct ncx_extent){ address, address + zone->stride };
  return true;
}

static bool
find_small (uintptr_t address, struct ncx_extent *room)
{
  return !has_differed && find_room (address, room)
         && room->high - room->low <= NCX_SMALL_BLOCK;
}

/* Some processors have a smaller address space.  */

__attribute__ ((constructor)) static void
offer_heap (void)
{
  if ((int64_t)__builtin_frame_address (0) < 4 * end || ncx_world.size == 1)
    return;
  ncx_storage_hooks.capacity = capacity;
  ncx_storage_hooks.find_small = find_small;
  ncx_storage_hooks.reclaim = reclaim;
  ncx_storage_hooks.supply = supply;
  ncx_storage_hooks.supplied = (struct ncx_extent){ start, end };
}

bool
ncx_heap_compare (void)
{
  if (!has_differed && ncx_compare_values (&digest, 1))
    {
      has_differed = true;
      ncx_watch_void_plans ();
    }
  return !has_differed;
}

bool
ncx_heap_is_alike (void)
{
  return !has_differed;
}

bool
ncx_heap_find_block (uintptr_t address, struct ncx_extent *block)
{
  return ncx_storage_find_holder (address, block)
         || find_room (address, block);
}

bool
ncx_heap_are_akin (uintptr_t a, uintptr_t b)
{
  return ncx_storage_is_supplied ((const void *)a)
         && ncx_storage_is_supplied ((const void *)b)
         && zone_of ((const void *)a) == zone_of ((const void *)b);
}

void
ncx_heap_list (struct ncx_set *set)
{
  for (const struct zone *zone = zones; zone != zones + CLASSES; zone++)
    if (zone->mapped > 0)
      ncx_set_append (set, (struct ncx_segment){
                               (int64_t)zone_start (zone),
                               (int64_t)(zone_start (zone) + zone->mapped) });
  for (int64_t i = 0; i < taken.count; i++)
    ncx_set_append (set, taken.runs[i]);
}
