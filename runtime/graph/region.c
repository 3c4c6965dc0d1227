/* When a time loop gets a plan, and whether that is used.  While a plan holds
   values, its thread's in-order code is hooked and no other thread uses it. */

#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/environment.h"
#include "graph/sightings.h"
#include "graph/survey.h"
#include "map/mapping.h"
#include "queue/holder.h"

enum
{
  /* A plan costs several steps, so it waits until that many have been, or are
     known to come; and after each wasted plan, so many times longer.  */
  STEPS_SEEN = 16,
  STEPS_AHEAD = 32,
  PATIENCE = 4,
  MOST_WASTED = 12,
  LEAST_TIME = 4000000, /* Nanoseconds that those steps must take.  */
  TRIAL_STEPS = 8,
  FREE_TOUCHES = 1000,
  VARIABLES_PER_TOUCH = 4
};

/* The steps of a plan are timed against those before it.  */
struct trial
{
  const struct ncx_sighting *leader; /* Its calls start the steps.  */
  int64_t before;                    /* Nanoseconds for a step.  */
  int64_t start, spent;              /* SPENT is in the plan's code.  */
  int steps;
};

struct region
{
  struct ncx_holder holder; /* First, for its callbacks.  */
  atomic_bool is_busy;
  struct ncx_sightings sightings;
  struct ncx_graph_plan *plan;
  struct trial trial;
  int64_t touches; /* Since a call last ran.  */
  int wasted;      /* Plans, since one last paid.  */
  struct ncx_line *line;
};

static bool
is_forced (void)
{
  return !ncx_settings.min_work || ncx_settings.wants_layout;
}

/* Code that keeps looking is better off without hooks.  */

static void
touch (struct ncx_holder *holder, struct ncx_extent bytes, bool write)
{
  struct region *region = (struct region *)holder;
  if (++region->touches
      > FREE_TOUCHES + region->plan->variable_count / VARIABLES_PER_TOUCH)
    ncx_holder_release ();
  else
    ncx_graph_plan_touch (region->plan, bytes, write);
}

static void
send_all_home (struct region *region)
{
  if (!region->plan || !region->plan->custodies)
    return;
  int64_t start = ncx_clock ();
  ncx_graph_plan_touch (region->plan, (struct ncx_extent){ 0, UINTPTR_MAX },
                        true);
  region->trial.spent += ncx_clock () - start;
}

static void
release (struct ncx_holder *holder)
{
  struct region *region = (struct region *)holder;
  send_all_home (region);
  ncx_profile_count (region->line, NCX_COUNT_COPY_OUTS, 1);
  region->is_busy = false;
}

static void
drop_plan (struct region *region)
{
  if (region->plan)
    {
      send_all_home (region);
      ncx_workshop_clear (&region->plan->shop);
      free (region->plan);
      region->wasted += region->wasted < MOST_WASTED;
    }
  region->plan = NULL;
  ncx_sightings_restart (&region->sightings);
}

static int64_t
step_time (const struct ncx_sighting *sighting)
{
  return (ncx_clock () - sighting->first_time) / (sighting->count - 1);
}

static bool
is_due (const struct region *region, const struct ncx_sighting *sighting,
        int64_t ahead)
{
  int64_t patience = 1, seen = sighting->count - 1;
  for (int i = 0; i < region->wasted; i++)
    patience *= PATIENCE;
  if (seen < patience)
    return false;
  if (is_forced ())
    return true;
  if (region->plan || region->wasted || ahead < STEPS_AHEAD)
    return seen >= STEPS_SEEN * patience
           && step_time (sighting) >= LEAST_TIME * patience / seen;
  return step_time (sighting) >= LEAST_TIME / (seen + ahead);
}

/* The survey does arithmetic, of which the program must see no trace.  */

static void
report (const struct region *region, int64_t start)
{
  fenv_t saved;
  feholdexcept (&saved);
  if (ncx_settings.profile)
    ncx_survey_report (region->plan, region->line, ncx_clock () - start);
  if (ncx_settings.plot)
    ncx_survey_plot (region->plan);
  fesetenv (&saved);
}

static bool
build_plan (struct region *region, struct ncx_sighting *const *step, int count)
{
  struct ncx_member_call *calls = calloc (count, sizeof *calls);
  struct ncx_graph_plan *plan = region->plan = calloc (1, sizeof *plan);
  for (int i = 0; calls && i < count; i++)
    calls[i] = step[i]->call;
  bool is_made = calls && plan && ncx_graph_plan_make (plan, calls, count);
  free (calls);
  for (int i = 0; is_made && i < count; i++)
    step[i]->routine = &plan->routines[i];
  if (is_made || !plan || !plan->shop.why)
    return is_made;
  plan->custodies = NULL;
  for (int i = 0; i < 2; i++)
    if (!plan->shop.lines[i])
      plan->shop.lines[i] = step[0]->call.member->region_line;
  ncx_profile_fallback (region->line, plan->shop.why, plan->shop.lines);
  return false;
}

