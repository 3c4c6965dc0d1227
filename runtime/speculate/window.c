/* The user's side of speculation: having a window of iterations computed
   ahead, and taking the records that turn out right.  Nothing is held between
   calls, so the loop may be left in any way.  */

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/profile.h"
#include "speculate/ghost.h"
#include "speculate/pace.h"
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
  CHUNKS_PER_THREAD = 16,
  PATIENCE = 6 /* Iterations in a row with a wrong guess.  */
};

struct ncx_window_of_guesses
{
  struct ncx_haunt haunt;
  struct ncx_pace pace;
  struct ncx_line *line;
  struct ncx_ghost *ghosts; /* One for each thread of the pool.  */
  int ghost_count;
  struct ncx_guess_state *state;
  struct ncx_window_of_guesses *next; /* Of the same thread.  */

  bool is_unsettled;
  int trip, next_length;
  int rounding;
  int64_t start, ready; /* When its ghosts began, and ended.  */
  int64_t kept, dropped, saved_time;
  int last_bad_trip, bad_trips, bad_windows;
  const struct ncx_record *last_kept[NCX_MAX_SLICES];
  const struct ncx_record *records[];
};

typedef struct ncx_window_of_guesses window_t;

static pthread_key_t windows_key;

static void
free_windows (void *first)
{
  for (window_t *window = first, *next; window; window = next)
    {
      next = window->next;
      *window->state = (struct ncx_guess_state){ 0 };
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
window_new (struct ncx_guess_state *state, const struct ncx_guess_shape *shape,
            const char *file, int line)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  size_t slots = (size_t)NCX_MAX_TRIPS * shape->slice_count;
  window_t *window
      = ncx_allocate (1, sizeof *window + slots * sizeof (void *));
  window->state = state;
  window->haunt.shape = shape;
  window->haunt.records = window->records;
  window->haunt.timeout = BLOCK_TIMEOUT;
  window->next_length = FIRST_LENGTH;
  window->line = ncx_profile_line (file, line);
  pthread_once (&once, make_key);
  window->next = pthread_getspecific (windows_key);
  pthread_setspecific (windows_key, window);
  return window;
}

/* The outputs of the last right guesses stand for those not yet computed.  In
   a block they decide the branches, so one surprise does not change them.  */

static void
learn_habits (window_t *window)
{
  const struct ncx_guess_shape *shape = window->haunt.shape;
  if (shape->is_block)
    {
      bool is_good
          = window->kept == __builtin_popcount (window->haunt.claimed);
      window->bad_windows = is_good ? 0 : window->bad_windows + 1;
    }
  for (int i = 0; i < shape->slice_count; i++)
    {
      const struct ncx_record *record = window->last_kept[i];
      struct ncx_habit *habit = &window->haunt.habits[i];
      if (!record || (habit->is_known && window->bad_windows == 1))
        continue;
      habit->is_known = true;
      memcpy (habit->outputs, record->words + shape->slices[i].input_count,
              shape->slices[i].output_count * sizeof (uint64_t));
    }
}

/* If the loop was left within the window, the time since includes other code,
   and the share of right guesses must stand in for it.  */

static int64_t
gain_of (const window_t *window, bool was_entered, int64_t now)
{
  int64_t plain = (window->trip + 1) * window->pace.trip_time;
  int64_t ahead = window->ready - window->start;
  if (window->haunt.shape->is_block)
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
  haunt->chunk = (int)(length / (threads * CHUNKS_PER_THREAD) + 1);
  haunt->timeout = LEAST_TIMEOUT + 4 * length * trip_time;
}

static void
reset (window_t *window)
{
  struct ncx_haunt *haunt = &window->haunt;
  if (!window->ghosts)
    {
      window->ghost_count = ncx_pool_size ();
      window->ghosts
          = ncx_allocate (window->ghost_count, sizeof *window->ghosts);
    }
  for (int i = 0; i < window->ghost_count; i++)
    ncx_ghost_clear (&window->ghosts[i]);
  haunt->length = 1;
  if (!haunt->shape->is_block)
    size_window (window);
  haunt->claimed = 0;
  haunt->timed_out = false;
  haunt->exceptions = fetestexcept (FE_ALL_EXCEPT);
  memset (window->records, 0,
          sizeof (void *) * haunt->length * haunt->shape->slice_count);
  memset (window->last_kept, 0, sizeof window->last_kept);
  window->rounding = fegetround ();
  window->kept = window->dropped = window->saved_time = 0;
  window->trip = window->bad_trips = window->last_bad_trip = 0;
}

static void
run_ghost (void *data, int worker, int64_t first, int64_t end)
{
  (void)first;
  (void)end;
  window_t *window = data;
  ncx_ghost_run (&window->ghosts[worker], &window->haunt);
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

  int64_t rest = window->haunt.shape->is_block
                     ? ncx_pace_rest_block (&window->pace, now)
                     : ncx_pace_rest (&window->pace, was_entered, now);
  state->countdown = rest ? rest - 1 : 0;
  if (rest)
    return;
  if (!ncx_pool_acquire ())
    return ncx_pace_postpone (&window->pace, now);
  window->start = now;
  look_ahead (window);
  state->is_open = true;
}

void
ncx_guess_step (struct ncx_guess_state *state,
                const struct ncx_guess_shape *shape, ncx_ghost_code *code,
                const void *args, const char *file, int line)
{
  window_t *window = state->window;
  state->countdown = 0;
  if (state->is_open && window->trip + 1 < window->haunt.length
      && window->bad_trips < PATIENCE)
    {
      window->trip++;
      return;
    }

  int error = errno;
  if (ncx_pool_size () == 1)
    state->countdown = INT64_MAX;
  else
    {
      if (!window)
        window = state->window = window_new (state, shape, file, line);
      window->haunt.code = code;
      window->haunt.args = args;
      turn (state);
    }
  errno = error;
}

/* The loop may have called something that changed the floating-point state. */

static bool
is_right (const window_t *window, const struct ncx_slice_shape *shape,
          const struct ncx_record *record, const uint64_t *inputs)
{
  int exceptions = window->haunt.exceptions;
  for (int i = 0; i < shape->input_count; i++)
    if (record->words[i] != inputs[i])
      return false;
  return !shape->is_floating
         || (fegetround () == window->rounding
             && fetestexcept (exceptions) == exceptions);
}

static bool
drop (window_t *window)
{
  if (window->trip != window->last_bad_trip)
    window->bad_trips = window->trip == window->last_bad_trip + 1
                            ? window->bad_trips + 1
                            : 1;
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
  const struct ncx_guess_shape *whole = window->haunt.shape;
  const struct ncx_slice_shape *shape = &whole->slices[slice];
  const struct ncx_record *record
      = window->records[window->trip * whole->slice_count + slice];
  if (!record || !is_right (window, shape, record, values))
    return drop (window);
  const uint64_t *outputs = record->words + shape->input_count;
  if (record->access_count
      && !ncx_accesses_replay (outputs + shape->output_count,
                               record->access_count))
    return drop (window);

  for (int i = 0; i < shape->output_count; i++)
    values[i] = outputs[i];
  if (record->error)
    errno = record->error;
  window->last_kept[slice] = record;
  window->saved_time
      += record->nanoseconds - (int64_t)ACCESS_TIME * record->access_count;
  window->kept++;
  if (window->line)
    ncx_profile_count (window->line, NCX_COUNT_KEPT, 1);
  return true;
}
