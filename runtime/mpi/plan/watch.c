/* Voiding cached plans when what they rest on changes.  It keeps the addresses
   of the storage and of the index tables that plans have used.  Freeing the
   first, or writing the second, raises the epoch, which voids all plans at
   once.  The last few changes are remembered, so that a plan which took long
   to make can outlive those that are none of its business.  */

#include "mpi/plan/watch.h"

#include "mpi/array.h"
#include "mpi/checked.h"
#include "storage/storage.h"

enum
{
  REMEMBERED = 64
};

int64_t ncx_watch_epoch = 1;

static struct ncx_segment
    changes[REMEMBERED]; /* By the epoch that it ended.  */
static struct ncx_set storage, tables;
static bool has_table_outside_blocks;

void
ncx_watch_change (struct ncx_segment addresses)
{
  changes[ncx_watch_epoch++ % REMEMBERED] = addresses;
}

bool
ncx_watch_has_spared (const struct ncx_set *addresses, int64_t epoch)
{
  if (epoch == 0 || ncx_watch_epoch - epoch > REMEMBERED)
    return false;
  for (; epoch < ncx_watch_epoch; epoch++)
    if (ncx_set_meets (addresses, changes[epoch % REMEMBERED]))
      return false;
  return true;
}

void
ncx_watch_void_plans (void)
{
  ncx_watch_change ((struct ncx_segment){ 0, NCX_FAR });
  storage.count = tables.count = 0;
  has_table_outside_blocks = false;
}

void
ncx_watch_storage (struct ncx_segment addresses)
{
  ncx_set_add (&storage, addresses);
}

void
ncx_watch_table (struct ncx_segment addresses)
{
  const struct ncx_array *array = ncx_array_find (addresses);
  struct ncx_extent block;

  ncx_set_add (&storage, addresses);
  ncx_set_add (&tables, addresses);
  if (!ncx_storage_find (addresses.low, &block)
      && !(array && array->is_field
           && ncx_segment_covers (ncx_array_addresses (array), addresses)))
    has_table_outside_blocks = true;
}

/* Void the plans that rest on ADDRESSES, and stop watching all the tables that
   they meet.  */

static void
forget (struct ncx_segment addresses)
{
  for (int64_t i = 0; i < tables.count; i++)
    if (!ncx_segment_is_empty (ncx_segment_meet (tables.runs[i], addresses)))
      addresses = (struct ncx_segment){
        ncx_least (addresses.low, tables.runs[i].low),
        ncx_most (addresses.high, tables.runs[i].high)
      };
  ncx_set_remove (&tables, addresses);
  ncx_set_remove (&storage, addresses);
  has_table_outside_blocks &= tables.count > 0;
  ncx_watch_change (addresses);
}

void
ncx_watch_free (struct ncx_segment addresses)
{
  ncx_set_remove (&ncx_checked, addresses);
  if (ncx_set_meets (&storage, addresses))
    forget (addresses);
}

void
ncx_watch_write (struct ncx_segment addresses)
{
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    array->is_written = true;
  ncx_checked_write (addresses);
  if (ncx_set_meets (&tables, addresses))
    forget (addresses);
}

/* Tables may lie between the runs.  */

void
ncx_watch_spread_write (uintptr_t base, const struct ncx_set *offsets)
{
  struct ncx_segment hull = ncx_set_hull (offsets);
  int64_t start = (int64_t)base;

  if (!ncx_set_meets (&tables, (struct ncx_segment){ start + hull.low,
                                                     start + hull.high }))
    return;
  for (int64_t i = tables.count; i-- > 0;)
    if (ncx_set_meets (offsets,
                       (struct ncx_segment){ tables.runs[i].low - start,
                                             tables.runs[i].high - start }))
      forget (tables.runs[i]);
}

void
ncx_watch_write_unknown (void)
{
  ncx_checked_write_unknown ();
  if (has_table_outside_blocks)
    ncx_watch_void_plans ();
}

struct ncx_segment
ncx_watch_table_gap (struct ncx_segment addresses)
{
  return ncx_set_gap (&tables, addresses);
}

struct ncx_segment
ncx_watch_gap (struct ncx_segment addresses)
{
  return ncx_segment_meet (ncx_watch_table_gap (addresses),
                           ncx_set_gap (&ncx_checked, addresses));
}

int64_t
ncx_watch_table_bytes (void)
{
  return ncx_set_size (&tables);
}
