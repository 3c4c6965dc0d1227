/* Measuring spreading over ranks, for the governor of whole steps
   (core/ways.h), and carrying out its last resort: everything is made whole,
   and the program runs as one process would, without hooks.

   That governor compares steps with and without spreading.  A program with few
   steps or large arrays can seldom afford that, so an account is kept too,
   which tells of a loss for nothing.  Each rank times its shares of nests, and
   the overhead around them.  After some calls the ranks add these up.
   Spreading saved the sum of the shares less the longest, and cost the mean
   overhead, hooks included.  It is abandoned when losses recur, and exceed the
   price of making everything whole.  The account is of the whole program: a
   nest that stopped alone would gather, in every step, what its neighbours
   spread.

   Costs that will not recur are left out: those of a nest's first call and
   first plans, and for the time being those of the worst period.

   Under -ffast-math a kernel may round otherwise than the user's loop, so the
   same choices must be made in every run.  The times then come from a model,
   which counts operations, messages and bytes, and errs towards spreading.  */

#include "mpi/gains.h"

#include <errno.h>
#include <string.h>

#include "core/environment.h"
#include "core/range.h"
#include "core/unhooked.h"
#include "mpi/pending.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "threads/pool.h"
#include "threads/run.h"

enum
{
  /* A period ends after so many calls or operations.  It doubles with each
     that gains, up to a limit, so that the ranks seldom have to meet.  */
  PERIOD_CALLS = 32,
  PERIOD_WORK = 1 << 19,
  MAX_DOUBLINGS = 6,
  FIRST_PLANS = 64,     /* For each nest, as for the planes of a grid.  */
  LEAST_LOSS = 3000000, /* Nanoseconds.  */
  /* Spreading costs more than its account shows: first calls, and a gather. */
  LOSS_FACTOR = 2,
  /* This fraction of the account's gain is added to the price of comparing, so
     a program that clearly gains is spared that, and the plans made anew.  */
  TRUSTED_GAIN = 4,
  TESTS_PER_NANOSECOND = 2,
  /* Beyond this size, gathering a field is priced higher, since its pages must
     be faulted in, and its owner asked for them to stay away.  */
  SMALL_FIELD = 4 << 20,
  FIELD_FACTOR = 8,
  /* The model.  */
  STEP_TIME = 500, /* Each time that overhead begins.  */
  BYTES_PER_NANOSECOND = 4,
  UNEVEN_FACTOR = 16
};

/* Keeps the model's sums from overflowing.  */
#define MOST_WORK (INT64_C (1) << 44)

static bool is_resting;

static enum ncx_time_use use;
static int64_t times[NCX_TIME_USES], switched_at;
static int64_t hook_tests, overtime; /* Their values at the last switch.  */
static bool is_exempt; /* The present time is left out of the account.  */

/* What the model has yet to account for.  */
static int64_t offered_work, bytes_sent;
static int64_t modelled_clock = 1;

static int64_t period_calls, period_work;
static int doublings;
static int64_t free_plans;
static int64_t net_gain;

/* Of the periods since the last that left a gain.  */
static int64_t unsettled_loss, worst_loss;

/* Enter the time since the last switch, of which HOOKS may have been theirs.
 */

static void
enter_measured (int64_t hooks)
{
  int64_t now = ncx_clock ();

  if (switched_at && !is_exempt)
    {
      int64_t spent = now - switched_at - (ncx_world_overtime - overtime);
      hooks
          = use == NCX_TIME_REPEATED ? ncx_min (hooks, spent - spent / 8) : 0;
      times[use] += spent - hooks;
      times[NCX_TIME_OVERHEAD] += hooks;
    }
  switched_at = now;
  overtime = ncx_world_overtime;
}

static void
add_modelled (enum ncx_time_use kind, int64_t time)
{
  modelled_clock += time;
  times[kind] += is_exempt ? 0 : time;
}

/* All work that was offered counts as spread once a share has been run.  */

