/* The set of checked addresses.

   A write takes a margin out of the set with it, which is its window.  The
   margin grows with what has been taken since the last check: one element
   then costs a few hundred bytes of hashing, and a sweep through a gigabyte
   about a hundred misses.  */

#include "mpi/checked.h"

#include "storage/storage.h"

enum
{
  LEAST_MARGIN = 128,
  MARGIN_FRACTION = 8
};

struct ncx_set ncx_checked;

static int64_t written;
static bool has_more_than_blocks;

void
ncx_checked_add (struct ncx_segment addresses)
{
  struct ncx_extent block;

  ncx_set_add (&ncx_checked, addresses);
  written = 0;
  if (!has_more_than_blocks)
    has_more_than_blocks = !ncx_storage_find (addresses.low, &block);
}

/* The margin ends with the run.  What lies beyond may be another object, and
   on another rank a different one.  */

static struct ncx_segment
run_at (int64_t address)
{
  int64_t low = 0, high = ncx_checked.count;

  while (high - low > 1)
    if (ncx_checked.runs[(low + high) / 2].low <= address)
      low = (low + high) / 2;
    else
      high = (low + high) / 2;
  return ncx_checked.runs[low];
}

void
ncx_checked_write (struct ncx_segment addresses)
{
  if (!ncx_set_meets (&ncx_checked, addresses))
    return;

  struct ncx_segment run = run_at (addresses.low);
  if (ncx_segment_covers (run, addresses))
    {
      int64_t margin = LEAST_MARGIN + written / MARGIN_FRACTION;
      addresses = ncx_segment_meet (
          run, (struct ncx_segment){ addresses.low - margin,
                                     addresses.high + margin });
      written += ncx_least (margin, addresses.high - addresses.low);
    }
  ncx_set_remove (&ncx_checked, addresses);
}

void
ncx_checked_write_unknown (void)
{
  struct ncx_extent block;
  int64_t kept = 0;

  if (!has_more_than_blocks)
    return;
  for (int64_t i = 0; i < ncx_checked.count; i++)
    if (ncx_storage_find (ncx_checked.runs[i].low, &block))
      ncx_checked.runs[kept++] = ncx_checked.runs[i];
  ncx_checked.count = kept;
  has_more_than_blocks = false;
}
