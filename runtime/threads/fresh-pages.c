/* Faults on small pages take longer than filling them, and tiles that cross
   rows miss the TLB.  Where Linux gives huge pages only on request, it is
   asked for the bytes that a nest is sure to write.  So they add nothing to
   the memory that the program uses.

   A page from calloc, or of a static array, that is read before it is written
   is first mapped to the system's page of zeros.  The write then replaces
   that, for which Linux interrupts every other core that runs the program.  So

       a = calloc (n, sizeof *a);
       for (i = 0; i < n; i++)
         a[i] += i;

   would take far longer on two threads than on one.  Before a nest reads a
   range that has never been touched, the threads therefore ask for its pages
   as if to write them.  Linux before 5.14 refuses.  */

#include "threads/fresh-pages.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "footprint/footprint.h"
#include "footprint/forms.h"
#include "map/mapping.h"
#include "ncx-abi-queue.h"
#include "threads/pool.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum
{
  HUGE_PAGE = 2 << 20,
  /* For each thread, so that most of its share is first touched by itself.  */
  LEAST_PAGES = 4,
  LEAST_WORK = 1 << 20,
  PIECE_BYTES = 1 << 20 /* That a thread asks for at a time.  */
};

/* Does FOOTPRINT have nearly all the bytes of its hull?  */

static bool
is_dense (const struct ncx_footprint *footprint)
{
  if (!footprint->exact || footprint->count != 1)
    return false;
  ncx_wide bytes = footprint->spans->size;
  for (int d = 0; d < footprint->spans->rank; d++)
    bytes *= footprint->spans->repeat[d].count;
  return bytes + bytes / 8 >= footprint->hull.high - footprint->hull.low;
}

static void
advise (struct ncx_binding *binding, int access, uintptr_t least)
{
  struct ncx_footprint footprint;
  ncx_footprint_find (binding, access, &binding->box, &footprint);
  uintptr_t low = (footprint.hull.low + HUGE_PAGE - 1) & -(uintptr_t)HUGE_PAGE;
  uintptr_t high = footprint.hull.high & -(uintptr_t)HUGE_PAGE;
  if (is_dense (&footprint) && high >= low + least)
    madvise ((void *)low, high - low, MADV_HUGEPAGE);
}

static void *
page_of (uintptr_t address)
{
  return (void *)(address - address % getpagesize ());
}

/* Programs often set the ends of an array, so its middle is asked about.  */

static bool
is_fresh (struct ncx_extent bytes)
{
  unsigned char state;
  return mincore (page_of (bytes.low + (bytes.high - bytes.low) / 2), 1,
                  &state)
             == 0
         && !(state & 1);
}

static void
populate_piece (void *data, int64_t piece)
{
  const struct ncx_extent *bytes = data;
  uintptr_t low = bytes->low + piece * PIECE_BYTES;
  char *start = page_of (low),
       *end = (char *)ncx_least (low + PIECE_BYTES, bytes->high);
  madvise (start, end - start, MADV_POPULATE_WRITE);
}

/* Were the pages that ACCESS reads fresh?  Memory outside known objects may be
   a file's, which must not be marked as changed.  */

static bool
populate (struct ncx_binding *binding, int access)
{
  struct ncx_footprint footprint;
  ncx_footprint_find (binding, access, &binding->box, &footprint);
  struct ncx_extent bytes = footprint.hull;
  if (!footprint.clipped || !is_dense (&footprint)
      || bytes.high - bytes.low < PIECE_BYTES || !is_fresh (bytes))
    return false;
  ncx_pool_for ((int64_t)(bytes.high - bytes.low - 1) / PIECE_BYTES + 1,
                populate_piece, &bytes);
  return true;
}

static void
advise_writes (struct ncx_binding *binding, uintptr_t least)
{
  for (int k = 0; k < binding->nest->accesses.count; k++)
    {
      const struct ncx_access *access = ncx_binding_access (binding, k);
      if (access->flags & NCX_ACCESS_WRITE && access->group == NCX_NONE)
        advise (binding, k, least);
    }
}

static bool
populate_reads (struct ncx_binding *binding)
{
  bool has_any = false;
  for (int k = 0; k < binding->nest->accesses.count; k++)
    {
      const struct ncx_access *access = ncx_binding_access (binding, k);
      if (!(access->flags & NCX_ACCESS_WRITE) && access->group == NCX_NONE)
        has_any |= populate (binding, k);
    }
  return has_any;
}

/* Most pages of a movable nest's temporaries are never touched, and those that
   a waiting nest writes are not yet.  */

void
ncx_fresh_pages_prepare (struct ncx_site *site, const struct ncx_nest *nest,
                         const int64_t *args, int64_t work)
{
  if (work < LEAST_WORK || ncx_mappings)
    return;
  int64_t least = (int64_t)LEAST_PAGES * HUGE_PAGE * ncx_pool_size ();
  bool advises = work >= least / (int64_t)sizeof (double)
                 && !(nest->flags & NCX_NEST_MOVABLE);
  bool populates = ncx_pool_size () > 1 && !ncx_queues_in_use
                   && ncx_governor_allows (&site->populating, 1);
  struct ncx_binding binding;
  if (!(advises || populates) || !ncx_binding_init (&binding, nest, args))
    return;

  int error = errno;
  if (advises)
    advise_writes (&binding, least);
  if (populates)
    ncx_governor_count (&site->populating, 1, populate_reads (&binding));
  ncx_binding_release (&binding);
  errno = error;
}
