/* Running the tasks of a `tasks' block ahead of the branches that decide them;
   fork.h defines an attempt.

   The start, confirm and stop conditions are found by passing through the
   block's clone without running any task.  A task that has ended gives its
   results; a branch that awaits one is tried both ways.  What such passes meet
   can start, and a running attempt that they no longer meet is stopped.  In

     if (f (x)) y = g (x); else y = h (x);

   all three start at once, and when f ends, g or h is stopped.  */

#include "speculate/fork.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "speculate/log.h"

enum
{
  MAX_PASSES = 16,
  HISTORY = 32 /* Outcomes of a branch after which old ones fade.  */
};

enum attempt_state
{
  READY,
  RUNNING,
  STOPPING,
  ENDED /* With a record, or failed.  */
};

struct ncx_fork_attempt
{
  int slice;
  uint64_t inputs[NCX_MAX_SLICE_VALUES];
  enum attempt_state state;
  struct ncx_clone *runner;
  const struct ncx_record *_Atomic record;
  /* Of the likeliest pass that meets it; CHANCE is 0 if none does.  */
  double chance;
  unsigned flips;
  bool is_confirmed;
};

struct ncx_fork
{
  pthread_mutex_t lock;
  pthread_cond_t news;
  struct ncx_fork_attempt attempts[NCX_MAX_ATTEMPTS];
  atomic_int attempt_count;
  bool is_surveyed;
  int running, stopped, overflowed;

  unsigned decided, truths; /* Of the branches, so far.  */
  float counts[NCX_MAX_BRANCHES][2];
};

struct ncx_fork *
ncx_fork_new (void)
{
  struct ncx_fork *fork = ncx_allocate (1, sizeof *fork);
  pthread_mutex_init (&fork->lock, NULL);
  pthread_cond_init (&fork->news, NULL);
  return fork;
}

void
ncx_fork_free (struct ncx_fork *fork)
{
  free (fork);
}

void
ncx_fork_reset (struct ncx_fork *fork)
{
  fork->attempt_count = fork->stopped = fork->overflowed = 0;
  fork->decided = fork->truths = 0;
  fork->is_surveyed = false;
}

void
ncx_fork_conclude (struct ncx_fork *fork, struct ncx_line *line)
{
  for (int i = 0; i < NCX_MAX_BRANCHES; i++)
    if (fork->decided >> i & 1)
      {
        fork->counts[i][0] -= fork->counts[i][0] / HISTORY;
        fork->counts[i][1] -= fork->counts[i][1] / HISTORY;
        fork->counts[i][fork->truths >> i & 1]++;
      }
  /* Whether a thread had got to an unwanted attempt is a matter of timing.  */
  for (int i = 0; i < fork->attempt_count; i++)
    fork->stopped += fork->attempts[i].state == READY;
  ncx_profile_count (line, NCX_COUNT_STOPPED, fork->stopped);
  if (fork->overflowed)
    ncx_profile_fallback (line, NCX_FALLBACK_MEMORY, (int[]){ 0, 0 });
}

const struct ncx_record *
ncx_fork_record (const struct ncx_fork *fork, int number, int slice)
{
  const struct ncx_fork_attempt *attempt = &fork->attempts[number];
  return number < fork->attempt_count && attempt->slice == slice
             ? attempt->record
             : NULL;
}

bool
ncx_clone_branch (struct ncx_clone *clone, int branch, bool truth)
{
  struct ncx_fork *fork = clone->speculation->fork;
  struct ncx_pass *pass = &clone->pass;
  unsigned bit = 1u << branch;
  if (!(clone->speculation->plan.branch_needs[branch] & pass->waiting))
    {
      if (!pass->attempt && !pass->open)
        {
          fork->decided |= bit;
          fork->truths |= truth ? bit : 0;
        }
      return truth;
    }
  const float *counts = fork->counts[branch];
  bool way = (counts[1] >= counts[0]) != (pass->flips >> branch & 1);
  pass->open |= bit;
  pass->chance *= (counts[way] + 0.5) / (counts[0] + counts[1] + 1);
  return way;
}

/* The attempt for SLICE with these INPUTS and the memory that CLONE sees.  */

static struct ncx_fork_attempt *
find_attempt (struct ncx_clone *clone, int slice, const uint64_t *inputs)
{
  struct ncx_fork *fork = clone->speculation->fork;
  const struct ncx_slice_shape *shape
      = &clone->speculation->plan.slices[slice];
  for (int i = 0; i < fork->attempt_count; i++)
    {
      struct ncx_fork_attempt *attempt = &fork->attempts[i];
      const struct ncx_record *record = attempt->record;
      if (attempt->slice == slice
          && ncx_words_equal (attempt->inputs, inputs, shape->input_count)
          && (!record || ncx_log_holds (clone, record, shape)))
        return attempt;
    }
  return NULL;
}

/* A survey has met SLICE with known INPUTS, and no result.  ATTEMPT may be
   NULL.  */

static void
meet (struct ncx_clone *clone, struct ncx_fork_attempt *attempt, int slice,
      const uint64_t *inputs)
{
  struct ncx_fork *fork = clone->speculation->fork;
  const struct ncx_guess_plan *plan = &clone->speculation->plan;
  if (!attempt && fork->attempt_count < NCX_MAX_ATTEMPTS
      && !(plan->left >> slice & 1))
    {
      attempt = &fork->attempts[fork->attempt_count];
      *attempt = (struct ncx_fork_attempt){ .slice = slice };
      ncx_words_copy (attempt->inputs, inputs,
                      plan->slices[slice].input_count);
      fork->attempt_count++;
    }
  if (attempt && clone->pass.chance > attempt->chance)
    {
      attempt->chance = clone->pass.chance;
      attempt->flips = clone->pass.flips;
      attempt->is_confirmed = !clone->pass.open && plan->certain >> slice & 1;
    }
}

