/* Making current, at one go, all that the user's loop of a declined nest will
   touch, so that the loop needs no hooks.

       for (i = 1; i < n; i++)        b[0] to b[n - 2] and a[1] to a[n - 1] go
         a[i] = b[i - 1];             to every rank, as for a repeated nest

   Footprints can be relied on only if the nest passes its test.  Otherwise
   everything is made whole.

   Ranks may differ in whether their hooks are on while memory is at hand
   (review.c), so then nothing here is collective.  */

#include <errno.h>

#include "core/unhooked.h"
#include "footprint/safety.h"
#include "mpi/pending.h"
#include "mpi/plan/reach.h"
#include "mpi/region.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/world/collective.h"
#include "mpi/world/message.h"
#include "ncx-abi-launch.h"

/* Of finding one footprint, in the unit of ncx_hook_credit.  */
enum
{
  ACCESS_COST = 256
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
