/* The user's side of speculation: having a window of iterations computed
   ahead, and taking the records that turn out right.  Nothing is held between
   calls, so the loop may be left in any way.  */

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "profile/profile.h"
#include "speculate/fork.h"
#include "speculate/pace.h"
#include "speculate/tactic.h"
#include "core/unhooked.h"
#include "threads/pool.h"

/* Times are nanoseconds.  */
enum
{
  WINDOW_TIME = 1000000,
  LEAST_TIMEOUT = 2000000,
  BLOCK_TIMEOUT = 50000000,
  MOST_BLOCK_TIMEOUT = 2000000000,
  ACCESS_TIME = 10, /* What logging adds to a slice.  */
  FIRST_LENGTH = 32,
  PREFETCH_TRIPS = 6,
  PATIENCE = 6 /* Iterations in a row with only wrong guesses.  */
};

struct ncx_window_of_guesses
{
  struct ncx_haunt haunt;
  struct ncx_pace pace;
  struct ncx_tactics tactics;
  struct ncx_line *line;
  struct ncx_ghost *ghosts; /* One for each thread of the pool.  */
  int ghost_count;
  struct ncx_guess_state *state;
  struct ncx_window_of_guesses *next; /* Of the same thread.  */

  bool is_unsettled;
  bool had_memory; /* Its ghosts read what the user's code would have.  */
  int trip, next_length;
  int rounding;
  int64_t start, ready; /* When its ghosts began, and ended.  */
  int64_t kept, dropped, saved_time;
  bool second_was_right;
  int last_bad_trip, bad_trips;
  const struct ncx_record *last_kept[NCX_MAX_SLICES];
  const struct ncx_record *_Atomic records[];
};

typedef struct ncx_window_of_guesses window_t;

int64_t ncx_guess_floor = 1;

__attribute__ ((constructor (102))) static void
publish_floor (void)
{
  ncx_guess_floor = ncx_settings.min_work;
}

/* The compiler takes output to these to change none of the user's memory.  */
static const FILE *first_stdout, *first_stderr;

__attribute__ ((constructor (102))) static void
note_streams (void)
{
  first_stdout = stdout;
  first_stderr = stderr;
}

static pthread_key_t windows_key;

static void
free_windows (void *first)
{
  for (window_t *window = first, *next; window; window = next)
    {
      next = window->next;
      *window->state = (struct ncx_guess_state){ 0 };
      for (int i = 0; i < window->ghost_count; i++)
        ncx_ghost_release (&window->ghosts[i]);
      ncx_fork_free (window->haunt.fork);
      free (window->ghosts);
      free (window);
    }
}

static void
make_key (void)
{
  if (pthread_key_create (&windows_key, free_windows) != 0)
    ncx_fatal (NULL, 0, "no thread-specific key is left for speculation");
}

static window_t *
window_new (struct ncx_guess_state *state, const struct ncx_guess_plan *plan,
            const char *file, int line)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const struct ncx_guess_shape *shape = &plan->shape;
  size_t slots = shape->is_block ? 0
                                 : (size_t)NCX_MAX_TRIPS * NCX_VARIANTS
                                       * shape->slice_count;
  window_t *window
      = ncx_allocate (1, sizeof *window + slots * sizeof (void *));
  window->state = state;
  window->haunt.plan = *plan;
  window->haunt.fork = shape->is_block ? ncx_fork_new () : NULL;
  window->haunt.records = window->records;
  window->haunt.timeout = BLOCK_TIMEOUT;
  window->next_length = FIRST_LENGTH;
  window->line = ncx_profile_line (file, line);
  pthread_once (&once, make_key);
  window->next = pthread_getspecific (windows_key);
  pthread_setspecific (windows_key, window);
  return window;
}

/* The outputs of the last right guesses stand for those not yet computed, and
   the ones before are the next likeliest.  A pair that has worked stays.  */

static void
learn_habits (window_t *window)
{
  const struct ncx_guess_shape *shape = &window->haunt.plan.shape;
  for (int i = 0; i < shape->slice_count && !window->second_was_right; i++)
    {
      const struct ncx_record *record = window->last_kept[i];
      struct ncx_habit *habit = &window->haunt.habits[0][i];
      if (!record)
        continue;
      const uint64_t *outputs = record->words + shape->slices[i].input_count;
      int count = shape->slices[i].output_count;
      if (!ncx_words_equal (habit->outputs, outputs, count))
        window->haunt.habits[1][i] = *habit;
      habit->is_known = true;
      ncx_words_copy (habit->outputs, outputs, count);
    }
}

/* The share of the window's slices that were taken.  */

static double
hit_rate (const window_t *window, bool was_entered)
{
  double used = was_entered || window->trip >= window->haunt.length
                    ? 1
                    : (window->trip + 1.0) / window->haunt.length;
  int64_t met = window->kept + window->dropped;
  return met ? used * (double)window->kept / (double)met : 1;
}

/* If the loop was left within the window, the time since includes other code,
   and the share of right guesses must stand in for it.  */