bool
ncx_fork_begin (struct ncx_clone *clone, int slice, uint64_t *values)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  const struct ncx_slice_shape *shape = &speculation->plan.slices[slice];
  struct ncx_pass *pass = &clone->pass;
  if (!(shape->needs & pass->waiting))
    {
      struct ncx_fork_attempt *attempt = find_attempt (clone, slice, values);
      if (attempt && attempt == pass->attempt)
        {
          ncx_record_open (clone, slice, values);
          return true;
        }
      if (attempt && attempt->record)
        {
          ncx_record_adopt (clone, slice, attempt->record, values);
          return false;
        }
      if (!pass->attempt)
        meet (clone, attempt, slice, values);
    }
  pass->waiting |= 1u << slice;
  ncx_words_copy (values, speculation->predictors[0][slice].outputs,
                  shape->output_count);
  return false;
}

void
ncx_fork_end (struct ncx_clone *clone, const struct ncx_record *record)
{
  clone->pass.attempt->record = record;
  ncx_shield_escape ();
}

/* Go through the block, taking the less likely way at the open branches in
   FLIPS, and run ATTEMPT on the way unless that is NULL.  */

static void
make_pass (struct ncx_clone *clone, struct ncx_fork_attempt *attempt,
           unsigned flips)
{
  clone->pass
      = (struct ncx_pass){ .attempt = attempt, .flips = flips, .chance = 1 };
  ncx_clone_walk (clone);
}

/* Find the attempts that are wanted now, and their chances, by passes that run
   nothing.  Ways with fewer unlikely turns come first.  */

static void
survey (struct ncx_clone *clone)
{
  struct ncx_fork *fork = clone->speculation->fork;
  unsigned ways[MAX_PASSES] = { 0 };
  for (int i = 0; i < fork->attempt_count; i++)
    fork->attempts[i].chance = 0;
  clone->shelter.is_patient = false;
  ncx_shelter_allow (&clone->shelter, clone->speculation->timeout);
  for (int next = 0, count = 1; next < count; next++)
    {
      make_pass (clone, NULL, ways[next]);
      for (int i = 0; i < NCX_MAX_BRANCHES && count < MAX_PASSES; i++)
        if (clone->pass.open >> i & 1 && ways[next] >> i == 0)
          ways[count++] = ways[next] | 1u << i;
    }
  fork->is_surveyed = true;
}

/* Stop the running attempts that are no longer wanted, and lift the time limit
   while a confirmed one runs.  A confirmed attempt takes as long as it would
   in the user's code, and guesses may take as long as it does.  */

static void
supervise (struct ncx_fork *fork)
{
  bool is_patient = false;
  for (int i = 0; i < fork->attempt_count; i++)
    {
      struct ncx_fork_attempt *attempt = &fork->attempts[i];
      if (attempt->state == RUNNING && attempt->chance == 0
          && !attempt->record)
        {
          attempt->state = STOPPING;
          fork->stopped++;
          ncx_shelter_stop (&attempt->runner->shelter);
        }
      is_patient |= attempt->state == RUNNING && attempt->is_confirmed;
    }
  for (int i = 0; i < fork->attempt_count; i++)
    if (fork->attempts[i].state == RUNNING)
      fork->attempts[i].runner->shelter.is_patient = is_patient;
}

static struct ncx_fork_attempt *
likeliest_attempt (struct ncx_fork *fork)
{
  struct ncx_fork_attempt *best = NULL;
  for (int i = 0; i < fork->attempt_count; i++)
    if (fork->attempts[i].state == READY
        && fork->attempts[i].chance > (best ? best->chance : 0))
      best = &fork->attempts[i];
  return best;
}

static void
run_attempt (struct ncx_clone *clone, struct ncx_fork_attempt *attempt)
{
  struct ncx_fork *fork = clone->speculation->fork;
  unsigned flips = attempt->flips;
  attempt->state = RUNNING;
  attempt->runner = clone;
  fork->running++;
  supervise (fork);
  pthread_mutex_unlock (&fork->lock);

  ncx_shelter_allow (&clone->shelter, clone->speculation->timeout);
  make_pass (clone, attempt, flips);

  pthread_mutex_lock (&fork->lock);
  if (attempt->state == STOPPING)
    ncx_shelter_await_stop (&clone->shelter);
  attempt->state = ENDED;
  fork->running--;
  fork->overflowed += clone->is_full;
  survey (clone);
  supervise (fork);
  pthread_cond_broadcast (&fork->news);
}

void
ncx_fork_serve (struct ncx_clone *clone)
{
  struct ncx_fork *fork = clone->speculation->fork;
  pthread_mutex_lock (&fork->lock);
  if (!fork->is_surveyed)
    survey (clone);
  for (struct ncx_fork_attempt *attempt;
       (attempt = likeliest_attempt (fork)) || fork->running;)
    if (attempt)
      run_attempt (clone, attempt);
    else
      pthread_cond_wait (&fork->news, &fork->lock);
  pthread_mutex_unlock (&fork->lock);
}
