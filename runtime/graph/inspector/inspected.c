/* The entry point of inspector-executor loops, whose dependences go through
   index tables and are found at run time.

   A call that has come a few times is inspected (inspect.c) and gets a
   schedule (schedule.c).  That is used (execute.c) for as long as the wiring,
   the tables that the inspector read, stays the same and threads gain.  Only
   the thread that holds the pool touches a loop's state.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/governor.h"
#include "graph/inspector/schedule.h"
#include "core/unhooked.h"
#include "profile/sampler.h"
#include "threads/handlers.h"
#include "threads/pool.h"
#include "threads/stack.h"

enum
{
  MIN_TRIPS = 256,
  MAX_VARIANTS = 64,
  /* An inspection costs at least this many runs, so the same call must come as
     often first.  */
  INSPECTION_RUNS = 4,
  /* And this many, beside a loop that was too light or too much of a chain. */
  COSTLY_INSPECTION_RUNS = 256,
  /* The first run in order finds the caches as the inspector left them.  */
  RUNS_ALONE = 3,
  RUNS_TO_PAY = 64,
  /* An inspection of this fraction of the time used may be lost.  */
  SMALL_SHARE = 16
};

/* The calls of one loop that have the same count and keys.  */
struct variant
{
  struct variant *next;
  int64_t count;
  int64_t calls; /* Since its schedule was last made or dropped.  */
  bool was_costly;
  /* Nanoseconds: when the second of those calls came, and what an inspection
     is expected to take, or 0 until a pilot has run.  */
  int64_t start, forecast;
  struct ncx_schedule schedule; /* Without phases if there is none.  */
  int64_t alone;                /* Nanoseconds in order; 0 until measured.  */
  struct ncx_governor inspecting, sharing;
  int64_t keys[];
};

static const char *
file_of (const struct ncx_inspected_loop *inspected)
{
  return (const char *)(ncx_inspected_accesses (inspected)
                        + inspected->access_count);
}

/* The list is kept most recent first, and the oldest makes room.  */

static struct variant *
find_variant (struct variant **list, const struct ncx_inspected_call *call)
{
  size_t key_size = (size_t)call->inspected->key_count * sizeof (int64_t);
  struct variant **link = list, *variant;
  for (int seen = 1; (variant = *link); link = &variant->next, seen++)
    if (seen == MAX_VARIANTS
        || (variant->count == call->count
            && !memcmp (variant->keys, call->args, key_size)))
      break;
  if (variant)
    *link = variant->next;
  else if (!(variant = calloc (1, sizeof *variant + key_size)))
    return NULL;

  if (variant->count != call->count
      || memcmp (variant->keys, call->args, key_size) != 0)
    {
      ncx_schedule_release (&variant->schedule);
      *variant = (struct variant){ .count = call->count };
      memcpy (variant->keys, call->args, key_size);
    }
  variant->next = *list;
  return *list = variant;
}

/* Give up VARIANT's schedule, whose inspection cost as much as RUNS.  */

static void
drop_schedule (struct variant *variant, int runs)
{
  if (variant->schedule.phases && variant->calls >= RUNS_TO_PAY)
    ncx_governor_forgive (&variant->inspecting);
  ncx_schedule_release (&variant->schedule);
  variant->calls = variant->alone = variant->forecast = 0;
  ncx_governor_back_off (&variant->inspecting, runs);
}

/* An inspection that takes as long as N calls waits for N * N of them, or
   until it is a small share of the time used: the lighter a loop is beside its
   inspection, the less its schedule can gain in each run.  */

static bool
is_affordable (const struct variant *variant)
{
  ncx_wide used = ncx_clock () - variant->start + 1;
  ncx_wide runs = variant->forecast * (ncx_wide)(variant->calls - 2) / used;
  return runs * runs <= variant->calls
         || variant->forecast <= used / SMALL_SHARE;
}

/* Is it time to inspect CALL?  The pilot may show that it IS_CHAIN.  */

