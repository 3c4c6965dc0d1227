/* Making stale bytes current on every rank, for sequential code or for a nest
   that all ranks repeat.

   The wanted offsets are intersected with the array's stale set and sorted by
   home, and each home broadcasts its own.  For a field that is only a loan
   (share.h), so that reading through one does not leave all of it in every
   rank's memory.  */

#include "mpi/share.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/fatal.h"
#include "map/mapping.h"
#include "mpi/world/collective.h"
#include "mpi/gains.h"
#include "mpi/pages.h"
#include "mpi/panels/delayed.h"
#include "mpi/pending.h"
#include "mpi/replicas/verify.h"
#include "mpi/window.h"
#include "mpi/world/world.h"
#include "ncx-abi-launch.h"

enum
{
  BATCH_RUNS = 1 << 16,
  /* MPI moves one run several times as fast as many.  So in a delivery of so
     many bytes, a gap is sent too if it is this fraction of the next run.  */
  BRIDGED_BYTES = 128 << 10,
  GAP_FRACTION = 4,
  WIDEST_GAP = 2048,
  /* Fields that are gathered only for speed may take this part of a rank's
     share of its node's memory.  */
  ROOM_FRACTION = 16
};

/* A batch of runs, sorted by home.  */
static struct ncx_message *messages;
static int *homes, home_count;
/* What it sends only to join runs.  Each rank puts back what it had there.  */
static struct ncx_message gaps;

static struct ncx_set missing;
static struct ncx_set promised; /* Addresses, all of them stale.  */
/* The addresses of arrays that ncx_share_await has been given since the last
   ncx_share_age.  Nests that run between a loop's announcements make no such
   call, and the loop's first miss in a field does.  */
static struct ncx_set awaited;
static int64_t young_weight, generation_calls;
static bool any_pinned;

static void
add_to_batch (int home, uintptr_t address, int64_t size)
{
  if (!messages)
    {
      messages = ncx_allocate (ncx_world.size, sizeof *messages);
      homes = ncx_allocate (ncx_world.size, sizeof *homes);
    }
  if (messages[home].count == 0)
    homes[home_count++] = home;
  ncx_message_add (&messages[home], address, size);
}

/* Likewise for a run that comes GAP bytes after HOME's last, with no other
   between.  */

static void
bridge (int home, int64_t gap, int64_t size)
{
  struct iovec *last = &messages[home].iovecs[messages[home].count - 1];

  ncx_message_add (&gaps, (uintptr_t)last->iov_base + last->iov_len, gap);
  last->iov_len += gap + size;
  messages[home].bytes += gap + size;
}

static void
send_batch_to_all (void)
{
  if (home_count > 1 && 2 * home_count > ncx_world.size)
    ncx_collective_gather (messages);
  else
    for (int i = 0; i < home_count; i++)
      ncx_collective_broadcast (&messages[homes[i]], homes[i]);
}

static void
send_batch_to (int rank)
{
  if (ncx_world.rank != rank)
    ncx_message_send (&messages[ncx_world.rank], rank);
  else
    for (int i = 0; i < home_count; i++)
      if (homes[i] != rank)
        ncx_message_receive (&messages[homes[i]], homes[i]);
  ncx_message_wait ();
}

static void
clear_batch (void)
{
  while (home_count > 0)
    ncx_message_clear (&messages[homes[--home_count]]);
  ncx_message_clear (&gaps);
}

static void
send_batch (int to)
{
  char *saved = gaps.count ? ncx_reallocate (NULL, gaps.bytes, 1) : NULL;

  ncx_message_pack (&gaps, saved);
  if (to == NCX_NONE)
    send_batch_to_all ();
  else if (home_count > 0)
    send_batch_to (to);
  ncx_message_unpack (&gaps, saved);
  free (saved);
  clear_batch ();
}

/* Send the OFFSETS of ARRAY from their homes to rank TO, or to all.  */

static void
deliver (const struct ncx_array *array, const struct ncx_set *offsets, int to)
{
  bool bridges = !array->is_field && ncx_set_size (offsets) >= BRIDGED_BYTES;
  int64_t batched = 0, end = 0;
  int last_home = NCX_NONE;

  ncx_delayed_clear_set (array->base, offsets);
  clear_batch (); /* A rescue may have cut the last one short.  */
  ncx_world_step (offsets->runs[0].low + 31 * ncx_set_size (offsets), NULL, 0);
  for (int64_t i = 0; i < offsets->count; i++)
    for (int64_t at = offsets->runs[i].low; at < offsets->runs[i].high;
         at = end)
      {
        int64_t gap = at - end;
        int home = ncx_grid_owner (&array->grid, at, &end);
        end = ncx_least (end, offsets->runs[i].high);
        if (bridges && home == last_home && home_count > 0
            && gap <= ncx_least (WIDEST_GAP, (end - at) / GAP_FRACTION))
          bridge (home, gap, end - at);
        else
          add_to_batch (home, array->base + at, end - at);
        last_home = home;
        if (++batched % BATCH_RUNS == 0)
          send_batch (to);
      }
  send_batch (to);
}

/* Set MISSING to those of the OFFSETS that are stale; are there any?  */

static bool
find_missing (const struct ncx_array *array, const struct ncx_set *offsets)
{
  ncx_set_copy (&missing, offsets);
  ncx_set_intersect (&missing, &array->stale);
  return missing.count > 0;
}

/* Record that OFFSETS of ARRAY, if it is a field, are in use everywhere in
   this generation.  */

static void
lend (struct ncx_array *array, const struct ncx_set *offsets)
{
  if (!array->is_field
      || (offsets->count == 1
          && ncx_set_covers (&array->young, offsets->runs[0])))
    return;

  ncx_set_unite (&array->young, offsets);
  young_weight -= array->young_weight;
  array->young_weight
      = ncx_least (ncx_set_weight (&array->young), array->size);
  young_weight += array->young_weight;
}

