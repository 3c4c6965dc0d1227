/* When an inspector-executor loop is inspected, and whether its schedule is
   used.  Only the thread that holds the pool touches an inspector-executor
   loop's state.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "graph/inspector/schedule.h"
#include "threads/payoff.h"
#include "core/unhooked.h"
#include "threads/pool.h"

enum
{
  MIN_TRIPS = 256,
  MAX_VARIANTS = 64,
  /* An inspection costs several runs, so the same call must come this often
     first, and after each wasted inspection so many times more often.  */
  PATIENCE = 4,
  /* After this many calls, an inspection is cheap even beside a light loop. */
  LONG_PATIENCE = 1024,
  MAX_PATIENCE = 1 << 20
};

/* The calls of one inspector-executor loop that have the same count and keys.
 */
struct variant
{
  struct variant *next;
  int64_t count;
  int64_t waited, patience;
  struct ncx_schedule schedule; /* Without phases if there is none.  */
  int64_t alone;                /* Nanoseconds in order; 0 until measured.  */
  struct ncx_payoff payoff;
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
      *variant
          = (struct variant){ .count = call->count, .patience = PATIENCE };
      memcpy (variant->keys, call->args, key_size);
    }
  variant->next = *list;
  return *list = variant;
}

static void
drop_schedule (struct variant *variant)
{
  ncx_schedule_release (&variant->schedule);
  variant->waited = variant->alone = 0;
  if (variant->patience < MAX_PATIENCE)
    variant->patience *= PATIENCE;
}

static bool
make_schedule (struct variant *variant, const struct ncx_inspected_call *call,
               struct ncx_line *line)
{
  if (++variant->waited < variant->patience && ncx_settings.min_work)
    {
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return false;
    }
  int lines[2] = { 0, 0 };
  enum ncx_fallback why
      = ncx_settings.min_work && variant->patience < LONG_PATIENCE
                && ncx_inspected_starts_as_chain (call)
            ? NCX_FALLBACK_COSTLY
            : ncx_schedule_make (&variant->schedule, call, lines);
  ncx_profile_count (line, NCX_COUNT_PLANS, 1);
  if (!why)
    return true;
  for (int i = 0; i < 2; i++)
    lines[i] = lines[i] ? lines[i] : call->inspected->line;
  ncx_profile_fallback (line, why, lines);
  if (ncx_settings.strict && why != NCX_FALLBACK_COSTLY
      && why != NCX_FALLBACK_MEMORY)
    ncx_fatal (file_of (call->inspected), call->inspected->line,
               "this loop cannot run in phases (NCX_STRICT): its wiring, on "
               "line %d, is not known before it runs",
               lines[1]);
  drop_schedule (variant);
  if (why == NCX_FALLBACK_COSTLY && variant->patience < LONG_PATIENCE)
    variant->patience = LONG_PATIENCE;
  return false;
}

/* The first run of a schedule is in order, to have a time to beat.  */

static void
run_timed (struct variant *variant, const struct ncx_inspected_call *call,
           struct ncx_line *line, int64_t checking)
{
  int64_t start = ncx_clock ();
  if (!variant->alone && ncx_settings.min_work)
    {
      ncx_inspected_run_in_order (call);
      variant->alone = ncx_clock () - start + 1;
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return;
    }
  ncx_schedule_run (&variant->schedule, call);
  ncx_payoff_record (&variant->payoff, call->count,
                     ncx_clock () - start + checking, variant->alone);
  ncx_profile_count (line, NCX_COUNT_PARALLEL, 1);
}

static bool
run_variant (struct variant *variant, const struct ncx_inspected_call *call,
             struct ncx_line *line, int *error)
{
  if (!ncx_payoff_allows (&variant->payoff, call->count))
    {
      ncx_profile_count (line, NCX_COUNT_IN_PLACE, 1);
      return false;
    }
  int64_t start = ncx_clock ();
  if (!ncx_schedule_holds (&variant->schedule))
    drop_schedule (variant);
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
  int error = errno;
  bool ran = false;
  if (count >= (ncx_settings.min_work ? MIN_TRIPS : 2) && count < INT32_MAX
      && ncx_memory_is_at_hand () && ncx_pool_acquire ())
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
