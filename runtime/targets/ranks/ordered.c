/* Loops with ordered stages on ranks.  The work is tested and planned as a
   nest is (nest.c), so it gets its halos and leaves its results at their
   homes.  What the lead-in and a repeated tail touch is brought to every rank.
   The targets of scatters stay with their owners, unless they are small.
   ordered/ranks-rounds.c runs the stages.  */

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/unhooked.h"
#include "mpi/exchange.h"
#include "mpi/gains.h"
#include "mpi/pending.h"
#include "mpi/plan/inspector.h"
#include "mpi/readahead.h"
#include "mpi/region.h"
#include "mpi/replicas/compare.h"
#include "mpi/replicas/verify.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/spread.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/saving.h"
#include "mpi/world/world.h"
#include "ncx-abi-libm.h"
#include "ordered/ranks-rounds.h"
#include "threads/pool.h"

enum
{
  /* The operations in a run of trips.  Its logs wait in memory for its turn.
     Long runs keep terms near their owners, and trips near spread inputs.  */
  RUN_WORK = 1 << 22,
  LONG_RUN_WORK = 1 << 29,
  WORK_PER_TOKEN_BYTE = 64,
  WORK_PER_INPUT_BYTE = 8,
  /* Inner loops of unknown length multiply the estimate by a guess each.  A
     scatter's targets travel with every run, so there it is believed only so
     far.  */
  MOST_GUESSED_TRIP_WORK = 1 << 16,
  FEW_RANKS = 4,
  CALLS_BEFORE_LAYOUT = 16,
  UNEVEN_ROUNDS = 8,  /* The fewest, where trips may differ in cost.  */
  MOST_ROUNDS = 4096, /* That a plan lists.  */
  /* A loop with an exit and so many trips is taken to have no count.  The
     estimate of its work is for UNCOUNTED_TRIPS, if it really has none.  */
  FAR_BOUND = 1 << 30,
  UNCOUNTED_TRIPS = 1000
};

struct spreading
{
  struct ncx_ordered_call *call;
  struct ncx_cached_plan *entry; /* NULL if there is no plan.  */
  const struct ncx_plan *plan;
  struct ncx_targets targets;
  struct ncx_ordered_division division;
  /* Only its reaches: first those that every rank makes, and then the targets.
   */
  struct ncx_plan unplanned;
};

/* Has CALL footprints that are worth a plan?  Where it has no count, the
   compiler leaves no store in the work.  */

static bool
wants_plan (const struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  for (int k = 0; k < nest->accesses.count; k++)
    if (ncx_reach_matters (nest, k)
        && ncx_nest_access (nest, k)->flags & NCX_ACCESS_WRITE)
      return true;
  return call->binding.points < FAR_BOUND
         || !(nest->flags & (NCX_NEST_UNEVEN | NCX_NEST_UNCOUNTED));
}

static bool
is_repeated (const struct spreading *spreading, int access)
{
  const struct ncx_nest *nest = spreading->call->binding.nest;
  int flags = ncx_nest_access (nest, access)->flags;
  if (flags & NCX_ACCESS_LOGGED)
    return !spreading->division.stores;
  return flags & NCX_ACCESS_REPEATED
         || (!spreading->entry && ncx_reach_matters (nest, access));
}

static void
find_unplanned (struct spreading *spreading)
{
  struct ncx_binding *binding = &spreading->call->binding;
  struct ncx_plan *list = &spreading->unplanned;
  list->reaches = ncx_allocate (binding->nest->accesses.count + 1,
                                sizeof *list->reaches);
  for (int access = 0; access < binding->nest->accesses.count; access++)
    if (is_repeated (spreading, access))
      list->reaches[list->reach_count++] = ncx_reach_find (binding, access);
  for (int k = 0; k < spreading->targets.reach_count; k++)
    list->reaches[list->reach_count++] = spreading->targets.reaches[k];
}

/* The user's loop can go through a field in little memory.  */