void
ncx_share_await (const struct ncx_array *array)
{
  ncx_set_add (&awaited, ncx_array_addresses (array));
}

void
ncx_share_promise (const struct ncx_array *array,
                   const struct ncx_set *offsets)
{
  if (ncx_set_meets (&awaited, ncx_array_addresses (array)))
    return;
  find_missing (array, offsets);
  ncx_set_shift (&missing, (int64_t)array->base);
  ncx_set_unite (&promised, &missing);
}

/* Deliver what is missing of ARRAY to all, but for what has been promised.  */

static void
deliver_missing (const struct ncx_array *array)
{
  static struct ncx_set due;

  if (promised.count == 0)
    return deliver (array, &missing, NCX_NONE);
  ncx_set_copy (&due, &missing);
  ncx_set_shift (&promised, -(int64_t)array->base);
  ncx_set_subtract (&due, &promised);
  ncx_set_subtract (&promised, &missing);
  ncx_set_shift (&promised, (int64_t)array->base);
  if (due.count > 0)
    deliver (array, &due, NCX_NONE);
}

void
ncx_share_set (struct ncx_array *array, const struct ncx_set *offsets)
{
  if (find_missing (array, offsets))
    {
      enum ncx_time_use interrupted = ncx_gains_switch (NCX_TIME_OVERHEAD);
      if (array->is_field && ncx_set_size (offsets) == array->size)
        ncx_message_charge (NCX_COUNT_GATHERS, 1);
      deliver_missing (array);
      ncx_array_refresh (array, &missing);
      ncx_gains_switch (interrupted);
    }
  lend (array, offsets);
}

void
ncx_share_run (struct ncx_array *array, struct ncx_segment offsets)
{
  struct ncx_set view = ncx_set_view (&offsets);

  ncx_share_set (array, &view);
}

void
ncx_share_whole (struct ncx_array *array)
{
  ncx_share_run (array, (struct ncx_segment){ 0, array->size });
  array->was_gathered = true;
}

void
ncx_share_overwritten (struct ncx_array *array, struct ncx_segment offsets)
{
  struct ncx_set view = ncx_set_view (&offsets);

  ncx_array_refresh (array, &view);
  lend (array, &view);
}

void
ncx_share_with (int rank, struct ncx_array *array, struct ncx_segment offsets)
{
  struct ncx_set view = ncx_set_view (&offsets);

  if (!find_missing (array, &view))
    return;
  if (array->is_field && ncx_world.rank == rank)
    {
      ncx_pages_reclaim (array);
      ncx_set_unite (&array->litter, &missing);
    }
  enum ncx_time_use interrupted = ncx_gains_switch (NCX_TIME_OVERHEAD);
  deliver (array, &missing, rank);
  ncx_gains_switch (interrupted);
}

void
ncx_share_all (bool fields)
{
  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->is_field ? fields : array->stale.count > 0)
      ncx_share_whole (array);
}

void
ncx_share_retire (struct ncx_array *array)
{
  ncx_pending_flush_for (ncx_array_addresses (array), true);
  ncx_share_whole (array);
  ncx_array_remove (array);
}

void
ncx_share_pin (struct ncx_array *field)
{
  if (field->pinned && field->stale.count == 0)
    return;
  ncx_share_whole (field);
  field->pinned = any_pinned = true;
  generation_calls = 0; /* Ranks may get here after different hooks.  */
}

bool
ncx_share_has_room (void)
{
  static int64_t room;
  int64_t bytes = 0;

  if (!room)
    room = sysconf (_SC_PHYS_PAGES) / ncx_world.node_ranks / ROOM_FRACTION
           * getpagesize ();
  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->is_field)
      bytes += array->size;
  return bytes == 0 || (bytes <= room && !ncx_mappings);
}

bool
ncx_share_all_have_room (void)
{
  ncx_world_step (0, NULL, 0);
  return ncx_collective_all (ncx_share_has_room ());
}

/* If the program has its own free, a library's calls are not seen.  Dropping
   the pages of a field would then wipe whatever has taken its place.  */

static bool
may_be_freed_unseen (const struct ncx_array *array)
{
  return array->pinned && array->in_block && !ncx_storage_is_current ()
         && !ncx_mapping_at (array->base);
}

void
ncx_share_unpin (void)
{
  ncx_verify_resume ();
  if (!any_pinned)
    return;

  ncx_window_shut_all ();
  for (struct ncx_array *array = ncx_arrays, *next; array; array = next)
    {
      next = array->next;
      if (may_be_freed_unseen (array))
        ncx_array_remove (array);
      else
        array->pinned = false;
    }
  any_pinned = false;
}

/* Start a new generation of FIELD's loans: what was last used in the one
   before turns stale, and its foreign pages are given back.  */

static void
age_field (struct ncx_array *field)
{
  if (field->pinned)
    ncx_set_unite (&field->old, &field->young);
  else
    {
      ncx_set_subtract (&field->old, &field->young);
      ncx_verify_field (field, &field->old);
      ncx_set_unite (&field->stale, &field->old);
      ncx_pages_give_back (field, &field->old);
      ncx_set_copy (&field->old, &field->young);
    }
  field->young.count = field->young_weight = 0;
}

void
ncx_share_age (void)
{
  awaited.count = 0;
  if (++generation_calls <= NCX_LASTING_TOUCHES
      || young_weight <= NCX_SPARE_WEIGHT)
    return;

  ncx_window_shut_all ();
  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->is_field)
      age_field (array);
  young_weight = generation_calls = 0;
}
