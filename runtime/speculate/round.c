/* Running the tasks of a group in place, each as soon as the earlier ones
   that it needs or meets have ended.  A group that is reached from a task
   offers its own tasks to the same threads.  */

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/governor.h"
#include "profile/profile.h"
#include "speculate/claims.h"
#include "speculate/output.h"
#include "speculate/shield.h"
#include "core/unhooked.h"
#include "threads/handlers.h"
#include "threads/pool.h"
#include "threads/stack.h"
#include "threads/jumps.h"

/* Each level of nesting about doubles the tasks to balance with, and their
   cost.  */
enum
{
  FIRST_SPARE_LEVELS = 8,
  MOST_SPARE_LEVELS = 10,
  LEAST_TASK = 100000, /* Nanoseconds.  */
  NAP = 16 /* Executions between readings of the clock while resting.  */
};

struct state
{
  int64_t countdown;
  int64_t busy_time; /* Of the last outermost round that was shared.  */
  struct ncx_governor governor; /* Its unit of work is the nanosecond.  */
  int64_t asked;                /* When it was last consulted.  */
} __attribute__ ((may_alias));

_Static_assert(sizeof (struct state) <= sizeof (struct ncx_task_group_state),
               "generated code reserves the state");

struct round
{
  const struct ncx_task_group *group;
  ncx_task_group_code *code;
  struct ncx_frame *frame;
  struct ncx_line *line;
  int depth;
  int levels; /* How many more rounds may nest in its tasks.  */
  /* Sets of tasks.  ENDED includes those that the user's code ran.  */
  uint64_t ended, started, claimed, barred;
  uint64_t early;      /* Those behind output that is yet to be made.  */
  uint64_t *conflicts; /* For each task, the earlier ones that it meets.  */
  struct ncx_claims *claims;
  int overlap[2]; /* The lines of two costly tasks that met.  */
  int64_t busy_time;
  struct round *next;
};

/* Only the holder of the pool and its workers use these.  */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER;
static struct round *open_rounds;

/* The round of the innermost shared task that this thread is inside.  */
static _Thread_local const struct round *enclosing;

static uint64_t
bit (int task)
{
  return UINT64_C (1) << task;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): TASK is declared.  */
