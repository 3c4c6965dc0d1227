/* For `kept[count++] = x', only COUNT passes from rank to rank.  A rank runs
   its own tail, and reads from the undo log which bytes that has stored.  It
   tells all ranks their runs, here a single one, and sends the bytes to their
   homes.  So a value travels at most once, however many ranks there are.

   Tests: testsuite/ncx.dg/ordered/ranks.c.  */

#include "ordered/ranks-stores.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "map/mapping.h"
#include "mpi/pages.h"
#include "mpi/plan/adopt.h"
#include "mpi/plan/watch.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

/* The sets have offsets in all the targets' spans together.  */
struct ncx_stores
{
  struct ncx_targets targets;
  struct ncx_set noted, delivered;
  struct ncx_message *messages; /* By home.  */
};

static bool
can_have_homes (const struct ncx_targets *targets)
{
  for (int k = 0; k < targets->reach_count; k++)
    {
      const struct ncx_reach *reach = &targets->reaches[k];
      if (reach->scattered || ncx_mapping_at (reach->addresses.low)
          || !ncx_adopt_can_track (reach))
        return false;
    }
  return true;
}

static void
free_stores (struct ncx_stores *stores)
{
  for (int home = 0; home < ncx_world.size; home++)
    free (stores->messages[home].iovecs);
  free (stores->messages);
  ncx_set_release (&stores->noted);
  ncx_set_release (&stores->delivered);
  ncx_targets_release (&stores->targets);
  free (stores);
}

struct ncx_stores *
ncx_stores_new (struct ncx_ordered_call *call)
{
  if (!(call->flags & NCX_ORDERED_LOGS_TAIL))
    return NULL;
  struct ncx_stores *stores = ncx_allocate (1, sizeof *stores);
  struct ncx_targets *targets = &stores->targets;
  stores->messages = ncx_allocate (ncx_world.size, sizeof *stores->messages);
  if (!ncx_collective_all (ncx_targets_find_logged (targets, &call->binding)
                           && can_have_homes (targets)))
    {
      free_stores (stores);
      return NULL;
    }
  for (int k = 0; k < targets->span_count; k++)
    ncx_targets_give_homes (targets->spans[k]);
  return stores;
}

static void
note (struct ncx_stores *stores, struct ncx_segment addresses)
{
  int64_t before = 0;
  for (int k = 0; k < stores->targets.span_count; k++)
    {
      struct ncx_segment span = stores->targets.spans[k];
      struct ncx_segment run = ncx_segment_meet (span, addresses);
      ncx_set_append (&stores->noted,
                      (struct ncx_segment){ before + run.low - span.low,
                                            before + run.high - span.low });
      before += ncx_segment_length (span);
    }
}

/* The log is read backwards, and a store often ends where the next begins.  */

void
ncx_stores_run_tail (struct ncx_stores *stores,
                     struct ncx_chunk_record *record)
{
  const struct ncx_log *log = &record->chunk.logs[NCX_UNDO_LOG];
  uintptr_t earlier = (uintptr_t)log->next - (uintptr_t)log->start;
  struct ncx_segment run = { 0, 0 };
  ncx_chunk_run (record, NCX_TAIL);
  for (const char *end = log->next;
       (uintptr_t)end - (uintptr_t)log->start > earlier;)
    {
      const struct ncx_undo *store = (const struct ncx_undo *)end - 1;
      int64_t address = (int64_t)store->address;
      if (address + store->size != run.low)
        {
          note (stores, run);
          run.high = address + store->size;
        }
      run.low = address;
      end = ncx_undo_bytes (store);
    }
  note (stores, run);
}

typedef void array_visitor (struct ncx_stores *stores, struct ncx_array *array,
                            const struct ncx_set *offsets, int root);

/* VISIT each array with those of its offsets that SET stands for.  */

static void
for_each_array (struct ncx_stores *stores, const struct ncx_set *set,
                array_visitor *visit, int root)
{
  static struct ncx_set offsets;
  int64_t before = 0;
  for (int k = 0; k < stores->targets.span_count; k++)
    {
      struct ncx_segment span = stores->targets.spans[k];
      for (struct ncx_array *array = ncx_array_find (span); array;
           array = ncx_array_find_next (array, span))
        {
          struct ncx_segment all = ncx_array_offsets (array, span);
          int64_t bias = before + (int64_t)array->base - span.low;
          offsets.count = 0;
          NCX_FOR_EACH_RUN (
              run, set,
              ((struct ncx_segment){ all.low + bias, all.high + bias }))
            ncx_set_append (&offsets, (struct ncx_segment){ run.low - bias,
                                                            run.high - bias });
          visit (stores, array, &offsets, root);
        }
      before += ncx_segment_length (span);
    }
}

/* Add OFFSETS to the messages from ROOT that this rank has a part in.  */

static void
add_to_messages (struct ncx_stores *stores, struct ncx_array *array,
                 const struct ncx_set *offsets, int root)
{
  for (int64_t i = 0; i < offsets->count; i++)
    for (int64_t at = offsets->runs[i].low, end; at < offsets->runs[i].high;
         at = end)
      {
        int home = ncx_grid_owner (&array->grid, at, &end);
        end = ncx_least (end, offsets->runs[i].high);
        if (home != root && (root == ncx_world.rank || home == ncx_world.rank))
          ncx_message_add (&stores->messages[home], array->base + at,
                           end - at);
        if (home != root && root == ncx_world.rank && array->is_field)
          ncx_set_add (&array->litter, (struct ncx_segment){ at, end });
      }
}

/* Give all ranks ROOT's SET.  */

static void
broadcast_set (struct ncx_set *set, int root)
{
  ncx_collective_broadcast_bytes (&set->count, sizeof set->count, root);
  if (set->count > set->capacity)
    set->runs = ncx_reallocate (set->runs, set->capacity = set->count,
                                sizeof *set->runs);
  if (set->count)
    ncx_collective_broadcast_bytes (set->runs, set->count * sizeof *set->runs,
                                    root);
}

void
ncx_stores_deliver (struct ncx_stores *stores, int root)
{
  struct ncx_set *noted = &stores->noted;
  ncx_set_sort (noted);
  broadcast_set (noted, root);
  for_each_array (stores, noted, add_to_messages, root);
  if (root != ncx_world.rank)
    ncx_message_receive (&stores->messages[ncx_world.rank], root);
  for (int home = 0; root == ncx_world.rank && home < ncx_world.size; home++)
    ncx_message_send (&stores->messages[home], home);
  ncx_message_wait ();
  ncx_message_clear (&stores->messages[ncx_world.rank]);
  for (int home = 0; root == ncx_world.rank && home < ncx_world.size; home++)
    ncx_message_clear (&stores->messages[home]);
  for (int64_t i = 0; i < noted->count; i++)
    ncx_set_append (&stores->delivered, noted->runs[i]);
  noted->count = 0;
}

static void
invalidate (struct ncx_stores *stores, struct ncx_array *array,
            const struct ncx_set *offsets, int root)
{
  (void)stores;
  (void)root;
  ncx_watch_spread_write (array->base, offsets);
  ncx_array_invalidate (array, offsets);
  if (array->is_field)
    ncx_pages_reclaim (array);
}

void
ncx_stores_end (struct ncx_stores *stores)
{
  ncx_set_sort (&stores->delivered);
  for_each_array (stores, &stores->delivered, invalidate, NCX_NONE);
  free_stores (stores);
}