static void
enter_modelled (int64_t hooks)
{
  add_modelled (NCX_TIME_OVERHEAD,
                hooks + bytes_sent / BYTES_PER_NANOSECOND
                    + (use == NCX_TIME_OVERHEAD ? STEP_TIME : 0));
  bytes_sent = 0;
  if (use == NCX_TIME_SPREAD)
    {
      add_modelled (use,
                    ncx_governor_estimate (offered_work) / ncx_world.size);
      offered_work = 0;
    }
}

/* Earlier work that has not been spread, and does not wait, was repeated.  */

static void
offer_to_model (const struct ncx_nest *nest, int64_t work)
{
  int factor = nest->flags & NCX_NEST_UNEVEN ? UNEVEN_FACTOR : 1;

  if (nest->flags & NCX_NEST_LIGHT)
    work /= NCX_LIGHT_FACTOR;
  if (!ncx_pending_has_nests ())
    {
      add_modelled (NCX_TIME_REPEATED, ncx_governor_estimate (offered_work));
      offered_work = 0;
    }
  offered_work = ncx_min (offered_work + (ncx_wide)work * factor, MOST_WORK);
}

enum ncx_time_use
ncx_gains_switch (enum ncx_time_use next)
{
  enum ncx_time_use last = use;
  int64_t tests = ncx_window_cost ();
  int64_t hooks = (tests - hook_tests) / TESTS_PER_NANOSECOND;

  if (ncx_settings.repeats)
    enter_modelled (hooks);
  else
    enter_measured (hooks);
  hook_tests = tests;
  use = next;
  return last;
}

enum ncx_time_use
ncx_gains_begin_plan (void)
{
  bool is_free = free_plans > 0;

  free_plans -= is_free;
  return ncx_gains_switch (is_free ? NCX_TIME_SET_UP : use);
}

void
ncx_gains_count_bytes (int64_t bytes)
{
  bytes_sent += bytes;
}

void
ncx_gains_separate (enum ncx_time_use kind)
{
  ncx_gains_switch (kind);
  ncx_world_separate ();
}

void
ncx_gains_rejoin (void)
{
  ncx_world_rejoin ();
  ncx_gains_switch (NCX_TIME_OVERHEAD);
}

/* End the period, and return what spreading has lost in it.  */

static int64_t
close_period (void)
{
  int64_t sums[NCX_TIME_USES], longest;
  MPI_Request requests[2];

  ncx_world_step (period_calls, NULL, 0);
  ncx_world_check (MPI_Iallreduce (times, sums, NCX_TIME_USES, MPI_INT64_T,
                                   MPI_SUM, ncx_world.comm, &requests[0]),
                   "adding up times");
  ncx_world_check (MPI_Iallreduce (&times[NCX_TIME_SPREAD], &longest, 1,
                                   MPI_INT64_T, MPI_MAX, ncx_world.comm,
                                   &requests[1]),
                   "adding up times");
  ncx_world_wait (2, requests, 0);

  memset (times, 0, sizeof times);
  period_calls = period_work = 0;
  return sums[NCX_TIME_OVERHEAD] / ncx_world.size
         - (sums[NCX_TIME_SPREAD] - longest);
}

/* The time that a rank may take to get all but its own part.  Arrays that are
   whole count too: a sequential phase that has just gathered them says little
   about the nests to come.  */

static int64_t
price_of_resting (void)
{
  int64_t price = 0;

  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    price += array->size
             + (array->is_field ? ncx_most (array->size - SMALL_FIELD, 0)
                                      * (FIELD_FACTOR - 1)
                                : 0);
  return (price - price / ncx_world.size) * NCX_GATHER_BYTE_TIME;
}

/* Rank 0 folds last, so it reads its clock when all ranks have come.  */

static void
fold_readings (const void *context, void *into, const void *later)
{
  struct ncx_reading *reading = into;

  (void)context;
  reading->now = ncx_settings.repeats ? modelled_clock : ncx_clock ();
  reading->has_threads |= ((const struct ncx_reading *)later)->has_threads;
}

