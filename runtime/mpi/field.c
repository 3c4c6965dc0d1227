/* The life of a field, from `#pragma ncx field' to the end of its storage.

   A field is an array whose distribution the user has given.  Every rank keeps
   its whole range of addresses, but gives back the pages whose home is another
   rank (pages.c), so a field may be larger than one node.  Freeing the storage
   ends the field.  */

#include <errno.h>

#include "mpi/world/message.h"
#include "mpi/pages.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/replicas/verify.h"
#include "mpi/share.h"
#include "mpi/plan/cache.h"
#include "mpi/plan/watch.h"
#include "mpi/window.h"
#include "mpi/world/world.h"

enum
{
  LEAST_TURNS
  = 4 /* For each rank, if rows are dealt out in place of columns.  */
};

/* Stop tracking the arrays that meet ADDRESSES.  What they have outside, and
   if KEEP inside, is first made current everywhere.  */

static void
end_arrays (struct ncx_segment addresses, bool keep)
{
  for (struct ncx_array *array; (array = ncx_array_find (addresses));)
    if (keep || !ncx_segment_covers (addresses, ncx_array_addresses (array)))
      ncx_share_retire (array);
    else
      ncx_array_remove (array);
}

/* A field's foreign pages are dropped, and filled again by messages, until its
   storage ends.  So that end must be seen, which it is not for the stack, a
   mapping or another allocator's block; and the storage must be writable.  */

static bool
can_follow (uintptr_t address)
{
  struct ncx_extent block;

  return (ncx_storage_find (address, &block) && address < block.high)
         || (ncx_address_is_static (address)
             && ncx_storage_is_accessible (address, 1, true));
}

/* A small block fits in one page.  */

static bool
is_worth_spreading (const struct ncx_field *field)
{
  return !field->holds_addresses
         && field->extent.high - field->extent.low >= NCX_SMALL_BLOCK
         && can_follow (field->extent.low);
}

static bool
is_declared_already (struct ncx_segment addresses, const struct ncx_grid *grid)
{
  const struct ncx_array *old = ncx_array_find (addresses);

  return old && old->is_field && (int64_t)old->base == addresses.low
         && old->size == addresses.high - addresses.low
         && ncx_grid_equal (&old->grid, grid);
}

/* Enter ADDRESSES in the table as a field that is distributed by GRID.  From
   now on only the homes count, whatever the other ranks held.  */

static void
start_field (struct ncx_segment addresses, const struct ncx_grid *grid)
{
  struct ncx_array *array = ncx_array_new (addresses, grid);

  array->is_field = true;
  ncx_verify_resume ();
  ncx_array_enter (array);
  ncx_pages_prepare (array);
  ncx_window_shut_all ();
  if (!ncx_region_is_spreading ())
    ncx_share_pin (array);
  else
    {
      struct ncx_segment all = { 0, array->size };
      struct ncx_set view = ncx_set_view (&all);
      ncx_verify_field (array, &view);
      ncx_set_add (&array->stale, all);
      ncx_pages_give_back (array, &array->stale);
    }
}

/* Runs of columns that are shorter than a page would leave every rank with all
   pages, and its kernels with a call for each run.  Rows that are dealt out in
   their place balance the same loops, and lie together.  */

static struct ncx_field
without_thin_columns (struct ncx_field field)
{
  struct ncx_dimension *rows = field.dimensions;
  struct ncx_dimension *columns = &field.dimensions[field.rank - 1];

  if (field.rank != 2 || columns->distribution != NCX_CYCLIC
      || columns->cycle >= NCX_RUN_WEIGHT / (int64_t)field.element_size
      || rows->extent / columns->cycle / ncx_world.size < LEAST_TURNS)
    return field;
  if (rows->distribution != NCX_CYCLIC)
    *rows = (struct ncx_dimension){ rows->extent, NCX_CYCLIC, columns->cycle };
  columns->distribution = NCX_WHOLE;
  return field;
}

static void
declare (const struct ncx_field *field)
{
  struct ncx_segment addresses
      = ncx_addresses (field->extent.low, field->extent.high);
  struct ncx_grid grid = { 0 };
  struct ncx_field dealt = without_thin_columns (*field);

  if (is_worth_spreading (field))
    ncx_grid_of_field (&grid, &dealt, ncx_world.size);
  if (is_declared_already (addresses, &grid))
    return;
  ncx_pending_flush_for (addresses, true);
  ncx_message_blame (field->file, field->line);
  end_arrays (addresses, true);
  if (grid.count > 0)
    start_field (addresses, &grid);
}

void
ncx_field_declare (void *base, size_t element_size, bool holds_addresses,
                   int rank, const struct ncx_dimension *dimensions,
                   const char *file, int line)
{
  struct ncx_field field;
  int error = errno;

  ncx_field_check (&field, base, element_size, holds_addresses, rank,
                   dimensions, file, line);
  if (ncx_world.size > 1 && ncx_world_in_step ())
    {
      ncx_world_step (field.extent.high - field.extent.low, file, line);
      ncx_region_lock ();
      declare (&field);
      ncx_region_unlock ();
    }
  errno = error;
}

/* The arrays that meet ADDRESSES lose them, once current if KEEP.  One of
   scattered rows outlives them, since ranks need not all hear of a small
   block's end.  */

static void
vacate (struct ncx_segment addresses, bool keep)
{
  struct ncx_array *array = ncx_array_find (addresses);

  if (!array || !array->is_scattered
      || ncx_segment_covers (addresses, ncx_array_addresses (array)))
    return end_arrays (addresses, keep);

  struct ncx_segment offsets = ncx_array_offsets (array, addresses);
  if (keep)
    ncx_share_run (array, offsets);
  else
    ncx_share_overwritten (array, offsets);
  addresses.low = ncx_array_addresses (array).high;
  vacate (addresses, keep);
}

/* A caller that is not in step finds everything whole, so sends nothing.  */

static __attribute__ ((noinline)) void
forget_block (void *base, size_t size, bool keep)
{
  struct ncx_segment addresses
      = ncx_addresses ((uintptr_t)base, (uintptr_t)base + size);
  bool alone = ncx_region_is_spreading ();
  int error = errno;

  if (ncx_world.size <= 1)
    return;
  if (alone)
    ncx_pending_flush_for (addresses, true);
  else
    ncx_region_lock ();
  ncx_watch_free (addresses);
  if (keep && ncx_array_find (addresses))
    ncx_message_blame (NULL, 0);
  vacate (addresses, keep);
  if (!alone)
    ncx_region_unlock ();
  errno = error;
}

/* The program is freeing SIZE bytes at BASE, or moving them if KEEP, so end
   the arrays there.  Programs free small blocks by the million.  Those are
   never spread, and without hooks no nest waits and nothing counts as
   checked.  */

static void
release_block (void *base, size_t size, bool keep)
{
  if (size >= NCX_SMALL_BLOCK || !ncx_storage_is_supplied (base)
      || !ncx_window_hooks_are_off () || ncx_plan_cache_has_small_blocks ())
    forget_block (base, size, keep);
}

__attribute__ ((constructor)) static void
follow_the_heap (void)
{
  ncx_storage_hooks.release = release_block;
}