#define FOR_EACH_TASK(task, set)                                              \
  for (uint64_t task##_rest = (set), task = 0;                                \
       task##_rest && (task = __builtin_ctzll (task##_rest), true);           \
       task##_rest &= task##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The tasks of GROUP that have FLAG.  */

static uint64_t
flagged (const struct ncx_task_group *group, int flag)
{
  uint64_t set = 0;
  for (int task = 0; task < group->task_count; task++)
    set |= group->tasks[task].flags & flag ? bit (task) : 0;
  return set;
}

/* Claims that rest on memory which an earlier task has yet to write are
   thrown away, and found again later.  */

static void
find_claims (struct round *round, int task)
{
  const struct ncx_macrotask *tasks = round->group->tasks;
  struct ncx_claims *claims = &round->claims[task];
  uint64_t rivals = tasks[task].may_meet & ~round->ended;
  if (tasks[task].claims_need & ~round->ended || rivals & ~round->claimed)
    return;
  ncx_claims_find (claims, round->code, round->frame, task, rivals);
  round->conflicts[task] = tasks[task].needs;
  FOR_EACH_TASK (rival, rivals)
    if (ncx_claims_overwrite (&round->claims[rival], claims, NCX_CLAIM_BASIS))
      return;
    else if (ncx_claims_conflict (&round->claims[rival], claims))
      {
        round->conflicts[task] |= bit ((int)rival);
        if (tasks[task].flags & tasks[rival].flags & NCX_MACROTASK_COSTLY)
          {
            round->overlap[0] = tasks[rival].line;
            round->overlap[1] = tasks[task].line;
          }
      }
  round->claimed |= bit (task);
}

/* The tasks that may start now.  Claims are made as soon as they can be.  */

static uint64_t
ready_tasks (struct round *round)
{
  uint64_t ready = 0;
  for (int task = 0; task < round->group->task_count; task++)
    {
      if (round->frame->signal && task > round->frame->faulty)
        break;
      if (!((round->claimed | round->ended) & bit (task)))
        find_claims (round, task);
      if (round->claimed & bit (task)
          && !(round->conflicts[task] & ~round->ended))
        ready |= bit (task);
    }
  return ready & ~(round->started | round->barred);
}

struct attempt
{
  const struct round *round;
  int task, error, signal;
};

static void
make_attempt (void *data)
{
  struct attempt *attempt = data;
  errno = 0;
  attempt->round->code (attempt->round->frame, attempt->task, NULL);
  attempt->error = errno;
}

/* Run TASK, over the net if it passes output.  */

static struct attempt
run (const struct round *round, int task)
{
  struct attempt attempt = { .round = round, .task = task };
  if (round->early & bit (task))
    attempt.signal = ncx_net_run (make_attempt, &attempt);
  else
    make_attempt (&attempt);
  return attempt;
}

/* A fault waits in the frame for the user's code to come to its task.  */

static void
finish (struct round *round, struct attempt attempt)
{
  struct ncx_frame *frame = round->frame;
  int task = attempt.task;
  round->started |= bit (task);
  round->ended |= bit (task);
  frame->done |= (int64_t)bit (task);
  frame->errors[task] = (uint8_t)attempt.error;
  if (attempt.signal && (!frame->signal || task < frame->faulty))
    {
      frame->signal = attempt.signal;
      frame->faulty = task;
      round->barred |= ~(bit (task) - 1);
    }
}

/* Run TASK beside others.  The lock is held, but not meanwhile.  */

static void
run_shared (struct round *round, int task)
{
  const struct round *outer = enclosing;
  int64_t start = ncx_clock ();
  round->started |= bit (task);
  pthread_mutex_unlock (&lock);
  enclosing = round;
  struct attempt attempt = run (round, task);
  enclosing = outer;
  if (round->group->tasks[task].flags & NCX_MACROTASK_COSTLY)
    {
      ncx_profile_count (round->line, NCX_COUNT_TASKS, 1);
      ncx_trace_event (round->line, "task", start);
    }
  pthread_mutex_lock (&lock);
  round->busy_time += ncx_clock () - start;
  finish (round, attempt);
  pthread_cond_broadcast (&news);
}

/* Run one task of OWN, or else of a round that is nested at least as deeply,
   which bounds the stack.  False if none is ready.  */

static bool
run_any (struct round *own)
{
  struct round *round = own;
  for (struct round *next = open_rounds; round;
       next = next ? next->next : NULL)
    {
      uint64_t ready = round->depth >= own->depth ? ready_tasks (round) : 0;
      if (ready)
        {
          run_shared (round, __builtin_ctzll (ready));
          return true;
        }
      round = next;
    }
  return false;
}

/* Run tasks until ROUND has none that is ready or running.  */

static void
serve (struct round *round)
{
  while (round->started & ~round->ended || ready_tasks (round))
    if (!run_any (round))
      pthread_cond_wait (&news, &lock);
}

static void
serve_as_worker (void *data, int worker, int64_t first, int64_t end)
{
  (void)worker;
  (void)first;
  (void)end;
  pthread_mutex_lock (&lock);
  serve (data);
  pthread_mutex_unlock (&lock);
}

/* Offer the tasks of ROUND to the threads of the rounds around it.  */

static void
serve_nested (struct round *round)
{
  pthread_mutex_lock (&lock);
  round->next = open_rounds;
  open_rounds = round;
  pthread_cond_broadcast (&news);
  serve (round);
  struct round **link = &open_rounds;
  while (*link != round)
    link = &(*link)->next;
  *link = round->next;
  pthread_mutex_unlock (&lock);
}

/* Run the cheap tasks that are in the way, and return the ready rest.  */

static uint64_t
clear_the_way (struct round *round)
{
  uint64_t costly = flagged (round->group, NCX_MACROTASK_COSTLY), ready;
  while ((ready = ready_tasks (round)) & ~costly)
    FOR_EACH_TASK (task, ready & ~costly)
      if (!(round->barred & bit ((int)task)))
        finish (round, run (round, (int)task));
  return ready;
}

/* A signal handler has jumped out of the outermost ROUND, and the workers are
   gone, wherever they were.  */

static void
forget_rounds (void *round)
{
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  news = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  open_rounds = NULL;
  enclosing = NULL;
  if (((const struct round *)round)->early)
    ncx_net_fold ();
}

/* A task with nests gives up the pool only if there are tasks for all threads.
   Returns whether any ran at once.  */

static bool
play (struct round *round)
{
  uint64_t ready = clear_the_way (round);
  if (__builtin_popcountll (ready) < ncx_pool_size () && !enclosing)
    round->barred |= flagged (round->group, NCX_MACROTASK_HAS_NESTS);
  if (__builtin_popcountll (ready & ~round->barred) < 2)
    {
      if (round->overlap[0])
        ncx_profile_fallback (round->line, NCX_FALLBACK_OVERLAP,
                              round->overlap);
      return false;
    }
  if (enclosing)
    serve_nested (round);
  else if (round->early || ncx_pool_acquire ())
    {
      struct _pthread_cleanup_buffer on_jump;
      _pthread_cleanup_push (&on_jump, forget_rounds, round);
      ncx_pool_share (ncx_pool_size (), true, serve_as_worker, round);
      _pthread_cleanup_pop (&on_jump, false);
      if (!round->early)
        ncx_pool_release ();
    }
  else
    return false;
  return true;
}

/* Tasks may pass output only over the net, for which the pool is held
   throughout.  */

static bool
play_past_output (struct round *round)
{
  uint64_t prints
      = flagged (round->group, NCX_MACROTASK_PRINTS) & ~round->ended;
  uint64_t early = prints ? ~(bit (__builtin_ctzll (prints)) - 1) : 0;
  if (!(early & ~round->barred & flagged (round->group, NCX_MACROTASK_COSTLY))
      || enclosing || !ncx_pool_acquire ())
    {
      round->barred |= early;
      return play (round);
    }
  round->early = early;
  ncx_net_spread ();
  bool was_shared = play (round);
  ncx_net_fold ();
  ncx_pool_release ();
  return was_shared;
}

static void
note_writes (const struct round *round)
{
  FOR_EACH_TASK (task, round->started & round->claimed)
    for (int i = 0; i < round->claims[task].counts[NCX_CLAIM_WRITE]; i++)
      ncx_memory_note_write (round->claims[task].extents[NCX_CLAIM_WRITE][i]);
}

static int
log2_of (int64_t number)
{
  return 63 - __builtin_clzll ((uint64_t)number | 1);
}

/* The cut-off: how deeply rounds may nest in an outermost one.  It grows with
   the threads, and is lower once the work is known to be short.  */

static int
levels_for (const struct state *state)
{
  int for_threads = log2_of (ncx_pool_size ());
  if (!state->busy_time || ncx_settings.min_work == 0)
    return for_threads + FIRST_SPARE_LEVELS;
  int affordable = log2_of (state->busy_time / LEAST_TASK);
  int most = for_threads + MOST_SPARE_LEVELS;
  return affordable < most ? affordable : most;
}

/* Run what can be run of ROUND, and tell the governor what that gained.  */

static void
hold_round (struct state *state, struct round *round, int64_t start)
{
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (hold_round, state, round, start);
      return;
    }
  int count = round->group->task_count;
  round->depth = enclosing ? enclosing->depth + 1 : 0;
  round->levels = enclosing ? enclosing->levels - 1 : levels_for (state);
  round->started = round->ended;
  round->barred = flagged (round->group, NCX_MACROTASK_LEFT);
  round->conflicts = ncx_allocate (count, sizeof *round->conflicts);
  round->claims = ncx_reallocate (NULL, count, sizeof *round->claims);
  bool was_shared = play_past_output (round);
  note_writes (round);
  free (round->conflicts);
  free (round->claims);

  int64_t now = ncx_clock ();
  if (!enclosing && was_shared)
    state->busy_time = round->busy_time;
  if (!enclosing)
    {
      ncx_governor_record (&state->governor, round->busy_time + 1, now - start,
                           round->busy_time + 1);
      state->asked = now;
    }
  ncx_profile_count (round->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (round->line,
                     was_shared ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE, 1);
  ncx_profile_count (round->line, NCX_COUNT_TIME, now - start);
}

/* A handler must find the state that the sequential program would leave it,
   and run on the user's thread.  */

bool
ncx_task_group_rests (struct ncx_task_group_state *words)
{
  struct state *state = (struct state *)words;
  if (enclosing)
    return enclosing->levels == 0;
  if (state->countdown-- > 0)
    return true;
  int64_t now = ncx_clock ();
  bool is_allowed = ncx_governor_allows (&state->governor, now - state->asked);
  state->asked = now;
  state->countdown = ncx_pool_size () == 1 ? INT64_MAX : is_allowed ? 0 : NAP;
  if (state->countdown || !ncx_memory_is_at_hand ())
    return true;
  if (!ncx_faults_are_handled () && !ncx_handlers_that_jump ()
      && ncx_output_is_apart ())
    return false;
  state->countdown = NAP;
  return true;
}

bool
ncx_task_group_take (struct ncx_task_group_state *words,
                     const struct ncx_task_group *group,
                     ncx_task_group_code *code, struct ncx_frame *frame,
                     int task, const char *file)
{
  struct state *state = (struct state *)words;
  uint64_t ended = (uint64_t)frame->done | (bit (task) - 1);
  if (!(ended & bit (task)) && !frame->signal
      && group->tasks[task].flags & NCX_MACROTASK_COSTLY
      && flagged (group, NCX_MACROTASK_COSTLY) & ~(ended | bit (task)))
    {
      int error = errno;
      if (!ncx_task_group_rests (words))
        hold_round (
            state,
            &(struct round){ .group = group,
                             .code = code,
                             .frame = frame,
                             .line = ncx_profile_line (file, group->line),
                             .ended = ended },
            ncx_clock ());
      else if (!((uint64_t)frame->done >> task))
        frame->done = NCX_TASK_GROUP_RESTS;
      errno = error;
    }
  if (frame->done == NCX_TASK_GROUP_RESTS
      || !((uint64_t)frame->done & bit (task)))
    return false;
  if (frame->signal && frame->faulty == task)
    ncx_fault_deliver (frame->signal);
  if (frame->errors[task])
    errno = frame->errors[task];
  return true;
}