static int64_t
gain_of (const window_t *window, bool was_entered, int64_t now)
{
  int64_t plain = (window->trip + 1) * window->pace.trip_time;
  int64_t ahead = window->ready - window->start;
  if (window->haunt.fork)
    return window->saved_time - ahead;
  if (!was_entered)
    return plain - (now - window->start);
  return window->kept
             ? plain * window->kept / (window->kept + window->dropped) - ahead
             : -ahead;
}

static void
settle (window_t *window, bool was_entered, int64_t now)
{
  window->is_unsettled = false;
  ncx_pace_settle (&window->pace, gain_of (window, was_entered, now), now);
  learn_habits (window);
  if (!window->haunt.fork)
    ncx_tactics_learn (&window->tactics, hit_rate (window, was_entered));
  window->next_length = 2 * (window->trip + 1) > window->next_length / 2
                            ? 2 * (window->trip + 1)
                            : window->next_length / 2;
  if (window->haunt.timed_out
      && window->haunt.timeout < MOST_BLOCK_TIMEOUT / 2)
    window->haunt.timeout *= 2;
}

static void
size_window (window_t *window)
{
  struct ncx_haunt *haunt = &window->haunt;
  int64_t threads = window->ghost_count, trip_time = window->pace.trip_time;
  int64_t length = WINDOW_TIME * threads / trip_time;
  length = length < window->next_length ? length : window->next_length;
  length = length > 2 * threads ? length : 2 * threads;
  length = length < NCX_MAX_TRIPS ? length : NCX_MAX_TRIPS;
  haunt->length = (int)length;
  haunt->timeout = LEAST_TIMEOUT + 4 * length * trip_time;
  ncx_tactics_apply (&window->tactics, haunt, window->ghost_count, trip_time);
  memset ((void *)window->records, 0,
          sizeof (void *) * haunt->length * haunt->variants
              * haunt->plan.shape.slice_count);
}

static void
make_ghosts (window_t *window)
{
  window->ghost_count = ncx_pool_size ();
  window->ghosts = ncx_allocate (window->ghost_count, sizeof *window->ghosts);
  for (int i = 0; i < window->ghost_count; i++)
    ncx_ghost_init (&window->ghosts[i], &window->haunt);
}

static void
reset (window_t *window)
{
  struct ncx_haunt *haunt = &window->haunt;
  if (!window->ghosts)
    make_ghosts (window);
  for (int i = 0; i < window->ghost_count; i++)
    window->ghosts[i].free = window->ghosts[i].words;
  haunt->length = 1;
  if (haunt->fork)
    ncx_fork_reset (haunt->fork);
  else
    size_window (window);
  haunt->timed_out = false;
  haunt->is_doubtful = haunt->was_doubted;
  ncx_seeds_read (&haunt->seeds, haunt->generators);
  haunt->exceptions = fetestexcept (FE_ALL_EXCEPT);
  memset (window->last_kept, 0, sizeof window->last_kept);
  window->rounding = fegetround ();
  window->kept = window->dropped = window->saved_time = 0;
  window->trip = window->bad_trips = 0;
  window->last_bad_trip = -1;
  window->second_was_right = false;
}

static void
run_ghost (void *data, int worker, int64_t first, int64_t end)
{
  (void)end;
  window_t *window = data;
  struct ncx_ghost *ghost = &window->ghosts[worker];
  if (!ncx_shelter_enter (&ghost->shelter))
    return;
  if (window->haunt.fork)
    ncx_fork_serve (ghost);
  else
    ncx_ghost_run (ghost, (int)first, window->ghost_count);
  ncx_shelter_leave (&ghost->shelter);
}

/* The caller holds the pool, and gives it up here.  */

