/* The entry points of speculation, on the user's thread.

   Now and then the user's loop pauses, and all threads run clones of it over a
   window of the coming iterations (clone.c).  Clones change no memory: they
   record each costly slice's inputs, loads, stores and outputs.  The user's
   loop then runs those iterations itself, and at each slice replays the record
   if its inputs and loads match, and otherwise computes.  So a wrong guess is
   never undone, and only wastes time.

   Windows are timed against the plain loop, which sets their length and the
   rests between them.  Nothing is held between calls, so the loop may be left
   in any way.  */

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/float-modes.h"
#include "core/governor.h"
#include "profile/profile.h"
#include "speculate/fork.h"
#include "storage/pointers.h"
#include "speculate/log.h"
#include "speculate/output.h"
#include "speculate/plain.h"
#include "speculate/tactic.h"
#include "core/unhooked.h"
#include "threads/pool.h"
#include "threads/stack.h"

/* Times are nanoseconds.  */
enum
{
  WINDOW_TIME = 1000000,
  LONGEST_WINDOW
  = 100000000, /* For which signals wait, unless one trip is longer.  */
  BALANCED_TRIPS = 16, /* For each thread, to even out unequal trips.  */
  LEAST_TIMEOUT = 2000000,
  BLOCK_TIMEOUT = 50000000,
  MOST_BLOCK_TIMEOUT = 2000000000,
  ACCESS_TIME = 10, /* What logging adds to a slice.  */
  FIRST_LENGTH = 32,
  NOMINAL_TRIP = 10000,
  PREFETCH_TRIPS = 6,
  MOST_BAD_TRIPS = 6, /* Iterations in a row with only wrong guesses.  */
  LEAST_TRIP = 100,   /* Shorter iterations cannot pay for their records.  */
  /* Between readings of the clock while resting: the time of a loop, and the
     executions of a block.  */
  NAP = 1000000,
  BLOCK_NAP = 16
};

struct ncx_window_of_guesses
{
  struct ncx_speculation_state speculation;
  struct ncx_governor governor; /* Its unit of work is the nanosecond.  */
  int64_t last_turn;
  struct ncx_plain_loop plain;
  struct ncx_tactics tactics;
  struct ncx_line *line;
  struct ncx_clone *clones; /* One for each thread of the pool.  */
  int clone_count;
  struct ncx_guess_state *state;
  struct ncx_window_of_guesses *next; /* Of the same thread.  */

  bool is_unsettled;
  bool had_memory; /* Its clones read what the user's code would have.  */
  int trip, next_length;
  int least_share; /* Trips for each thread, however long they are.  */
  ncx_float_modes modes;
  locale_t locale;
  int64_t start, ready; /* When its clones began, and ended.  */
  int64_t kept, dropped, saved_time;
  bool second_was_right;
  bool was_closed; /* By a trip that changed what slices read.  */
  int last_bad_trip, bad_trips;
  const struct ncx_record *last_kept[NCX_MAX_SLICES];
  const struct ncx_record *kept_before[NCX_MAX_SLICES];
  const struct ncx_record *_Atomic records[];
};

typedef struct ncx_window_of_guesses window_t;

int64_t ncx_guess_floor = 1;

__attribute__ ((constructor (102))) static void
publish_floor (void)
{
  ncx_guess_floor = ncx_settings.min_work;
}

static pthread_key_t windows_key;

/* A thread ends, whose windows start with FIRST.  */

