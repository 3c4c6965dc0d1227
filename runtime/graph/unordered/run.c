/* The entry point of `graph unordered', which runs one step.  The first is
   solved on demand (solve.c), which gives each place its level.  Later ones
   take the levels in turn, wide ones on the pool while that pays.  A place
   that then reads something new is put off, solved on demand, and given a
   higher level.  On one thread, steps run as plain loops if they can
   (passes.c).  */

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "profile/profile.h"
#include "graph/unordered/step.h"
#include "profile/sampler.h"
#include "threads/pool.h"
#include "threads/stack.h"

enum
{
  /* Fewer places take less time than waking a thread.  */
  MIN_SHARED_PLACES = 1024,
  STEPS_ALONE = 3, /* Before the first on threads.  */
  /* Nanoseconds that an instance takes by level, at the least.  */
  INSTANCE_TIME = 10
};

struct step_run
{
  struct ncx_equations *all;
  const struct ncx_step_call *call;
  bool has_passes, has_pool, used_pool;
  int64_t first;  /* Of the places that are being taken, in their order.  */
  bool stores[2]; /* Other places, and those of `state' variables.  */
  atomic_bool is_put_off;
  atomic_int error;
};

static void
make_sources (struct ncx_equations *all)
{
  int64_t count = 0;
  for (int64_t i = 0; i < all->places.count; i++)
    {
      all->places.at[i].sources = count;
      count += all->places.at[i].source_count;
    }
  all->sources = ncx_allocate ((size_t)count, sizeof *all->sources);
}

static void
count_levels (struct ncx_equations *all)
{
  all->level_count = 0;
  for (int64_t i = 0; i < all->places.count; i++)
    if (all->level_count <= all->places.at[i].level)
      all->level_count = all->places.at[i].level + 1;
  free (all->ends);
  all->ends = ncx_allocate ((size_t)all->level_count + 1, sizeof *all->ends);
  for (int64_t i = 0; i < all->places.count; i++)
    all->ends[all->places.at[i].level + 1]++;
  for (uint32_t level = 1; level < all->level_count; level++)
    all->ends[level] += all->ends[level - 1];
}

static void
sort_places (struct ncx_equations *all)
{
  count_levels (all);
  all->order = ncx_allocate ((size_t)all->places.count, sizeof (void *));
  for (int64_t i = 0; i < all->places.count; i++)
    all->order[all->ends[all->places.at[i].level]++] = &all->places.at[i];
}

static bool
is_wide (int64_t places)
{
  return places >= (ncx_settings.min_work ? MIN_SHARED_PLACES : 2);
}

static void
share (struct step_run *run, int64_t count, ncx_pool_task *task)
{
  bool is_shared = run->has_pool && is_wide (count) && count < INT32_MAX;
  run->used_pool |= is_shared;
  if (is_shared)
    ncx_pool_share (count, false, task, run);
  else
    task (run, 0, 0, count);
}

static void
try_places (void *data, int worker, int64_t first, int64_t end)
{
  struct step_run *run = data;
  struct ncx_step step
      = { .all = run->all, .args = run->call->args, .is_by_level = true };
  if (worker)
    errno = 0;
  for (int64_t i = first; i < end; i++)
    if (!ncx_step_try (&step, run->all->order[run->first + i]))
      run->is_put_off = true;
  if (worker && errno)
    run->error = errno;
}

/* Returns whether all places were solved.  */

static bool
solve_by_level (struct step_run *run)
{
  struct ncx_equations *all = run->all;
  if (!all->sources)
    make_sources (all);
  if (!all->order)
    sort_places (all);
  for (uint32_t level = 0; level < all->level_count; level++)
    {
      share (run, all->ends[level] - run->first, try_places);
      run->first = all->ends[level];
    }
  if (run->error)
    errno = run->error;
  return !run->is_put_off;
}

static void
store_places (void *data, int worker, int64_t first, int64_t end)
{
  (void)worker;
  struct step_run *run = data;
  for (int64_t i = first; i < end; i++)
    {
      struct ncx_step_place *place = &run->all->places.at[i];
      if (!run->stores[place->is_state])
        continue;
      if (place->assigner != NCX_NONE && place->size == sizeof (double))
        memcpy (place->address, &place->value, sizeof (double));
      else if (place->assigner != NCX_NONE)
        memcpy (place->address, &place->value, place->size);
      ncx_step_place_reset (place);
    }
}

static void
store (struct step_run *run, bool others, bool state)
{
  run->stores[0] = others;
  run->stores[1] = state;
  share (run, run->all->places.count, store_places);
}