static void
look_ahead (window_t *window)
{
  sigset_t mask;
  ncx_shield_raise (&mask);
  reset (window);
  ncx_pool_share (window->ghost_count, true, run_ghost, window);
  ncx_shield_lower ();
  ncx_pool_release ();

  if (window->haunt.fork)
    ncx_fork_conclude (window->haunt.fork, window->line);
  window->ready = ncx_clock ();
  window->is_unsettled = true;
  ncx_profile_count (window->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (window->line, NCX_COUNT_PARALLEL, 1);
  ncx_profile_count (window->line, NCX_COUNT_TIME,
                     window->ready - window->start);
  ncx_trace_event (window->line, "guess", window->start);
  ncx_shield_admit_signals (&mask);
}

/* Settle the last window, and then open another or rest.  */

static void
turn (struct ncx_guess_state *state)
{
  window_t *window = state->window;
  int64_t now = ncx_clock ();
  bool was_entered = state->was_entered;
  state->was_entered = state->is_open = false;
  if (window->is_unsettled)
    settle (window, was_entered, now);

  int64_t rest = window->haunt.fork
                     ? ncx_pace_rest_block (&window->pace, now)
                     : ncx_pace_rest (&window->pace, was_entered, now);
  state->countdown = rest ? rest - 1 : 0;
  if (rest)
    return;
  const struct ncx_guess_plan *plan = &window->haunt.plan;
  bool all_touch = plan->touching == (1 << plan->shape.slice_count) - 1;
  window->had_memory = ncx_memory_is_at_hand () && stdout == first_stdout
                       && stderr == first_stderr;
  if ((!window->had_memory && all_touch) || !ncx_pool_acquire ())
    return ncx_pace_postpone (&window->pace, now);
  window->start = now;
  look_ahead (window);
  state->is_open = true;
}

/* Half of the records are in the caches of other cores.  */

static void
prefetch_records (const window_t *window)
{
  const struct ncx_haunt *haunt = &window->haunt;
  int trip = window->trip + PREFETCH_TRIPS;
  for (int i = 0; trip < haunt->length && i < haunt->plan.shape.slice_count;
       i++)
    __builtin_prefetch (*ncx_record_slot (haunt, trip, i, 0));
}

void
ncx_guess_advance (struct ncx_guess_state *state,
                   const struct ncx_guess_plan *plan, ncx_ghost_code *code,
                   const void *args, const char *file, int line)
{
  window_t *window = state->window;
  state->countdown = 0;
  if (state->is_open && window->trip + 1 < window->haunt.length
      && window->bad_trips < PATIENCE)
    {
      window->trip++;
      prefetch_records (window);
      return;
    }

  int error = errno;
  if (ncx_pool_size () == 1)
    state->countdown = INT64_MAX;
  else
    {
      if (!window)
        window = state->window = window_new (state, plan, file, line);
      window->haunt.code = code;
      window->haunt.args = args;
      turn (state);
    }
  errno = error;
}

void
ncx_guess_step (struct ncx_guess_state *state,
                const struct ncx_guess_shape *shape, ncx_ghost_code *code,
                const void *args, const char *file, int line)
{
  ncx_guess_advance (state, &(struct ncx_guess_plan){ .shape = *shape }, code,
                     args, file, line);
}

/* Make RECORD's stores if it is right.  The loop may have called something
   that changed the floating-point state.  One ghost's doubt holds for all.  */

static bool
replay (const window_t *window, int slice, const struct ncx_record *record,
        const uint64_t *inputs)
{
  const struct ncx_guess_plan *plan = &window->haunt.plan;
  const struct ncx_slice_shape *shape = &plan->shape.slices[slice];
  int exceptions = window->haunt.exceptions;
  if (!record || record == &ncx_no_record
      || !ncx_words_equal (record->words, inputs, shape->input_count))
    return false;
  if (window->haunt.was_doubted && !window->haunt.is_doubtful)
    return false;
  if (shape->is_floating
      && (fegetround () != window->rounding
          || fetestexcept (exceptions) != exceptions))
    return false;
  if (plan->touching & 1u << slice
      && !(window->had_memory && ncx_memory_is_at_hand ()))
    return false;
  return !record->access_count
         || ncx_accesses_replay (ncx_record_accesses (record, shape),
                                 record->access_count);
}

static const struct ncx_record *
find_record (window_t *window, int slice, const uint64_t *inputs)
{
  const struct ncx_haunt *haunt = &window->haunt;
  int count = haunt->fork ? NCX_MAX_JOBS : haunt->variants;
  for (int i = 0; i < count; i++)
    {
      const struct ncx_record *record
          = haunt->fork ? ncx_fork_record (haunt->fork, i, slice)
                        : *ncx_record_slot (haunt, window->trip, slice, i);
      if (replay (window, slice, record, inputs))
        {
          window->second_was_right |= i > 0 && !haunt->fork;
          if (i > 0 && !haunt->fork && window->line)
            ncx_profile_count (window->line, NCX_COUNT_SECOND, 1);
          return record;
        }
    }
  return NULL;
}

static bool
drop (window_t *window)
{
  window->bad_trips += window->trip != window->last_bad_trip;
  window->last_bad_trip = window->trip;
  window->dropped++;
  if (window->line)
    ncx_profile_count (window->line, NCX_COUNT_DROPPED, 1);
  return false;
}

bool
ncx_guess_take (struct ncx_guess_state *state, int slice, uint64_t *values)
{
  window_t *window = state->window;
  const struct ncx_slice_shape *shape
      = &window->haunt.plan.shape.slices[slice];
  const struct ncx_record *record = find_record (window, slice, values);
  if (!record)
    return drop (window);

  ncx_words_copy (values, record->words + shape->input_count,
                  shape->output_count);
  if (record->error)
    errno = record->error;
  if (record->exceptions
      && fetestexcept (record->exceptions) != record->exceptions)
    fesetexcept (record->exceptions);
  window->last_kept[slice] = record;
  window->saved_time
      += record->nanoseconds - (int64_t)ACCESS_TIME * record->access_count;
  window->bad_trips = 0;
  window->kept++;
  if (window->line)
    {
      ncx_profile_count (window->line, NCX_COUNT_KEPT, 1);
      ncx_profile_count (window->line, NCX_COUNT_LOGGED, record->access_count);
    }
  return true;
}
