/* Faults on small pages take longer than filling them, and tiles that cross
   rows miss the TLB.  Where Linux gives huge pages only on request, it is
   asked for the bytes that a nest is sure to write.  So they add nothing to
   the memory that the program uses.  */

#include "threads/huge-pages.h"

#include <errno.h>
#include <sys/mman.h>

#include "footprint/footprint.h"
#include "map/mapping.h"
#include "threads/pool.h"

enum
{
  HUGE_PAGE = 2 << 20,
  /* For each thread, so that most of its share is first touched by itself.  */
  LEAST_PAGES = 4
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

/* Most pages of a movable nest's temporaries are never touched.  */

void
ncx_huge_pages_advise (const struct ncx_nest *nest, const int64_t *args,
                       int64_t work)
{
  int64_t least = (int64_t)LEAST_PAGES * HUGE_PAGE * ncx_pool_size ();
  const struct ncx_access *accesses
      = NCX_TABLE (nest, struct ncx_access, accesses);
  struct ncx_binding binding;
  if (work < least / (int64_t)sizeof (double) || ncx_mappings
      || nest->flags & NCX_NEST_MOVABLE
      || !ncx_binding_init (&binding, nest, args))
    return;

  int error = errno;
  for (int k = 0; k < nest->accesses.count; k++)
    if (accesses[k].flags & NCX_ACCESS_WRITE && accesses[k].group == NCX_NONE)
      advise (&binding, k, least);
  ncx_binding_release (&binding);
  errno = error;
}