static bool
is_due (struct variant *variant, const struct ncx_inspected_call *call,
        bool *is_chain)
{
  if (variant->calls == 2)
    variant->start = ncx_clock ();
  if (!ncx_governor_allows (&variant->inspecting, 1)
      || variant->calls < INSPECTION_RUNS)
    return false;
  if (!variant->forecast)
    *is_chain = ncx_inspected_run_pilot (call, &variant->forecast)
                && !variant->was_costly;
  return *is_chain || ncx_settings.strict || is_affordable (variant);
}

static bool
make_schedule (struct variant *variant, const struct ncx_inspected_call *call,
               struct ncx_line *line)
{
  bool is_chain = false;
  if (ncx_settings.min_work && !is_due (variant, call, &is_chain))
    {
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return false;
    }
  variant->calls = 0;
  int lines[2] = { 0, 0 };
  enum ncx_fallback why
      = is_chain ? NCX_FALLBACK_COSTLY
                 : ncx_schedule_make (&variant->schedule, call, lines);
  ncx_profile_count (line, NCX_COUNT_PLANS, 1);
  if (!why)
    return true;
  for (int i = 0; i < 2; i++)
    lines[i] = lines[i] ? lines[i] : call->inspected->line;
  ncx_profile_fallback (line, why, lines);
  variant->was_costly |= why == NCX_FALLBACK_COSTLY;
  drop_schedule (variant, why == NCX_FALLBACK_COSTLY ? COSTLY_INSPECTION_RUNS
                                                     : INSPECTION_RUNS);
  return false;
}

/* The first runs of a schedule are in order, to have a time to beat.  */

static void
run_timed (struct variant *variant, const struct ncx_inspected_call *call,
           struct ncx_line *line, int64_t checking)
{
  int64_t start = ncx_clock ();
  if (variant->calls < RUNS_ALONE && ncx_settings.min_work)
    {
      ncx_inspected_run_in_order (call);
      int64_t spent = ncx_clock () - start + 1;
      if (!variant->alone || spent < variant->alone)
        variant->alone = spent;
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return;
    }
  ncx_schedule_run (&variant->schedule, call);
  ncx_governor_record (&variant->sharing, call->count,
                       ncx_clock () - start + checking, variant->alone);
  ncx_profile_count (line, NCX_COUNT_PARALLEL, 1);
}

static bool
run_variant (struct variant *variant, const struct ncx_inspected_call *call,
             struct ncx_line *line, int *error)
{
  if (!ncx_governor_allows (&variant->sharing, call->count))
    {
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return false;
    }
  int64_t start = ncx_clock ();
  if (!ncx_schedule_holds (&variant->schedule))
    drop_schedule (variant, INSPECTION_RUNS);
  variant->calls++;
  int64_t checking = ncx_clock () - start;
  if (!variant->schedule.phases && !make_schedule (variant, call, line))
    return false;
  errno = *error;
  run_timed (variant, call, line, checking);
  *error = errno;
  return true;
}

bool
ncx_inspected_run (void **state, const struct ncx_inspected_loop *inspected,
                   ncx_inspected_kernel *inspect,
                   ncx_inspected_kernel *execute, const int64_t *args,
                   int64_t count)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (ncx_inspected_run, state, inspected, inspect,
                           execute, args, count);
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  int error = errno;
  bool ran = false;
  if (count >= (ncx_settings.min_work ? MIN_TRIPS : 2) && count < INT32_MAX
      && ncx_memory_is_at_hand () && !ncx_handlers_that_jump ()
      && ncx_pool_acquire ())
    {
      const struct ncx_inspected_call call
          = { inspected, inspect, execute, args, count };
      struct ncx_line *line
          = ncx_profile_line (file_of (inspected), inspected->line);
      int64_t start = ncx_clock ();
      struct variant *variant = find_variant ((struct variant **)state, &call);
      ran = variant && run_variant (variant, &call, line, &error);
      ncx_pool_release ();
      ncx_profile_count (line, NCX_COUNT_CALLS, 1);
      ncx_profile_count (line, NCX_COUNT_TIME, ncx_clock () - start);
    }
  if (ran)
    ncx_memory_note_write ((struct ncx_extent){ 0, INTPTR_MAX });
  errno = error;
  return ran;
}