struct ncx_reading
ncx_gains_meter (bool drains)
{
  struct ncx_reading reading
      = { .price = price_of_resting () + net_gain / TRUSTED_GAIN,
          .workers = (int64_t)ncx_world.size * ncx_pool_size (),
          .has_threads = ncx_pool_size () > 1 };

  if (drains)
    ncx_pending_flush ();
  ncx_message_blame_line (NULL);
  if (ncx_world.size > 1)
    NCX_RESCUABLE (ncx_world_step (0, NULL, 0); ncx_collective_reduce (
                       &reading, sizeof reading, fold_readings, NULL));
  if (ncx_world.size == 1) /* The others have diverged, and left.  */
    reading.now = ncx_clock ();
  return reading;
}

static void
judge_period (void)
{
  int64_t loss = close_period ();

  doublings = loss > 0 ? 0 : ncx_min (doublings + 1, MAX_DOUBLINGS);
  net_gain = ncx_most (net_gain - loss, 0);
  unsettled_loss += loss;
  worst_loss = ncx_max (worst_loss, loss);
  if (unsettled_loss - worst_loss >= LEAST_LOSS + price_of_resting ())
    ncx_ways_abandon (ncx_gains_meter, unsettled_loss * LOSS_FACTOR);
  else if (unsettled_loss > 0)
    return;
  unsettled_loss = worst_loss = 0;
}

/* Nests that wait have cost something, and have yet to gain.  */

static bool
is_period_over (void)
{
  return (period_calls >= PERIOD_CALLS << doublings
          || period_work >= PERIOD_WORK << doublings)
         && !ncx_pending_has_nests ();
}

/* Make everything whole and turn hooks off, unless fields are too large.  */

static bool
stop_spreading (void)
{
  if (is_resting && ncx_window_hooks_are_off ())
    return true;
  if (!ncx_memory_is_at_hand () && !ncx_share_all_have_room ())
    return false;
  if (!ncx_window_hooks_are_off ())
    {
      ncx_touch_all (NULL, 0);
      ncx_window_turn_hooks_off ();
    }
  return true;
}

/* Put the governor's way into effect.  */

static void
follow_way (void)
{
  if (ncx_ways.way == NCX_WAY_PLAIN && ncx_world.size > 1
      && !stop_spreading ())
    ncx_ways_abandon (ncx_gains_meter, price_of_resting ());
  is_resting = ncx_ways.way == NCX_WAY_PLAIN;
  if (!is_resting)
    return;
  is_exempt = true;
  unsettled_loss = worst_loss = period_calls = period_work = 0;
  memset (times, 0, sizeof times);
}

enum ncx_way
ncx_gains_choose_way (struct ncx_rhythm *rhythm, int64_t work, int64_t ahead)
{
  ncx_ways_note (ncx_gains_meter, rhythm, work, ahead);
  follow_way ();
  return ncx_ways.way;
}

/* Whether a nest that is too small gets here depends on the hooks, which ranks
   need not turn off alike.  */

static bool
allow (struct ncx_site *site, const struct ncx_nest *nest, int64_t work)
{
  if (!is_resting)
    ncx_gains_switch (use);
  if (!is_resting && is_period_over ())
    judge_period ();
  if (!ncx_run_is_too_small (nest, work))
    ncx_ways_note (ncx_gains_meter, &site->rhythm, ncx_most (work, 1), 0);
  follow_way ();
  if (ncx_settings.repeats)
    offer_to_model (nest, work);
  if (is_resting || ncx_world.size == 1)
    return false;

  ncx_gains_switch (use);
  is_exempt = site->offers++ == 0;
  free_plans += is_exempt ? FIRST_PLANS : 0;
  period_calls += !is_exempt;
  period_work = ncx_saturate ((ncx_wide)period_work + (is_exempt ? 0 : work));
  return true;
}

bool
ncx_gains_allow (struct ncx_site *site, const struct ncx_nest *nest,
                 int64_t work)
{
  int error = errno;
  bool allows = ncx_settings.min_work == 0 || ncx_settings.strict
                || allow (site, nest, work);

  errno = error;
  return allows;
}