static void
free_windows (void *first)
{
  for (window_t *window = first, *next; window; window = next)
    {
      next = window->next;
      *window->state = (struct ncx_guess_state){ 0 };
      for (int i = 0; i < window->clone_count; i++)
        ncx_clone_release (&window->clones[i]);
      ncx_fork_free (window->speculation.fork);
      free (window->clones);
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
  size_t slots = plan->is_block ? 0
                                : (size_t)NCX_MAX_TRIPS * NCX_VARIANTS
                                      * plan->slice_count;
  window_t *window
      = ncx_allocate (1, sizeof *window + slots * sizeof (void *));
  window->state = state;
  window->speculation.plan = *plan;
  window->speculation.fork = plan->is_block ? ncx_fork_new () : NULL;
  window->speculation.records = window->records;
  window->speculation.timeout = BLOCK_TIMEOUT;
  window->next_length = FIRST_LENGTH;
  window->least_share = 2;
  window->line = ncx_profile_line (file, line);
  pthread_once (&once, make_key);
  window->next = pthread_getspecific (windows_key);
  pthread_setspecific (windows_key, window);
  return window;
}

/* The outputs of the last right guesses stand for those not yet computed, and
   the ones before are the next likeliest.  A pair that has worked stays.  A
   trip that closes its window is an exception, and is not learnt from.  */

static void
train_predictors (window_t *window)
{
  const struct ncx_guess_plan *plan = &window->speculation.plan;
  for (int i = 0; i < plan->slice_count && !window->second_was_right; i++)
    {
      const struct ncx_record *record
          = window->was_closed ? window->kept_before[i] : window->last_kept[i];
      struct ncx_predictor *predictor = &window->speculation.predictors[0][i];
      if (!record)
        continue;
      const uint64_t *outputs = record->words + plan->slices[i].input_count;
      int count = plan->slices[i].output_count;
      if (!ncx_words_equal (predictor->outputs, outputs, count))
        window->speculation.predictors[1][i] = *predictor;
      predictor->is_known = true;
      ncx_words_copy (predictor->outputs, outputs, count);
    }
}

/* The share of the window's slices that were taken.  */

static double
hit_rate (const window_t *window, bool was_entered)
{
  double used = was_entered || window->was_closed
                        || window->trip >= window->speculation.length
                    ? 1
                    : (window->trip + 1.0) / window->speculation.length;
  int64_t met = window->kept + window->dropped;
  return met ? used * (double)window->kept / (double)met : 1;
}

/* If the loop was left within the window, the time since includes other code,
   and the share of right guesses must stand in for it.  */

static int64_t
gain_of (const window_t *window, bool was_entered, int64_t now)
{
  int64_t plain = (window->trip + 1) * window->plain.trip_time;
  int64_t ahead = window->ready - window->start;
  if (window->speculation.fork)
    return window->saved_time - ahead;
  if (!was_entered)
    return plain - (now - window->start);
  return window->kept
             ? plain * window->kept / (window->kept + window->dropped) - ahead
             : -ahead;
}

/* Size the next window by how much of this one was used.  */

static void
plan_next_length (window_t *window)
{
  window->next_length = 2 * (window->trip + 1) > window->next_length / 2
                            ? 2 * (window->trip + 1)
                            : window->next_length / 2;
  if (window->dropped || window->trip + 1 < window->speculation.length
      || window->was_closed)
    window->least_share = 2;
  else if (window->least_share < BALANCED_TRIPS)
    window->least_share *= 2;
}

/* Learn from a window that has ended.  */

static void
settle (window_t *window, bool was_entered, int64_t now)
{
  window->is_unsettled = false;
  int64_t ahead = window->ready - window->start + 1;
  ncx_governor_record (&window->governor, ahead,
                       ahead - gain_of (window, was_entered, now), ahead);
  window->last_turn = now;
  train_predictors (window);
  if (!window->speculation.fork)
    ncx_tactics_learn (&window->tactics, hit_rate (window, was_entered));
  plan_next_length (window);
  if (window->speculation.timed_out)
    window->plain.windows_to_sample = 0;
  if (window->speculation.timed_out
      && window->speculation.timeout < MOST_BLOCK_TIMEOUT / 2)
    window->speculation.timeout *= 2;
}

/* Choose the length, time limit and tactic of a loop's window.  Under
   NCX_MIN_WORK=0 only the limit goes by the clock, so that every run makes the
   same guesses.  */

static void
size_window (window_t *window)
{
  struct ncx_speculation_state *speculation = &window->speculation;
  int64_t threads = window->clone_count;
  int64_t trip_time
      = ncx_settings.min_work ? window->plain.trip_time : NOMINAL_TRIP;
  int64_t length = WINDOW_TIME * threads / trip_time;
  length = length < window->next_length ? length : window->next_length;
  int64_t share = ncx_least (window->least_share, LONGEST_WINDOW / trip_time);
  length = ncx_most (length, threads * ncx_most (share, 2));
  length = length < NCX_MAX_TRIPS ? length : NCX_MAX_TRIPS;
  speculation->length = (int)length;
  speculation->timeout = LEAST_TIMEOUT + 4 * length * window->plain.trip_time;
  ncx_tactics_apply (&window->tactics, speculation, window->clone_count,
                     trip_time);
  memset ((void *)window->records, 0,
          sizeof (void *) * speculation->length * speculation->variants
              * speculation->plan.slice_count);
}

static void
make_clones (window_t *window)
{
  window->clone_count = ncx_pool_size ();
  window->clones = ncx_allocate (window->clone_count, sizeof *window->clones);
  for (int i = 0; i < window->clone_count; i++)
    ncx_clone_init (&window->clones[i], &window->speculation);
}

/* Make all ready for the clones of a new window.  */

static void
reset (window_t *window)
{
  struct ncx_speculation_state *speculation = &window->speculation;
  if (!window->clones)
    make_clones (window);
  for (int i = 0; i < window->clone_count; i++)
    ncx_clone_clear (&window->clones[i]);
  speculation->length = 1;
  if (speculation->fork)
    ncx_fork_reset (speculation->fork);
  else
    size_window (window);
  speculation->timed_out = false;
  memset (speculation->assumed, 0, sizeof speculation->assumed);
  speculation->is_doubtful = speculation->was_doubted;
  ncx_seeds_peek (&speculation->seeds, speculation->generators);
  speculation->exceptions = fetestexcept (FE_ALL_EXCEPT);
  memset (window->last_kept, 0, sizeof window->last_kept);
  memset (window->kept_before, 0, sizeof window->kept_before);
  window->modes = ncx_float_modes_get ();
  window->locale = uselocale (0);
  window->kept = window->dropped = window->saved_time = 0;
  window->trip = window->bad_trips = 0;
  window->last_bad_trip = -1;
  window->second_was_right = false;
}

/* Setting a locale, even the global one, renews the thread's tables for
   <ctype.h>.  */

static void
run_clone (void *data, int worker, int64_t first, int64_t end)
{
  (void)end;
  window_t *window = data;
  struct ncx_clone *clone = &window->clones[worker];
  if (!ncx_shelter_enter (&clone->shelter))
    return;
  locale_t own = uselocale (window->locale);
  if (window->speculation.fork)
    ncx_fork_serve (clone);
  else
    ncx_clone_run (clone, (int)first, window->clone_count);
  uselocale (own);
  ncx_shelter_leave (&clone->shelter);
}

/* The caller holds the pool, and gives it up here.  */

static void
look_ahead (window_t *window)
{
  sigset_t mask;
  ncx_shield_raise (&mask);
  reset (window);
  ncx_pool_share (window->clone_count, true, run_clone, window);
  ncx_shield_lower ();
  ncx_pool_release ();

  if (window->speculation.fork)
    ncx_fork_conclude (window->speculation.fork, window->line);
  window->ready = ncx_clock ();
  window->is_unsettled = true;
  ncx_profile_count (window->line, NCX_COUNT_CALLS, 1);
  ncx_profile_count (window->line, NCX_COUNT_PARALLEL, 1);
  ncx_profile_count (window->line, NCX_COUNT_TIME,
                     window->ready - window->start);
  ncx_trace_event (window->line, "guess", window->start);
  ncx_shield_admit_signals (&mask);
}

/* How many trips, or executions of a block, make a nap.  */

static int64_t
nap_length (const window_t *window)
{
  return window->speculation.fork ? BLOCK_NAP
                                  : NAP / window->plain.trip_time + 1;
}

/* How many are to run without guesses, ELAPSED after the last turn.  If the
   loop WAS_ENTERED anew, that time includes other code.  */

static int64_t
plain_length (window_t *window, bool was_entered, int64_t elapsed)
{
  struct ncx_plain_loop *plain = &window->plain;
  bool is_allowed = ncx_governor_allows (&window->governor, elapsed);
  if (window->speculation.fork)
    return is_allowed ? 0 : nap_length (window);
  if (was_entered)
    plain->hasty = 0;
  else if (plain->trips)
    ncx_plain_learn (plain, elapsed);
  if (!plain->trip_time)
    return 1;
  if (ncx_settings.min_work == 0)
    return 0;
  int64_t sample = ncx_plain_sample_length (plain);
  if (sample)
    return sample;
  return is_allowed && plain->trip_time >= LEAST_TRIP ? 0
                                                      : nap_length (window);
}

/* Settle the last window, and then open another or rest.  */

static void
turn (struct ncx_guess_state *state)
{
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (turn, state);
      return;
    }
  window_t *window = state->window;
  int64_t now = ncx_clock ();
  bool was_entered = state->was_entered;
  window->was_closed = !state->is_open && !was_entered;
  state->was_entered = state->is_open = false;
  if (window->is_unsettled)
    settle (window, was_entered, now);

  int64_t rest = plain_length (window, was_entered, now - window->last_turn);
  window->plain.trips = rest;
  window->last_turn = now;
  state->countdown = rest ? rest - 1 : 0;
  if (rest)
    return;
  const struct ncx_guess_plan *plan = &window->speculation.plan;
  bool all_touch = plan->touching == (1 << plan->slice_count) - 1;
  window->had_memory = ncx_memory_is_at_hand () && ncx_output_is_apart ();
  if ((!window->had_memory && all_touch) || !ncx_pool_acquire ())
    {
      state->countdown = ncx_settings.min_work ? nap_length (window) - 1 : 0;
      return;
    }
  window->start = now;
  look_ahead (window);
  state->is_open = true;
}