/* Equations that take turns to read each other raise each other for ever.  */

static bool
has_outgrown (const struct ncx_equations *all)
{
  return all->level_count > 2 * all->places.count + 16;
}

/* Threads go by level, which light equations in passes may beat anyway.  */

static bool
may_share (const struct step_run *run)
{
  struct ncx_equations *all = run->all;
  if (!all->has_levels || !is_wide (all->places.count))
    return false;
  return !ncx_settings.min_work
         || (all->steps_alone >= STEPS_ALONE
             && (!run->has_passes || ncx_settings.repeats
                 || all->alone * ncx_pool_size ()
                        > all->instances.count * INSTANCE_TIME)
             && ncx_governor_allows (&all->sharing, 1));
}

/* A step after the first has taken SPENT nanoseconds.  */

static void
judge_threads (const struct step_run *run, int64_t spent)
{
  struct ncx_equations *all = run->all;
  if (run->used_pool || (run->has_pool && run->has_passes))
    ncx_governor_record (&all->sharing, 1, spent, all->alone);
  else if (!all->steps_alone++ || spent < all->alone)
    all->alone = spent;
}

static bool
goes_by_passes (const struct step_run *run)
{
  return run->has_passes && !run->has_pool;
}

/* Give all places their values, except that those of `state' variables wait
   for the output, if there is any.  */

static void
solve (struct step_run *run)
{
  struct ncx_equations *all = run->all;
  struct ncx_passes *passes = &all->passes;
  if (goes_by_passes (run))
    return ncx_passes_run (passes, run->call, 0,
                           run->call->observe ? passes->before_output
                                              : passes->count);
  if (!all->has_levels || !solve_by_level (run))
    {
      ncx_equations_solve (all, run->call->args);
      free (all->order);
      all->order = NULL;
    }
  store (run, true, !run->call->observe);
}

/* Do the output and then the rest.  Returns the nanoseconds of the output, if
   the step IS_TIMED.  */

static int64_t
observe (struct step_run *run, bool is_timed)
{
  struct ncx_passes *passes = &run->all->passes;
  int64_t start = is_timed ? ncx_clock () : 0;
  run->call->observe (run->call->args);
  int64_t spent = is_timed ? ncx_clock () - start : 0;
  if (goes_by_passes (run))
    ncx_passes_run (passes, run->call, passes->before_output, passes->count);
  else
    store (run, false, true);
  return spent;
}

static void
run_step (struct step_run *run, struct ncx_line *line)
{
  struct ncx_equations *all = run->all;
  if (!ncx_equations_hold (all, run->call) || has_outgrown (all))
    {
      ncx_equations_release (all);
      ncx_equations_list (all, run->call);
      ncx_profile_count (line, NCX_COUNT_PLANS, 1);
    }
  bool had_passes = all->passes.steps;
  run->has_passes = all->has_levels && ncx_passes_prepare (all, run->call);
  if (run->has_passes != had_passes)
    all->steps_alone = 0;
  bool is_timed = all->has_levels && all->places.count >= MIN_SHARED_PLACES;
  int64_t start = is_timed ? ncx_clock () : 0;
  run->has_pool = may_share (run) && ncx_pool_acquire ();
  solve (run);
  if (run->call->observe)
    start += observe (run, is_timed);
  if (is_timed)
    judge_threads (run, ncx_clock () - start);
  if (run->has_pool)
    ncx_pool_release ();
}

/* A thread takes the plan for as long as it uses it; another makes its own. */

void
ncx_step_solve (void **plan, const struct ncx_step_call *call)
{
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (ncx_step_solve, plan, call);
      return;
    }
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_line *line = ncx_profile_line (call->file, (int)call->line);
  int64_t start = line ? ncx_clock () : 0;
  struct step_run run
      = { .all = __atomic_exchange_n (plan, NULL, __ATOMIC_ACQ_REL),
          .call = call };
  if (!run.all)
    run.all = ncx_allocate (1, sizeof *run.all);
  run_step (&run, line);
  int passes = goes_by_passes (&run) ? run.all->passes.count : 0;
  struct ncx_equations *other
      = __atomic_exchange_n (plan, run.all, __ATOMIC_ACQ_REL);
  if (other)
    ncx_equations_release (other);
  free (other);
  if (!line)
    return;
  ncx_profile_count (line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (
      line, run.used_pool ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE, 1);
  ncx_profile_count (line, NCX_COUNT_PASSES, passes);
  ncx_profile_count (line, NCX_COUNT_TIME, ncx_clock () - start);
}