static bool
has_room (const struct spreading *spreading)
{
  const struct ncx_plan *list = &spreading->unplanned;
  for (int i = 0; i < list->reach_count - spreading->targets.reach_count; i++)
    if (list->reaches[i].anywhere
        || ncx_reach_lies_in_field (&list->reaches[i]))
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

static struct ncx_verdict
make_test (struct spreading *spreading)
{
  struct ncx_ordered_call *call = spreading->call;
  if (spreading->entry)
    return ncx_inspector_test (spreading->entry, call->site, &call->binding);
  ncx_reach_share_tables (&call->binding);
  return ncx_safety_test (call->site, &call->binding,
                          ncx_ordered_assured_work (call));
}

/* Do all ranks find the call safe, and have the same data for it?  */

static bool
test (struct spreading *spreading)
{
  struct ncx_ordered_call *call = spreading->call;
  struct ncx_binding *binding = &call->binding;
  ncx_pending_flush ();
  ncx_share_unpin ();
  if (wants_plan (call)
      && !(spreading->entry = ncx_inspector_find (
               call->site, binding,
               binding->points < FAR_BOUND ? call->work
                                           : ncx_ordered_assured_work (call))))
    return false;
  ncx_share_age ();
  bool is_safe = ncx_ordered_is_safe (call, make_test (spreading));
  if (is_safe && !ncx_targets_find (&spreading->targets, binding))
    {
      ncx_profile_count (call->site->line, NCX_COUNT_UNSPREAD_UNBOUNDED, 1);
      is_safe = false;
    }
  if ((spreading->division.stores = ncx_stores_new (call)))
    call->flags &= ~NCX_ORDERED_REPEATS_TAIL;
  find_unplanned (spreading);
  return ncx_collective_all (is_safe && has_room (spreading))
         && have_same_seeds (call)
         && ncx_verify_inputs (binding, &spreading->unplanned);
}

/* The trips that the estimate of CALL's work is for.  */

static int64_t
estimated_trips (const struct ncx_ordered_call *call)
{
  return call->binding.nest->flags & NCX_NEST_UNCOUNTED
             ? UNCOUNTED_TRIPS
             : ncx_least (call->binding.points, INT32_MAX);
}

static int64_t
believed_work (const struct spreading *spreading)
{
  const struct ncx_ordered_call *call = spreading->call;
  return call->binding.nest->flags & NCX_NEST_UNEVEN
                 && spreading->targets.bytes
                        > MOST_GUESSED_TRIP_WORK / WORK_PER_TOKEN_BYTE
             ? ncx_least (call->work,
                          estimated_trips (call) * MOST_GUESSED_TRIP_WORK)
             : call->work;
}

/* Would the targets be a burden to a token that visits every rank?  */

static bool
wants_owners (const struct spreading *spreading)
{
  return spreading->targets.bytes
         > believed_work (spreading) / WORK_PER_TOKEN_BYTE / ncx_world.size;
}

/* Would short runs, which most ranks must fetch their inputs for, spend more
   time on that than on the work?  */

static bool
has_bulky_input (struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  for (int k = 0; k < nest->accesses.count; k++)
    if (ncx_reach_matters (nest, k) && ncx_settings.min_work)
      {
        struct ncx_reach reach = ncx_reach_find (&call->binding, k);
        if (!reach.write
            && ncx_readahead_exceeds (&reach,
                                      call->work / WORK_PER_INPUT_BYTE))
          return true;
      }
  return false;
}

/* The trips in a run, unless the plan follows some array.  Without a least
   work, as in tests, even a short loop gets a few rounds.  */

static int64_t
choose_cycle (const struct spreading *spreading)
{
  const struct ncx_binding *binding = &spreading->call->binding;
  int64_t block = (binding->points - 1) / ncx_world.size + 1, rounds = 1;
  int64_t work = LONG_RUN_WORK;
  if (!wants_owners (spreading)
      && !(spreading->entry && has_bulky_input (spreading->call)))
    {
      work = ncx_most (RUN_WORK,
                       spreading->targets.bytes * WORK_PER_TOKEN_BYTE);
      if (binding->nest->flags & NCX_NEST_UNEVEN || !ncx_settings.min_work)
        rounds = UNEVEN_ROUNDS;
    }
  int64_t trips = work / spreading->division.trip_work + 1;
  if (!spreading->entry)
    return trips;
  rounds = ncx_least (ncx_most (rounds, block / trips), MOST_ROUNDS);
  return (block - 1) / rounds + 1;
}

/* Decide who runs which trips.  False if spreading them is impossible or
   useless.  */

static bool
divide (struct spreading *spreading)
{
  struct ncx_ordered_call *call = spreading->call;
  struct ncx_ordered_division *division = &spreading->division;
  division->targets = &spreading->targets;
  division->trip_work = believed_work (spreading) / estimated_trips (call) + 1;
  division->cycle = call->binding.cycle = choose_cycle (spreading);
  if (!spreading->entry)
    return true;

  spreading->plan = ncx_inspector_plan (spreading->entry, &call->binding);
  division->placement = &spreading->plan->placement;
  enum ncx_unspread why = spreading->plan->unspread;
  if (why == NCX_UNSPREAD_NONE && ncx_rounds_are_too_short (call, division))
    why = NCX_UNSPREAD_ORDERED;
  if (why != NCX_UNSPREAD_NONE)
    ncx_spread_count_repeat (call->site, why);
  return why == NCX_UNSPREAD_NONE
         && ncx_verify_inputs (&call->binding, spreading->plan);
}

/* Has other code made the targets whole since the last call?  It will again,
   so on a few ranks their changes may as well go to all, in place of the terms
   to their owners.  */

static bool
are_gathered_anyway (const struct spreading *spreading)
{
  const struct ncx_targets *targets = &spreading->targets;
  for (int k = 0; k < targets->span_count; k++)
    for (const struct ncx_array *array = ncx_array_find (targets->spans[k]);
         array; array = ncx_array_find_next (array, targets->spans[k]))
      if (array->is_field
          || ncx_set_meets (&array->stale,
                            ncx_array_offsets (array, targets->spans[k])))
        return false;
  return spreading->call->site->calls > 1 && ncx_world.size <= FEW_RANKS
         && targets->bytes <= believed_work (spreading) / WORK_PER_INPUT_BYTE;
}

/* Fetch what each rank needs, run the stages, and record what they have
 * written.  */

static void
run (struct spreading *spreading)
{
  struct ncx_binding *binding = &spreading->call->binding;
  struct ncx_ordered_division *division = &spreading->division;
  const struct ncx_plan *list = &spreading->unplanned;
  division->start = ncx_clock () - ncx_world_overtime;
  if (wants_owners (spreading) && !are_gathered_anyway (spreading))
    division->owners = ncx_owners_new (binding, &spreading->targets);
  division->are_published = wants_owners (spreading) && !division->owners;
  int shared = list->reach_count
               - (division->owners ? spreading->targets.reach_count : 0);
  for (int i = 0; i < shared; i++)
    ncx_reach_share (binding, list->reaches[i].access);

  ncx_rescue_note_change ();
  if (spreading->plan)
    {
      ncx_spread_fetch (binding, spreading->plan);
      ncx_exchange_wait (spreading->plan);
    }
  ncx_rounds_run (spreading->call, division);
  if (spreading->plan)
    ncx_exchange_end (spreading->plan);
  if (division->owners)
    ncx_owners_end (division->owners);
  ncx_saving_keep_pace ();
}

/* The bytes that other nests have left spread, and the user's loop would have
   to gather.  */

static int64_t
spread_inputs (const struct ncx_plan *plan)
{
  int64_t bytes = 0;
  for (int r = 0; plan && r < plan->role_count; r++)
    {
      const struct ncx_role *role = &plan->roles[r];
      int64_t widest = 0;
      for (int k = 0; k < plan->reach_count && !role->written.count; k++)
        widest
            = ncx_most (widest, ncx_segment_length (ncx_array_offsets (
                                    role->array, plan->reaches[k].addresses)));
      bytes += ncx_least (widest, ncx_set_size (&role->array->stale));
    }
  return bytes;
}

/* The governor sees only figures that all ranks share.  */

static void
spread (struct ncx_ordered_call *call)
{
  struct ncx_site *site = call->site;
  struct spreading spreading = { .call = call };
  int64_t start = ncx_clock ();
  ncx_gains_switch (NCX_TIME_OVERHEAD);
  ncx_message_blame_line (site->line);
  bool is_ready = ncx_verify_launch (site, &call->binding, call->work)
                  && test (&spreading) && divide (&spreading);
  if (ncx_world.size > 1)
    ncx_window_shut_all ();
  int64_t gather
      = is_ready ? spread_inputs (spreading.plan) * NCX_GATHER_BYTE_TIME : 0;
  if (is_ready)
    run (&spreading);
  if (call->totals.trips)
    ncx_governor_record (&site->launching, call->work, call->totals.elapsed,
                         call->totals.parallel + call->totals.serial + gather);
  else if (ncx_settings.min_work)
    ncx_governor_back_off (&site->launching, call->work);
  if (spreading.division.stores)
    ncx_stores_end (spreading.division.stores);
  ncx_targets_release (&spreading.targets);
  free (spreading.unplanned.reaches);
  ncx_gains_switch (NCX_TIME_REPEATED);
  ncx_profile_count (site->line, NCX_COUNT_SPREAD, is_ready);
  ncx_profile_count (site->line, NCX_COUNT_TIME, ncx_clock () - start);
}

/* Let this rank's threads share the work, while LAUNCHING finds that faster.
 */

static void
run_alone (struct ncx_ordered_call *call, struct ncx_governor *launching)
{
  if (!ncx_ordered_is_large (call, ncx_pool_size ())
      || !ncx_governor_allows (launching, call->work))
    return ncx_profile_count (call->site->line, NCX_COUNT_IN_PLACE, 1);
  int64_t start = ncx_clock (), alone = ncx_ordered_run_locally (call);
  if (alone)
    ncx_governor_record (launching, call->work, ncx_clock () - start, alone);
  else
    ncx_governor_back_off (launching, call->work);
}

/* A light scatter that is not spread may still gain from a rank's threads, if
   its data are whole.  Each rank decides that for itself.  */

static bool
share_in_rank (struct ncx_ordered_call *call)
{
  if (!(call->flags & NCX_ORDERED_IS_LIGHT) || ncx_pool_size () == 1
      || !ncx_memory_is_at_hand ())
    return false;
  ncx_world_separate ();
  run_alone (call, &call->site->sharing);
  ncx_world_rejoin ();
  ncx_memory_note_write ((struct ncx_extent){ 0, INTPTR_MAX });
  return true;
}

/* Spreading does not pay.  But strips beat the user's loop even on one thread,
   so each rank runs them for itself if its data are whole.  */

static void
run_at_rest (struct ncx_ordered_call *call)
{
  struct ncx_governor *testing = &call->site->sharing;
  ncx_profile_count (call->site->line, NCX_COUNT_UNSPREAD_LOSING, 1);
  if (share_in_rank (call) || !(call->binding.nest->flags & NCX_NEST_IN_STRIPS)
      || call->flags & (NCX_ORDERED_PRINTS | NCX_ORDERED_UNDOES)
      || !ncx_window_hooks_are_off () || !ncx_strips_pay (call->binding.points)
      || !ncx_governor_allows (testing, call->work))
    return;
  ncx_world_separate ();
  ncx_governor_count (testing, call->work, ncx_ordered_run_solo (call));
  ncx_world_rejoin ();
}

/* A light scatter gains only once it adds early, after a few calls.  Its graph
   may well have a layout by then.  */

static bool
awaits_layout (const struct ncx_ordered_call *call)
{
  return call->flags & NCX_ORDERED_IS_LIGHT
         && call->site->light_calls++
                < (ncx_settings.min_work ? CALLS_BEFORE_LAYOUT : 1);
}

/* A rank that is resting does not even launch small loops, so those change
   nothing that the ranks agree on.  */

static void
run_in_step (struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  struct ncx_site *site = call->site;
  if (!ncx_ordered_is_large (call, ncx_world.size)
      || (ncx_settings.min_work && call->work < NCX_MIN_SPREAD_WORK)
      || awaits_layout (call))
    {
      ncx_profile_count (site->line, NCX_COUNT_UNSPREAD_SMALL, 1);
      share_in_rank (call);
    }
  else if (ncx_governor_allows (&site->launching, call->work)
           && ncx_gains_allow (site, nest, call->work))
    spread (call);
  else
    run_at_rest (call);
}

void
ncx_ordered_offer (struct ncx_ordered_call *call)
{
  if (ncx_world.size == 1)
    run_alone (call, &call->site->launching);
  else if (ncx_region_is_spreading ())
    run_in_step (call);
  else
    ncx_profile_count (call->site->line, NCX_COUNT_UNSPREAD_THREADS, 1);
}
