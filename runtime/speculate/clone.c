/* Running a clone of a loop through a window of iterations.

   Every clone starts at the first, and claims chunks of trips.  In its own it
   computes and records the slices.  In the others it runs only the cheap code
   between slices, and takes their outputs from a last-value predictor or, if
   the tactic says so, waits for the owner's record.

     thread 0:  compute 0, 1   pass 2, 3      compute 4, 5
     thread 1:  pass 0, 1      compute 2, 3   pass 4, 5  */

#include "speculate/clone.h"

#include <string.h>

#include "core/environment.h"
#include "speculate/fork.h"
#include "threads/wait.h"

/* Take the next chunk of trips, or of chains.  False if none is left.  */

static bool
claim (struct ncx_clone *clone)
{
  struct ncx_speculation_state *speculation = clone->speculation;
  clone->first = clone->stride
                     ? clone->first + clone->stride
                     : atomic_fetch_add (&speculation->claimed[clone->variant],
                                         speculation->chunk);
  clone->end = clone->first + speculation->chunk;
  return clone->first < speculation->length
         && (!speculation->chains || clone->first < speculation->chains);
}

static bool
owns_trip (const struct ncx_clone *clone)
{
  int chains = clone->speculation->chains;
  int place = chains ? clone->trip % chains : clone->trip;
  return place >= clone->first && place < clone->end;
}

const struct ncx_record ncx_no_record;

/* CLONE has finished a trip of its own, and will make no more records of it.
 */

static void
release_waiters (const struct ncx_clone *clone)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  for (unsigned rest = speculation->waits; rest; rest &= rest - 1)
    {
      const struct ncx_record *_Atomic *slot = ncx_record_slot (
          speculation, clone->trip, __builtin_ctz (rest), 0);
      if (!*slot)
        *slot = &ncx_no_record;
    }
}

void
ncx_clone_step (struct ncx_clone *clone)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  if (speculation->waits && owns_trip (clone))
    release_waiters (clone);
  clone->trip++;
  if (clone->trip >= speculation->length
      || (!speculation->chains && clone->trip == clone->end && !claim (clone)))
    ncx_shield_escape ();
}

/* In another's trip, it has only guessed that the trip comes here.  */

void
ncx_clone_close (struct ncx_clone *clone)
{
  if (owns_trip (clone))
    ncx_shield_escape ();
}

/* The trip has been claimed, so its owner is at work, and ends the window if
   it cannot finish.  */

static const struct ncx_record *
await_record (const struct ncx_clone *clone, int slice)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  const struct ncx_record *record;
  for (int spins = 0;
       !(record = *ncx_record_slot (speculation, clone->trip, slice, 0));)
    if (clone->first >= speculation->length)
      ncx_shield_escape ();
    else
      ncx_wait_step (&spins, NCX_USUAL_SPINS);
  return record;
}

/* Put in VALUES the outputs of a SLICE that CLONE does not run: its owner's,
   or a guess.  False if there is nothing to guess from yet.  */

static bool
pass_over (struct ncx_clone *clone, int slice, uint64_t *values)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  const struct ncx_record *record = speculation->waits & 1u << slice
                                        ? await_record (clone, slice)
                                        : &ncx_no_record;
  if (record != &ncx_no_record)
    ncx_record_adopt (clone, slice, record, values);
  else if (clone->predictors[slice].is_known)
    ncx_words_copy (values, clone->predictors[slice].outputs,
                    speculation->plan.slices[slice].output_count);
  else
    return false;
  return true;
}

bool
ncx_clone_begin (struct ncx_clone *clone, int slice, uint64_t *values)
{
  if (clone->speculation->fork)
    return ncx_fork_begin (clone, slice, values);
  bool is_left = clone->speculation->plan.left >> slice & 1;
  if ((is_left || !owns_trip (clone)) && pass_over (clone, slice, values))
    return false;
  ncx_record_open (clone, slice, values);
  return true;
}

/* Two guesses must stay apart, so neither follows the latest outputs.  */

void
ncx_clone_end (struct ncx_clone *clone, int slice, const uint64_t *values)
{
  struct ncx_speculation_state *speculation = clone->speculation;
  const struct ncx_record *record = ncx_record_close (clone, slice, values);
  if (speculation->fork)
    ncx_fork_end (clone, record);
  if (speculation->variants == 1 || !clone->predictors[slice].is_known)
    ncx_words_copy (clone->predictors[slice].outputs, values,
                    speculation->plan.slices[slice].output_count);
  clone->predictors[slice].is_known = true;
  if (owns_trip (clone))
    atomic_store_explicit (
        ncx_record_slot (speculation, clone->trip, slice, clone->variant),
        record, memory_order_release);
}

/* The window ends with the first iteration that CLONE owed and left.  */

static void
shorten_window (const struct ncx_clone *clone)
{
  int end = clone->trip < clone->first ? clone->first : clone->trip + 1;
  int length = clone->speculation->length;
  while (end < length
         && !atomic_compare_exchange_weak (&clone->speculation->length,
                                           &length, end))
    continue;
}

/* A clone that claimed all trips before another thread got a core would never
   guess, which hides faults from tests.  So under NCX_MIN_WORK=0 the chunks
   are dealt out, unless one waits for another.  */

void
ncx_clone_run (struct ncx_clone *clone, int number, int count)
{
  struct ncx_speculation_state *speculation = clone->speculation;
  int variant = clone->variant = number % speculation->variants;
  int peers = (count - variant - 1) / speculation->variants + 1;
  clone->stride = ncx_settings.min_work || speculation->waits
                      ? 0
                      : peers * speculation->chunk;
  clone->first
      = number / speculation->variants * speculation->chunk - clone->stride;
  while (claim (clone))
    {
      clone->trip = -1;
      memcpy (clone->predictors, speculation->predictors[variant],
              speculation->plan.slice_count * sizeof *clone->predictors);
      ncx_shelter_allow (&clone->shelter, speculation->timeout);
      ncx_clone_walk (clone);
      if (variant > 0)
        return;
      shorten_window (clone);
    }
}
