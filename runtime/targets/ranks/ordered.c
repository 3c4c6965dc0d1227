/* ncx_ordered_run for ranks.  All that the loop touches is brought to every
   rank, and stays there: only its work is divided.  */

#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/gains.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/replicas/compare.h"
#include "mpi/replicas/verify.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "ordered/chunk.h"
#include "ordered/ranks-rounds.h"
#include "profile/sampler.h"
#include "threads/handlers.h"
#include "threads/pool.h"

/* The reaches of CALL, as a plan that has nothing else.  */

static struct ncx_plan
find_reaches (struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  struct ncx_plan plan = { .reaches = ncx_allocate (nest->accesses.count + 1,
                                                    sizeof *plan.reaches) };
  for (int access = 0; access < nest->accesses.count; access++)
    if (ncx_reach_matters (nest, access))
      plan.reaches[plan.reach_count++]
          = ncx_reach_find (&call->binding, access);
  return plan;
}

/* The user's loop can go through a field in little memory.  */

static bool
has_room (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->reach_count; i++)
    if (plan->reaches[i].anywhere
        || ncx_reach_lies_in_field (&plan->reaches[i]))
      return ncx_share_has_room ();
  return true;
}

/* Each rank runs the lead-in for itself, so they must draw the same numbers.
 */

static bool
have_same_seeds (const struct ncx_ordered_call *call)
{
  struct ncx_seeds seeds = { 0 };
  ncx_seeds_read (&seeds, call->flags & NCX_ORDERED_GENERATORS);
  uintptr_t start = (uintptr_t)&seeds;
  uint64_t hash
      = ncx_compare_hash (ncx_addresses (start, start + sizeof seeds));
  return !seeds.known || !ncx_compare_values (&hash, 1);
}

/* Bring all that CALL touches to every rank, if all find it safe and have the
   same data.  */

static bool
prepare (struct ncx_ordered_call *call)
{
  struct ncx_binding *binding = &call->binding;
  if (!ncx_verify_launch (call->site, binding, call->work))
    return false;
  ncx_pending_flush ();
  ncx_share_unpin ();
  ncx_share_age ();
  ncx_reach_share_tables (binding);
  bool is_safe = ncx_ordered_is_safe (call);
  struct ncx_plan plan = find_reaches (call);
  bool is_ready = ncx_collective_all (is_safe && has_room (&plan))
                  && have_same_seeds (call)
                  && ncx_verify_inputs (binding, &plan);
  if (ncx_world.size > 1)
    ncx_window_shut_all ();
  for (int i = 0; is_ready && i < plan.reach_count; i++)
    ncx_reach_share (binding, plan.reaches[i].access);
  free (plan.reaches);
  return is_ready;
}

/* The governor sees only what all ranks agree on.  */

static void
spread (struct ncx_ordered_call *call)
{
  struct ncx_site *site = call->site;
  int64_t start = ncx_clock ();
  ncx_gains_switch (NCX_TIME_OVERHEAD);
  ncx_message_blame_line (site->line);
  bool is_ready = prepare (call);
  if (is_ready && ncx_rounds_run (call))
    ncx_governor_forgive (&site->launching);
  else if (ncx_settings.min_work)
    ncx_governor_back_off (&site->launching, call->work);
  ncx_gains_switch (NCX_TIME_REPEATED);
  ncx_profile_count (site->line, NCX_COUNT_SPREAD, is_ready);
  ncx_profile_count (site->line, NCX_COUNT_TIME, ncx_clock () - start);
}

/* With one rank, its threads share the work.  */

static void
run_alone (struct ncx_ordered_call *call)
{
  struct ncx_governor *launching = &call->site->launching;
  if (!ncx_ordered_is_large (call, ncx_pool_size ())
      || !ncx_governor_allows (launching, call->work))
    return ncx_profile_count (call->site->line, NCX_COUNT_IN_PLACE, 1);
  int64_t start = ncx_clock (), alone = ncx_ordered_run_locally (call);
  if (alone)
    ncx_governor_record (launching, call->work, ncx_clock () - start, alone);
  else
    ncx_governor_back_off (launching, call->work);
}

/* A rank that is resting does not even launch small loops, so those change
   nothing that the ranks agree on.  */

static void
run_in_step (struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  struct ncx_site *site = call->site;
  if (!ncx_ordered_is_large (call, ncx_world.size)
      || (ncx_settings.min_work && call->work < NCX_MIN_SPREAD_WORK))
    ncx_profile_count (site->line, NCX_COUNT_UNSPREAD_SMALL, 1);
  else if (ncx_governor_allows (&site->launching, call->work)
           && ncx_gains_allow (site, nest, call->work))
    spread (call);
  else
    ncx_profile_count (site->line, NCX_COUNT_UNSPREAD_LOSING, 1);
}

void
ncx_ordered_offer (struct ncx_ordered_call *call)
{
  if (ncx_world.size == 1)
    run_alone (call);
  else if (ncx_region_is_spreading ())
    run_in_step (call);
  else
    ncx_profile_count (call->site->line, NCX_COUNT_UNSPREAD_THREADS, 1);
}