/* Half of the records are in the caches of other cores.  */

static void
prefetch_records (const window_t *window)
{
  const struct ncx_speculation_state *speculation = &window->speculation;
  int trip = window->trip + PREFETCH_TRIPS;
  for (int i = 0;
       trip < speculation->length && i < speculation->plan.slice_count; i++)
    __builtin_prefetch (*ncx_record_slot (speculation, trip, i, 0));
}

void
ncx_guess_advance (struct ncx_guess_state *state,
                   const struct ncx_guess_plan *plan, ncx_clone_code *code,
                   const void *args, const char *file, int line)
{
  window_t *window = state->window;
  state->countdown = 0;
  if (state->is_open && window->trip + 1 < window->speculation.length
      && window->bad_trips < MOST_BAD_TRIPS)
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
      window->speculation.code = code;
      window->speculation.args = args;
      turn (state);
    }
  errno = error;
}

/* Make RECORD's stores if it is right.  The loop may have called something
   that changed the floating-point state.  One clone's doubt holds for all.  */

static bool
replay (const window_t *window, int slice, const struct ncx_record *record,
        const uint64_t *inputs)
{
  const struct ncx_guess_plan *plan = &window->speculation.plan;
  const struct ncx_slice_shape *shape = &plan->slices[slice];
  int exceptions = window->speculation.exceptions;
  if (!record || record == &ncx_no_record
      || !ncx_words_equal (record->words, inputs, shape->input_count))
    return false;
  if (window->speculation.was_doubted && !window->speculation.is_doubtful)
    return false;
  if (shape->is_floating
      && (ncx_float_modes_get () != window->modes
          || fetestexcept (exceptions) != exceptions))
    return false;
  if (plan->touching & 1u << slice
      && !(window->had_memory && ncx_memory_is_at_hand ()))
    return false;
  return !record->access_count || ncx_log_replay (record, shape);
}

