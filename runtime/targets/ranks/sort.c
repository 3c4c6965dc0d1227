/* ncx_sort for ranks.  The elements of a field travel.  Those of any other
   array may hold addresses, which mean nothing on another rank; but every rank
   has all of them, so their offsets can travel instead.  */

#include "ncx.h"

#include <stdlib.h>

#include "map/mapping.h"
#include "mpi/coherence.h"
#include "mpi/world/message.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/plan/watch.h"
#include "mpi/world/private.h"
#include "mpi/world/saving.h"
#include "profile/sampler.h"
#include "sort/local.h"
#include "sort/ranks.h"
#include "sort/runs.h"
#include "sort/serial.h"

static struct ncx_segment
addresses_of (const struct ncx_sort_call *call)
{
  return ncx_addresses ((uintptr_t)call->base,
                        (uintptr_t)call->base
                            + call->count * call->order.size);
}

/* Parts can lodge in a FIELD that is all being sorted if there will be one try
   and one exchange.  What they leave in foreign pages must reach no file.  */

static bool
can_lodge (const struct ncx_sort_call *call, const struct ncx_array *field)
{
  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array != field && array->stale.count > 0)
      return false;
  return call->method == ncx_sort_by_sample && !ncx_mappings;
}

static bool
try_elements (const struct ncx_sort_call *call, struct ncx_array *field,
              const struct ncx_array *unread)
{
  struct ncx_sorters sorters = { .order = call->order, .total = call->count };
  int64_t offset = (uintptr_t)call->base - field->base;

  if (unread && can_lodge (call, field))
    sorters.lodging = call->base;
  ncx_ranks_start (&sorters);
  ncx_ranks_load (&sorters, field, offset);

  bool sorted = ncx_ranks_try (&sorters, call->method, unread);
  if (sorted)
    ncx_ranks_store (&sorters, field, offset);
  ncx_sorters_finish (&sorters);
  return sorted;
}

/* Give all ranks the offsets in all parts, for the caller to free.  */

static int64_t *
gather_offsets (struct ncx_sorters *sorters)
{
  int64_t *starts = ncx_ranks_starts (sorters);
  int64_t *offsets = ncx_runs_allocate (sorters->total, sizeof *offsets);

  memcpy (offsets + starts[ncx_world.rank], sorters->parts->data,
          sorters->parts->count * sizeof *offsets);
  ncx_ranks_gather (offsets, sizeof *offsets, starts);
  free (starts);
  return offsets;
}

static void
fill_offsets (const struct ncx_sort_call *call, char *data, int64_t first,
              int64_t count)
{
  for (int64_t k = 0; k < count; k++)
    ((int64_t *)data)[k] = (first + k) * call->order.size;
}

/* The sorted offsets of CALL's elements, or NULL for another try.  */

static int64_t *
try_offsets (const struct ncx_sort_call *call)
{
  struct ncx_sorters sorters
      = { .order = ncx_sort_offset_order (call), .total = call->count };
  int64_t *offsets = NULL;

  ncx_ranks_start (&sorters);
  fill_offsets (call, sorters.parts->data,
                ncx_even_start (call->count, ncx_world.size, ncx_world.rank),
                sorters.parts->count);
  if (ncx_ranks_try (&sorters, call->method, NULL))
    offsets = gather_offsets (&sorters);
  ncx_sorters_finish (&sorters);
  return offsets;
}

static void
share_elements (const struct ncx_sort_call *call)
{
  struct ncx_segment addresses = addresses_of (call);

  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    ncx_share_run (array, ncx_array_offsets (array, addresses));
  ncx_watch_write (addresses);
}

static void
sort_copies (const struct ncx_sort_call *call)
{
  int64_t *offsets;

  share_elements (call);
  while (!(offsets = try_offsets (call)))
    continue;
  ncx_sort_permute (call, offsets);
  free (offsets);
}

/* A comparator without hooks may read any field, except one that is all being
   sorted.  */

static void
sort_spread (const struct ncx_sort_call *call, struct ncx_array *field)
{
  NCX_ACTIVITY (NCX_IN_PARALLEL);
  bool is_all
      = field && field->size == call->count * (int64_t)call->order.size;
  const struct ncx_array *unread = is_all ? field : NULL;

  ncx_share_unpin ();
  ncx_share_age ();
  ncx_share_all (false);
  if (ncx_callee_is_foreign (call->order.compare))
    for (struct ncx_array *array = ncx_arrays; array; array = array->next)
      if (array != unread)
        ncx_share_whole (array);
  if (!field)
    sort_copies (call);
  else
    while (!try_elements (call, field, unread))
      continue;
  ncx_profile_count (call->line, NCX_COUNT_SPREAD, 1);
}

/* Every rank makes the same comparisons in the same order, on one thread, so
   the comparator stays in step and fetches what it reads.  */

static void
sort_in_step (const struct ncx_sort_call *call)
{
  char *spare = ncx_runs_allocate (2 * call->count, call->order.size);
  size_t bytes = call->count * call->order.size;
  char *data = spare + bytes;

  if (ncx_callee_is_foreign (call->order.compare))
    ncx_touch_all (NULL, 0);
  NCX_RESCUABLE (ncx_pending_flush (); ncx_world_step (call->count, NULL, 0);
                 share_elements (call));
  ncx_serial_sort (&call->order, memcpy (data, call->base, bytes), spare,
                   call->count, false);
  ncx_coherence_overwrite (call->base, bytes);
  memcpy (call->base, data, bytes);
  free (spare);
  ncx_profile_count (call->line, NCX_COUNT_UNSPREAD_SMALL, 1);
}

/* The field that all of CALL's elements lie in, or NULL.  */

static struct ncx_array *
field_of (const struct ncx_sort_call *call)
{
  struct ncx_segment addresses = addresses_of (call);
  struct ncx_array *field = ncx_array_find (addresses);

  return field && field->is_field
                 && ncx_segment_covers (ncx_array_addresses (field), addresses)
             ? field
             : NULL;
}

/* False if the ranks have diverged, and rank 0 is left to sort alone.  */

static bool
sort_together (const struct ncx_sort_call *call)
{
  ncx_message_blame_line (call->line);
  if (!ncx_runs_are_worth_sharing (call->count, ncx_world.size))
    {
      sort_in_step (call);
      return true;
    }
  if (!ncx_rescue_meet (call->count, NULL, 0))
    return false;
  ncx_pending_flush ();
  ncx_world_step (call->count, NULL, 0);
  sort_spread (call, field_of (call));
  ncx_saving_keep_pace ();
  return true;
}

void
ncx_sort (void *base, size_t n, size_t size,
          int (*cmp) (const void *, const void *))
{
  bool together = ncx_region_is_spreading ();
  struct ncx_sort_call call;

  if (!ncx_sort_begin (&call, base, n, size, cmp,
                       together ? ncx_sort_by_sample : ncx_sort_by_merge))
    return;
  if (!together || !sort_together (&call))
    {
      ncx_world_separate ();
      ncx_sort_locally (&call);
      ncx_world_rejoin ();
    }
  ncx_sort_end (&call);
}