static void
make_plan (struct region *region, struct ncx_sighting *leader)
{
  struct ncx_sighting *step[NCX_MAX_SIGHTINGS];
  int count = ncx_sightings_list (&region->sightings, leader, step);
  int64_t before = step_time (leader), start = ncx_clock ();
  drop_plan (region);
  ncx_profile_count (region->line, NCX_COUNT_PLANS, 1);
  if (!build_plan (region, step, count))
    drop_plan (region);
  else if (region->plan->survey)
    report (region, start);
  region->trial
      = (struct trial){ .leader = leader, .before = before, .steps = -1 };
  ncx_profile_count (region->line, NCX_COUNT_TIME, ncx_clock () - start);
  ncx_trace_event (region->line, "plan", start);
}

/* The first step, which brings everything in, is not counted.  Nor is a loss
   that is mostly outside the plan's code.  */

static bool
is_losing (struct region *region)
{
  struct trial *trial = &region->trial;
  int steps = trial->steps++;
  if (is_forced () || steps < 0 || steps % TRIAL_STEPS)
    return false;
  int64_t now = ncx_clock (), elapsed = now - trial->start;
  bool loses = steps && elapsed / TRIAL_STEPS > trial->before
               && 2 * trial->spent > elapsed;
  if (steps == STEPS_AHEAD && !loses)
    region->wasted = 0;
  trial->steps = steps > STEPS_AHEAD ? STEPS_AHEAD + 1 : trial->steps;
  trial->start = now;
  trial->spent = 0;
  return loses;
}

static bool
run_routine (struct region *region, struct ncx_routine *routine,
             const int64_t *args, int *error)
{
  const struct ncx_member *member = routine->call->member;
  int64_t start = ncx_clock ();
  if (!ncx_graph_plan_take_in (region->plan, routine))
    {
      drop_plan (region);
      return false;
    }
  region->touches = 0;
  errno = *error;
  bool is_shared = ncx_routine_run (region->plan, routine, args);
  *error = errno;

  struct ncx_line *line
      = ncx_profile_line (ncx_member_file (member), member->line);
  int64_t elapsed = ncx_clock () - start;
  region->trial.spent += elapsed;
  ncx_profile_count (line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (line, NCX_COUNT_LAID_OUT, 1);
  ncx_profile_count (line, is_shared ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE,
                     1);
  ncx_profile_count (line, NCX_COUNT_TIME, elapsed);
  ncx_trace_event (line, "nest", start);
  return true;
}

static bool
run_call (struct region *region, const struct ncx_member_call *call,
          int64_t ahead, int *error)
{
  struct ncx_sighting *sighting = ncx_sightings_add (&region->sightings, call);
  if (!sighting)
    return false;
  if (!sighting->routine && !is_due (region, sighting, ahead))
    return false;
  if (!sighting->routine)
    make_plan (region, sighting);
  if (sighting->routine && sighting == region->trial.leader
      && is_losing (region))
    {
      const int line = call->member->region_line;
      ncx_profile_fallback (region->line, NCX_FALLBACK_COSTLY,
                            (const int[]){ line, line });
      drop_plan (region);
    }
  return sighting->routine
         && run_routine (region, sighting->routine, call->keys, error);
}

/* A time loop is watched from its first large call on.  */

static struct region *
find_region (void **state, const struct ncx_member *member, int64_t count)
{
  void *known = __atomic_load_n (state, __ATOMIC_ACQUIRE);
  if (known || (count * member->cost < ncx_settings.min_work && !is_forced ()))
    return known;
  struct region *region = calloc (1, sizeof *region);
  if (!region)
    return NULL;
  region->holder = (struct ncx_holder){ touch, release };
  region->line
      = ncx_profile_line (ncx_member_file (member), member->region_line);
  if (__atomic_compare_exchange_n (state, &known, region, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return region;
  free (region);
  return known;
}

static bool
acquire (struct region *region)
{
  return !ncx_sightings_rest (&region->sightings)
         && (ncx_holder_is (&region->holder)
             || !atomic_exchange (&region->is_busy, true));
}

bool
ncx_member_run (void **state, const struct ncx_member *member,
                ncx_sweep_kernel *const *kernels, const int64_t *args,
                int64_t count, int64_t ahead)
{
  int error = errno;
  const struct ncx_member_call call = { .member = member,
                                        .kernels = kernels,
                                        .keys = args,
                                        .count = (uint32_t)count };
  struct region *region = count < INT32_MAX && !ncx_map_is_over_budget
                              ? find_region (state, member, count)
                              : NULL;
  bool is_ours = region && acquire (region);
  bool ran = is_ours
             && run_call (region, &call,
                          ahead == (int32_t)ahead ? labs (ahead) : INT32_MAX,
                          &error);
  if (is_ours && !ran && !ncx_holder_is (&region->holder))
    region->is_busy = false;
  if (!ran)
    ncx_holder_release ();
  else if (!ncx_holder_is (&region->holder))
    ncx_holder_set (&region->holder);
  errno = error;
  return ran;
}

/* A stream without a descriptor may be the program's own memory or code.  */

void
ncx_member_print (void *stream)
{
  int error = errno;
  if (fileno (stream ? stream : stdout) < 0)
    ncx_holder_release ();
  errno = error;
}
