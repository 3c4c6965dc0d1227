/* Deciding whether spreading nests over ranks saves time.

   There is one account for the whole program, not one for each nest: a nest
   that stopped alone would gather, in every step, what its neighbours spread.

   Each rank times its shares of nests, and the overhead around them.  After
   some calls the ranks add these up, so all have the same figures.  Spreading
   saved the sum of the shares less the longest, and cost the mean overhead,
   hooks included.  When losses recur, and exceed the price of making
   everything whole, that is done, and the program runs as one process until
   the governor allows another attempt.

   Costs that will not recur are left out: those of a nest's first calls, which
   make its plans, and for the time being those of the worst period.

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
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/world.h"
#include "threads/pool.h"

enum
{
  /* A period ends after so many calls or operations.  It doubles with each
     that gains, up to a limit, so that the ranks seldom have to meet.  */
  PERIOD_CALLS = 32,
  PERIOD_WORK = 1 << 19,
  MAX_DOUBLINGS = 6,
  FIRST_CALLS = 3,      /* Of each nest, in each attempt.  */
  LEAST_LOSS = 3000000, /* Nanoseconds.  */
  /* An attempt costs more than its account shows: first calls, and a gather.
   */
  LOSS_FACTOR = 8,
  TESTS_PER_NANOSECOND = 2,
  /* Gathering a field is priced higher, since its pages must be faulted in,
     and its owner asked for them to stay away.  */
  FIELD_FACTOR = 8,
  /* The model.  */
  STEP_TIME = 500, /* Each time that overhead begins.  */
  BYTES_PER_NANOSECOND = 4,
  UNEVEN_FACTOR = 16
};

/* Keeps the model's sums from overflowing.  */
#define MOST_WORK (INT64_C (1) << 44)

/* Times in nanoseconds, and the work that was offered meanwhile.  */
struct account
{
  int64_t work, elapsed, loss;
};

static struct ncx_governor governor;
static bool is_resting;
static int attempt;

static enum ncx_time_use use;
static int64_t times[NCX_TIME_USES], switched_at;
static int64_t hook_tests, overtime; /* Their values at the last switch.  */
static bool is_exempt; /* The present time is left out of the account.  */

/* What the model has yet to account for.  */
static int64_t offered_work, bytes_sent;

static int64_t period_calls, period_work;
static int doublings;

/* Of the periods since the last that left a gain.  */
static struct account unsettled;
static int64_t worst_loss;

/* Enter the time since the last switch, of which HOOKS may have been theirs.
 */

static void
enter_measured (int64_t hooks)
{
  int64_t now = ncx_clock ();

  if (switched_at && !is_exempt)
    {
      int64_t spent = now - switched_at - (ncx_world_overtime - overtime);
      hooks = use == NCX_TIME_REPEATED ? ncx_min (hooks, spent / 2) : 0;
      times[use] += spent - hooks;
      times[NCX_TIME_OVERHEAD] += hooks;
    }
  switched_at = now;
  overtime = ncx_world_overtime;
}

/* All work that was offered counts as spread once a share has been run.  */

static void
enter_modelled (int64_t hooks)
{
  if (!is_exempt)
    times[NCX_TIME_OVERHEAD] += hooks + bytes_sent / BYTES_PER_NANOSECOND
                                + (use == NCX_TIME_OVERHEAD ? STEP_TIME : 0);
  bytes_sent = 0;
  if (use == NCX_TIME_SPREAD)
    {
      times[use] += ncx_governor_estimate (offered_work) / ncx_world.size;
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
      times[NCX_TIME_REPEATED] += ncx_governor_estimate (offered_work);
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

/* End the period, and return its account over all ranks.  */

static struct account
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

  int64_t cost = sums[NCX_TIME_OVERHEAD] / ncx_world.size;
  struct account period
      = { period_work,
          sums[NCX_TIME_REPEATED] / ncx_world.size + longest + cost,
          cost - (sums[NCX_TIME_SPREAD] - longest) };
  memset (times, 0, sizeof times);
  period_calls = period_work = 0;
  return period;
}

/* Tell the governor of ACCOUNT.  Does a rest begin?  A loss is given as the
   work that one process would do in that time, since that sets the rest.  */

static bool
record (struct account account)
{
  int64_t plain = ncx_max (account.elapsed - account.loss, 1);

  if (account.loss <= 0)
    return ncx_governor_record_modelled (&governor, account.work,
                                         account.elapsed, plain);

  ncx_wide wasted = (ncx_wide)account.work * account.loss / plain;
  return ncx_governor_record_modelled (&governor,
                                       ncx_saturate (wasted * LOSS_FACTOR),
                                       2 * account.loss, account.loss);
}

/* What must have been lost before a rest is worth its gather.  Arrays that
   are whole count too: a sequential phase that has just gathered them says
   little about the nests to come.  */

static int64_t
price_of_resting (void)
{
  int64_t price = LEAST_LOSS;

  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    price += array->size * NCX_GATHER_BYTE_TIME
             * (array->is_field ? FIELD_FACTOR : 1);
  return price;
}

static bool
is_losing (void)
{
  struct account period = close_period ();

  doublings = period.loss > 0 ? 0 : ncx_min (doublings + 1, MAX_DOUBLINGS);
  unsettled.work = ncx_saturate ((ncx_wide)unsettled.work + period.work);
  unsettled.elapsed += period.elapsed;
  unsettled.loss += period.loss;
  worst_loss = ncx_max (worst_loss, period.loss);
  if (unsettled.loss > 0 && unsettled.loss - worst_loss < price_of_resting ())
    return false;

  bool loses = record (unsettled);
  unsettled = (struct account){ 0 };
  worst_loss = 0;
  return loses;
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
  if (!ncx_memory_is_at_hand () && !ncx_share_all_have_room ())
    return false;
  if (!ncx_window_hooks_are_off ())
    {
      ncx_touch_all (NULL, 0);
      ncx_window_turn_hooks_off ();
    }
  if (ncx_pool_size () == 1)
    ncx_launch_floor = ncx_max (ncx_launch_floor, NCX_MIN_SPREAD_WORK);
  return true;
}

/* Does the rest go on through this call?  A rank with one thread does not even
   launch small nests meanwhile, so no rank may count those.  */

static bool
keeps_resting (const struct ncx_nest *nest, int64_t work)
{
  int factor = nest->flags & NCX_NEST_LIGHT ? NCX_LIGHT_FACTOR : 1;

  return (work / factor < NCX_MIN_SPREAD_WORK
          || !ncx_governor_allows (&governor, work))
         && stop_spreading ();
}

static void
begin_attempt (void)
{
  ncx_governor_take_rest (&governor);
  ncx_window_shut_all (); /* That also resets the launch floor.  */
  is_resting = false;
  attempt++;
}

static void
count_call (struct ncx_site *site, int64_t work)
{
  if (site->spreading.attempt != attempt)
    site->spreading = (struct ncx_site_spreading){ attempt, 0 };
  is_exempt = site->spreading.calls++ < FIRST_CALLS;
  if (is_exempt)
    return;
  period_calls++;
  period_work = ncx_saturate ((ncx_wide)period_work + work);
}

static bool
allow (struct ncx_site *site, const struct ncx_nest *nest, int64_t work)
{
  if (!is_resting)
    {
      ncx_gains_switch (use);
      is_resting = is_period_over () && is_losing ();
    }
  if (is_resting)
    {
      is_exempt = true;
      if (keeps_resting (nest, work))
        return false;
      begin_attempt ();
      ncx_gains_switch (use);
    }
  count_call (site, work);
  if (ncx_settings.repeats)
    offer_to_model (nest, work);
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