/* Replay a record of SLICE that was made from these INPUTS, and return it.
   NULL if there is none.  */

static const struct ncx_record *
find_record (window_t *window, int slice, const uint64_t *inputs)
{
  const struct ncx_speculation_state *speculation = &window->speculation;
  int count = speculation->fork ? NCX_MAX_ATTEMPTS : speculation->variants;
  for (int i = 0; i < count; i++)
    {
      const struct ncx_record *record
          = speculation->fork
                ? ncx_fork_record (speculation->fork, i, slice)
                : *ncx_record_slot (speculation, window->trip, slice, i);
      if (replay (window, slice, record, inputs))
        {
          window->second_was_right |= i > 0 && !speculation->fork;
          if (i > 0 && !speculation->fork && window->line)
            ncx_profile_count (window->line, NCX_COUNT_SECOND, 1);
          return record;
        }
    }
  return NULL;
}

/* Count a slice that the user's code must compute, and return false.  */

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

/* What the user's code would have needed for RECORD.  The clone of a function
   takes about half as long again as the function.  */

static int64_t
plain_time_of (const struct ncx_record *record,
               const struct ncx_slice_shape *shape)
{
  int64_t time
      = record->nanoseconds - (int64_t)ACCESS_TIME * record->access_count;
  return shape->calls_clones ? time * 3 / 5 : time;
}

/* Doubt the clones' alias checks if the user's loop has stored where they took
   it not to.  */

static void
compare_stores (struct ncx_speculation_state *speculation,
                const uintptr_t *stores)
{
  for (int k = 0; k < NCX_MAX_WATCHED; k++)
    if (stores[k] && speculation->assumed[k].high
        && !ncx_reach_is_borne_out (
            (struct ncx_extent){ speculation->assumed[k].low,
                                 speculation->assumed[k].high },
            stores[k]))
      speculation->was_doubted = true;
}

bool
ncx_guess_take (struct ncx_guess_state *state, int slice, uint64_t *values)
{
  window_t *window = state->window;
  const struct ncx_slice_shape *shape
      = &window->speculation.plan.slices[slice];
  compare_stores (&window->speculation, state->stores);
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
  window->kept_before[slice] = window->last_kept[slice];
  window->last_kept[slice] = record;
  window->saved_time += plain_time_of (record, shape);
  window->bad_trips = 0;
  window->kept++;
  if (window->line)
    {
      ncx_profile_count (window->line, NCX_COUNT_KEPT, 1);
      ncx_profile_count (window->line, NCX_COUNT_LOGGED, record->access_count);
    }
  return true;
}
