/* Making current, at one go, all that the user's loop of a declined nest will
   touch, so that the loop needs no hooks.

       for (i = 1; i < n; i++)        b[0] to b[n - 2] and a[1] to a[n - 1] go
         a[i] = b[i - 1];             to every rank, as for a repeated nest

   Footprints can be relied on only if the nest passes its test.  Otherwise
   everything is made whole.

   A simple loop with hooks tells instead of each access's walk through memory.
   What that reads comes in one message from each home, and what it only
   overwrites does not come at all.

   Ranks may differ in whether their hooks are on while memory is at hand
   (review.c), so then nothing here is collective.  */

#include <errno.h>
#include <stdlib.h>

#include "core/unhooked.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "mpi/coherence.h"
#include "mpi/pending.h"
#include "mpi/plan/reach.h"
#include "mpi/readahead.h"
#include "mpi/region.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/message.h"
#include "ncx-abi-launch.h"
#include "ncx-abi-queue.h"
#include "ncx-abi-signals.h"
#include "threads/handlers.h"

enum
{
  /* Of finding one footprint, in the unit of ncx_hook_credit.  */
  ACCESS_COST = 256,
  SHORT_STEP = 256, /* A walk with steps up to this takes the gaps too.  */
  /* Cutting a walk out of the stale set moves its later runs.  That pays for
     so many, and one more for each few bytes that need not be sent.  */
  FEW_RUNS = 256,
  BYTES_PER_RUN = 2
};

/* False if BINDING's footprints may leave something out.  The arrays of its
   groups are scratch that nothing else reads.  */

static bool
share_footprints (struct ncx_site *site, struct ncx_binding *binding,
                  int64_t work)
{
  const struct ncx_nest *nest = binding->nest;
  bool is_collective = !ncx_memory_is_at_hand ();

  if (is_collective)
    ncx_share_age ();
  ncx_reach_share_tables (binding);

  bool is_safe
      = ncx_safety_test (site, binding, work).fallback == NCX_FALLBACK_NONE;
  if (!(is_collective ? ncx_collective_all (is_safe) : is_safe))
    return false;
  for (int access = 0; access < nest->accesses.count; access++)
    if (ncx_nest_access (nest, access)->group == NCX_NONE)
      ncx_reach_share (binding, access);
  ncx_hook_credit -= (int64_t)ACCESS_COST * nest->accesses.count;
  return true;
}

void
ncx_touch_nest (void **state, const struct ncx_nest *nest, const int64_t *args,
                int64_t work)
{
  int error = errno;
  struct ncx_binding binding;
  volatile bool is_done = false;

  if (ncx_hook_credit < 0 && !ncx_hooks_review ())
    return;
  if (args && ncx_region_is_spreading ()
      && ncx_binding_init (&binding, nest, args))
    {
      struct ncx_site *site = ncx_site_get (state, nest);
      ncx_pending_flush ();
      ncx_message_blame_line (site->line);
      NCX_RESCUABLE (is_done = share_footprints (site, &binding, work));
      ncx_binding_release (&binding);
    }
  if (!is_done)
    ncx_touch_all (ncx_nest_file (nest), nest->line);
  errno = error;
}

/* A walk in the offsets of one array.  */
struct walk
{
  struct ncx_segment first, hull;
  int64_t step, count; /* Upwards.  */
};

static bool
is_dense (const struct walk *walk)
{
  return walk->step <= ncx_segment_length (walk->first);
}

/* Set OFFSETS to what WALK touches of ARRAY.  */

static void
list_walk (const struct ncx_array *array, const struct walk *walk,
           struct ncx_set *offsets)
{
  struct ncx_segment all = { 0, array->size };
  struct ncx_set whole = ncx_set_view (&all);

  offsets->count = 0;
  if (is_dense (walk) || walk->step <= SHORT_STEP)
    ncx_set_append (offsets, walk->hull);
  else
    ncx_set_append_strided (offsets, walk->first, walk->step, walk->count);
  ncx_set_intersect (offsets, &whole);
}

/* May the loop's promise to overwrite the OFFSETS of WALK be relied on?  A
   handler might see them first, or leave the loop.  */

static bool
may_skip (const struct ncx_array *array, const struct walk *walk,
          const struct ncx_set *offsets)
{
  return (is_dense (walk) || walk->step > SHORT_STEP)
         && array->stale.count
                <= FEW_RUNS + ncx_set_size (offsets) / BYTES_PER_RUN
         && !ncx_signals_are_handled && !ncx_handlers_that_jump ()
         && !ncx_mapping_at (array->base);
}

/* A long walk through a field is left to the loop's hooks, which take it a
   strip at a time.  */

static void
share_walk (struct ncx_array *array, const struct walk *walk, bool overwrites)
{
  static struct ncx_set offsets, wanted;

  list_walk (array, walk, &offsets);
  if (!ncx_set_meets (&array->stale, ncx_set_hull (&offsets)))
    return;

  bool is_long
      = array->is_field && ncx_set_weight (&offsets) > NCX_STRIP_BYTES;
  bool skips = overwrites && may_skip (array, walk, &offsets);
  if (skips)
    ncx_share_promise (array, &offsets);
  if (is_long && !overwrites)
    ncx_share_await (array);
  if (is_long)
    return;
  if (!skips && offsets.count == 1)
    {
      ncx_readahead_choose (array, offsets.runs[0], &wanted);
      ncx_set_unite (&offsets, &wanted);
    }
  ncx_message_blame (NULL, 0);
  ncx_share_set (array, &offsets);
}

static void
share_walks (struct ncx_segment first, int64_t step, int64_t count,
             bool overwrites)
{
  struct ncx_segment hull = { first.low, first.high + step * (count - 1) };

  ncx_pending_flush_for (hull, overwrites);
  for (struct ncx_array *array = ncx_array_find (hull); array;
       array = ncx_array_find_next (array, hull))
    {
      int64_t base = (int64_t)array->base;
      struct walk walk = { { first.low - base, first.high - base },
                           { hull.low - base, hull.high - base },
                           step,
                           count };
      share_walk (array, &walk, overwrites);
    }
}

void
ncx_touch_walk (const void *first, size_t size, int64_t step, size_t count,
                bool write)
{
  int error = errno;
  ncx_wide distance = (ncx_wide)step * (ncx_wide)(count - 1);
  ncx_wide low = (ncx_wide)(uintptr_t)first + ncx_min (distance, 0);

  if (ncx_coherence_observer || !ncx_region_is_spreading ()
      || ncx_window_hooks_are_off () || count > NCX_FAR || low < 0
      || low + ncx_max (distance, -distance) >= NCX_FAR)
    return;
  NCX_RESCUABLE (share_walks (ncx_addresses (low, low + size), llabs (step),
                              (int64_t)count, write));
  errno = error;
}
