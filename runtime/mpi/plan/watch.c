/* Voiding cached plans when what they rest on changes.  It keeps the addresses
   of the storage and of the index tables that plans have used.  Freeing the
   first, or writing the second, raises the epoch, which voids all plans at
   once.  */

#include "mpi/plan/watch.h"

#include "mpi/array.h"
#include "mpi/checked.h"
#include "storage/storage.h"

int64_t ncx_watch_epoch = 1;

static struct ncx_set storage, tables;
static bool has_table_outside_blocks;

void
ncx_watch_void_plans (void)
{
  ncx_watch_epoch++;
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
  struct ncx_extent block;

  ncx_set_add (&storage, addresses);
  ncx_set_add (&tables, addresses);
  if (!ncx_storage_find (addresses.low, &block))
    has_table_outside_blocks = true;
}

void
ncx_watch_free (struct ncx_segment addresses)
{
  ncx_set_remove (&ncx_checked, addresses);
  if (ncx_set_meets (&storage, addresses))
    ncx_watch_void_plans ();
}

void
ncx_watch_write (struct ncx_segment addresses)
{
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    array->is_written = true;
  ncx_checked_write (addresses);
  if (ncx_set_meets (&tables, addresses))
    ncx_watch_void_plans ();
}

void
ncx_watch_write_unknown (void)
{
  ncx_checked_write_unknown ();
  if (has_table_outside_blocks)
    ncx_watch_void_plans ();
}

struct ncx_segment
ncx_watch_gap (struct ncx_segment addresses)
{
  return ncx_segment_meet (ncx_set_gap (&tables, addresses),
                           ncx_set_gap (&ncx_checked, addresses));
}

int64_t
ncx_watch_table_bytes (void)
{
  return ncx_set_size (&tables);
}
