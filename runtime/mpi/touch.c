/* The hooks by which sequential code keeps seeing current data on the mpi
   target: the ncx_touch calls of ncx-abi.h, and coherence.h.

   Generated code calls ncx_touch for an access that falls outside its window.
   Every rank makes the same call, so it can be collective.  It runs the
   pending nests that conflict (pending.c), broadcasts any stale bytes from
   their homes (share.c), with some read-ahead, and opens the window over the
   current bytes around them (window.c).

     sum += a[0];     misses: a[0] is broadcast, and the window opens
     sum += a[0];     the same access again: one comparison

   Before a call of code that has no hooks, whole objects are made current.  */

#include "mpi/coherence.h"

#include <errno.h>

#include "mpi/rescue.h"
#include "mpi/world/message.h"
#include "mpi/libc/mappings.h"
#include "mpi/pending.h"
#include "mpi/readahead.h"
#include "mpi/region.h"
#include "mpi/share.h"
#include "mpi/plan/watch.h"
#include "mpi/window.h"
#include "mpi/world/world.h"
#include "ncx-abi-signals.h"
#include "core/unhooked.h"
#include "storage/twins.h"

/* In the unit of ncx_hook_credit.  */
enum
{
  CALL_COST = 4,
  SEARCH_COST = 64
};

void (*ncx_coherence_observer) (struct ncx_window *window, const void *address,
                                size_t size);

static struct ncx_segment
addresses_of (const void *address, size_t size)
{
  uintptr_t low = (uintptr_t)address;

  return ncx_addresses (low, low + size < low ? UINTPTR_MAX : low + size);
}

static void
make_whole (struct ncx_array *array)
{
  if (array->is_field)
    ncx_share_pin (array);
  else
    ncx_share_whole (array);
}

/* Make the stale OFFSETS of ARRAY current, with as much else as is likely to
   be read next.  */

static void
fetch (struct ncx_array *array, struct ncx_segment offsets)
{
  static struct ncx_set wanted;

  ncx_message_blame (NULL, 0);
  if (array->is_field) /* A sweep is no reason to keep all of it.  */
    ncx_window_cost_excused = ncx_window_cost ();
  if (ncx_readahead_is_losing (array)
      && (!array->is_field || ncx_share_all_have_room ()))
    make_whole (array);
  else
    {
      ncx_readahead_choose (array, offsets, &wanted);
      ncx_share_set (array, &wanted);
    }
}

/* Make OFFSETS of ARRAY current, and return the addresses around them that
   will stay so until windows are shut.  Of a field, that is what is lent.  */

static struct ncx_segment
touch_within (struct ncx_array *array, struct ncx_segment offsets)
{
  struct ncx_segment near
      = { offsets.low - NCX_MAX_READAHEAD, offsets.high + NCX_MAX_READAHEAD };
  struct ncx_segment open = { 0, array->size };

  if (array->is_field && !array->pinned
      && offsets.high - offsets.low <= NCX_STRIP_BYTES)
    ncx_share_age ();
  ncx_readahead_note (array, offsets);
  if (ncx_set_meets (&array->stale, offsets))
    fetch (array, offsets);
  open = ncx_segment_meet (open, ncx_set_gap (&array->stale, offsets));
  if (array->is_field && !array->pinned)
    {
      open = ncx_segment_meet (open, near);
      ncx_share_run (array, open);
    }
  return (struct ncx_segment){ (int64_t)array->base + open.low,
                               (int64_t)array->base + open.high };
}

/* An access may straddle the edge of an array; it then gets no window.  */

static struct ncx_segment
touch_arrays (struct ncx_array *array, struct ncx_segment addresses)
{
  if (ncx_segment_covers (ncx_array_addresses (array), addresses))
    return touch_within (array, ncx_array_offsets (array, addresses));

  ncx_message_blame (NULL, 0);
  for (; array; array = ncx_array_find_next (array, addresses))
    ncx_share_run (array, ncx_array_offsets (array, addresses));
  return (struct ncx_segment){ 0, 0 };
}

/* Make ADDRESSES current, with no conflicting nest pending, and return the
   addresses that a window around them may cover.  */

static struct ncx_segment
touch_settled (struct ncx_segment addresses, bool write)
{
  struct ncx_array *array = ncx_array_find (addresses);

  if (array)
    {
      int error = errno;
      struct ncx_segment open = { 0, 0 };
      NCX_RESCUABLE (open = touch_arrays (array, addresses));
      errno = error;
      if (!write)
        return open;
      /* Tables may lie between scattered rows.  */
      ncx_watch_write (addresses);
      open = ncx_segment_meet (open, ncx_watch_table_gap (addresses));
      ncx_watch_write (open);
      return open;
    }
  if (!write)
    return ncx_array_gap (addresses);
  ncx_watch_write (addresses);
  return ncx_segment_meet (ncx_array_gap (addresses),
                           ncx_watch_gap (addresses));
}

static struct ncx_segment
touch (struct ncx_segment addresses, bool write)
{
  ncx_pending_flush_for (addresses, write);
  return ncx_segment_meet (touch_settled (addresses, write),
                           ncx_pending_gap (addresses, write));
}

/* Serve an access that lies outside its WINDOW, and open that.  */

