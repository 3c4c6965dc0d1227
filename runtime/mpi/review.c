/* Deciding when sequential code can do without hooks.

   It can at once if no hook has anything to do.  Otherwise this is the ski
   rental problem: hooks are paid for access by access, until they have cost
   as much as making everything whole would, and then that is done.  So an
   interpreter that runs beside a spread array of 8 MB makes about 4 million
   accesses with hooks, and the rest at gcc's speed.

   Ranks need not count alike, as when the program hashes an address, so they
   vote before they gather.  */

#include <errno.h>

#include "core/environment.h"
#include "core/unhooked.h"
#include "mpi/coherence.h"
#include "mpi/pending.h"
#include "mpi/plan/watch.h"
#include "mpi/region.h"
#include "mpi/checked.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/vote.h"
#include "mpi/world/world.h"

/* The unit is one window test.  */
enum
{
  REVIEW_INTERVAL = 1 << 14,
  LEAST_PRICE = 1 << 17,
  SENT_BYTES_PER_UNIT = 2,
  PRICE_PER_NEW_BYTE = 2, /* Of faulting its page in.  */
  HASHED_BYTES_PER_UNIT = 4,
  PRICE_PER_TABLE_BYTE = 16 /* Of making its plans again.  */
};

/* Without hooks, any memory may have been written.  */

static int64_t
price_of_forgetting (void)
{
  return PRICE_PER_TABLE_BYTE * ncx_watch_table_bytes ()
         + ncx_set_size (&ncx_checked) / HASHED_BYTES_PER_UNIT;
}

static int64_t
price_of_gathering (void)
{
  int64_t price = LEAST_PRICE + price_of_forgetting ();

  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->stale.count > 0 || ncx_pending_has_nests ())
      price += array->size / SENT_BYTES_PER_UNIT
               + (array->was_gathered ? 0 : array->size * PRICE_PER_NEW_BYTE);
  return price;
}

/* Of all that a gather depends on and that can change without a step.  */

static uint64_t
digest_of_arrays (void)
{
  uint64_t digest = ncx_pending_has_nests ();

  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    digest = (digest * 65599 + array->serial) * 65599
             + ncx_set_size (&array->stale)
             + (array->pinned ? array->young_weight : 0);
  return digest;
}

/* Should everything be made whole, now that hooks have cost SPENT?  All ranks
   answer alike if that would send anything.  */

static bool
is_time_to_gather (int64_t spent)
{
  bool is_due = spent >= price_of_gathering ();

  if (is_due && !ncx_settings.repeats && !ncx_memory_is_at_hand ()
      && ncx_share_has_room ())
    return ncx_vote (digest_of_arrays ());
  ncx_vote_withdraw ();
  return (is_due
          || (ncx_watch_table_bytes () == 0
              && price_of_forgetting () < REVIEW_INTERVAL))
         && ncx_memory_is_at_hand ();
}

static bool
keeps_hooks (void)
{
  int64_t spent = ncx_window_cost () - ncx_window_cost_excused;

  if (ncx_region_is_spreading () && !is_time_to_gather (spent))
    return true;
  ncx_touch_all (NULL, 0);
  ncx_window_turn_hooks_off ();
  return false;
}

bool
ncx_hooks_review (void)
{
  int error = errno;
  bool are_on = ncx_world_in_step () ? ncx_hooks_are_on && keeps_hooks ()
                                     : ncx_coherence_observer != NULL;

  ncx_window_grant (are_on ? REVIEW_INTERVAL : -1);
  errno = error;
  return are_on;
}