static __attribute__ ((noinline)) void
miss (struct ncx_window *window, const void *address, size_t size, bool write)
{
  ncx_hook_credit -= SEARCH_COST;
  if (ncx_coherence_observer)
    ncx_coherence_observer (window, address, size);
  else if (ncx_window_hooks_are_off () || ncx_world.size == 1
           || ncx_world_has_user_threads ())
    ncx_window_open_wide (window);
  else if (ncx_world_in_step ())
    ncx_window_open (window, touch (addresses_of (address, size), write),
                     size);
}

void
ncx_touch (struct ncx_window *window, const void *address, size_t size,
           bool write)
{
  ncx_hook_credit -= CALL_COST;
  if (size > 0
      && (!window || (uintptr_t)address - window->start >= window->length))
    miss (window, address, size, write);
}

static void
keep_whole (struct ncx_array *array)
{
  ncx_pending_flush_for (ncx_array_addresses (array), true);
  make_whole (array);
  ncx_watch_write (ncx_array_addresses (array));
}

static void
keep_all_whole (void)
{
  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    keep_whole (array);
}

/* Outside the heap an object's bounds are unknown.  A field is taken for all
   of its object; any other static array may be a part of this one.  */

static void
touch_unknown_object (uintptr_t address)
{
  struct ncx_array *array
      = ncx_array_find (ncx_addresses (address, address + 1));

  ncx_watch_write_unknown ();
  ncx_pending_flush_unless_fields ();
  if (!array)
    array = ncx_array_find (ncx_addresses (address - 1, address));
  if (array)
    keep_whole (array);
  if (ncx_arrays && ncx_address_is_static (address))
    for (array = ncx_arrays; array; array = array->next)
      if (!array->is_field && !array->in_block)
        keep_whole (array);
}

static void
touch_block (struct ncx_extent block)
{
  struct ncx_segment addresses = ncx_addresses (block.low, block.high);

  ncx_pending_flush_for (addresses, true);
  ncx_watch_write (addresses);
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    keep_whole (array);
}

void
ncx_touch_object (const void *address, const char *file, int line)
{
  struct ncx_extent block;
  int error = errno;

  ncx_hook_credit -= SEARCH_COST;
  if (ncx_coherence_observer && address)
    ncx_coherence_observer (NULL, address, 1);
  if (!ncx_region_is_spreading () || !address
      || ncx_address_is_on_stack ((uintptr_t)address))
    return;
  ncx_message_blame (file, line);
  if (ncx_storage_find ((uintptr_t)address, &block))
    NCX_RESCUABLE (touch_block (block));
  else if (!ncx_address_is_constant ((uintptr_t)address))
    NCX_RESCUABLE (touch_unknown_object ((uintptr_t)address));
  errno = error;
}

void
ncx_touch_all (const char *file, int line)
{
  int error = errno;

  if (ncx_coherence_observer)
    ncx_coherence_observer (NULL, NULL, SIZE_MAX);
  if (!ncx_region_is_spreading ())
    return;
  ncx_pending_flush ();
  ncx_message_blame (file, line);
  NCX_RESCUABLE (keep_all_whole ());
  ncx_watch_write ((struct ncx_segment){ 0, NCX_FAR });
  ncx_window_grant (-1);
  errno = error;
}

bool
ncx_coherence_is_spread (const void *address, size_t size)
{
  struct ncx_segment addresses = addresses_of (address, size);

  if (!ncx_region_is_spreading ())
    return false;
  ncx_pending_flush_for (addresses, false);
  for (const struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    if ((array->is_field && !array->pinned)
        || ncx_set_meets (&array->stale, ncx_array_offsets (array, addresses)))
      return true;
  return false;
}

static void
share_with (int rank, struct ncx_segment addresses)
{
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    ncx_share_with (rank, array, ncx_array_offsets (array, addresses));
}

void
ncx_coherence_fetch_to (int rank, const void *address, size_t size)
{
  struct ncx_segment addresses = addresses_of (address, size);
  int error = errno;

  if (!ncx_region_is_spreading ())
    return;
  ncx_pending_flush_for (addresses, false);
  ncx_message_blame (NULL, 0);
  NCX_RESCUABLE (share_with (rank, addresses));
  errno = error;
}

void
ncx_coherence_overwrite (void *address, size_t size)
{
  struct ncx_segment addresses = addresses_of (address, size);
  int error = errno;

  if (!ncx_region_is_spreading ())
    return;
  ncx_pending_flush_for (addresses, true);
  ncx_watch_write (addresses);
  if (ncx_array_find (addresses))
    NCX_RESCUABLE (ncx_share_age ());
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    ncx_share_overwritten (array, ncx_array_offsets (array, addresses));
  errno = error;
}

/* Hooks then send nothing and change nothing that ranks agree on, so one rank
   may skip those that another makes.  It may not skip polls for signals.  */

bool
ncx_memory_is_at_hand (void)
{
  if (ncx_world.size > 1 ? ncx_signals_are_handled || ncx_copies_may_change ()
                         : ncx_twins_exist ())
    return false;
  if (ncx_coherence_observer || !ncx_region_is_spreading ())
    return !ncx_coherence_observer;
  if (!ncx_pending_is_idle ())
    return false;
  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    if ((array->is_field && !array->pinned)
        || ncx_set_meets (&array->stale,
                          (struct ncx_segment){ 0, array->size }))
      return false;
  return true;
}

void
ncx_memory_note_write (struct ncx_extent bytes)
{
  if (ncx_region_is_spreading ())
    ncx_watch_write (ncx_addresses (bytes.low, bytes.high));
}
