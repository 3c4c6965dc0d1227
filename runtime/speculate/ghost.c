/* Which trips of a loop a ghost computes, and how it gets past the others.  */

#include "speculate/ghost.h"

#include <sched.h>
#include <string.h>

#include "core/environment.h"
#include "speculate/fork.h"

enum
{
  SPINS = 2000 /* Before a waiting ghost offers its core.  */
};

static bool
claim (struct ncx_ghost *ghost)
{
  struct ncx_haunt *haunt = ghost->haunt;
  ghost->first
      = ghost->stride
            ? ghost->first + ghost->stride
            : atomic_fetch_add (&haunt->claimed[ghost->variant], haunt->chunk);
  ghost->end = ghost->first + haunt->chunk;
  return ghost->first < haunt->length
         && (!haunt->lanes || ghost->first < haunt->lanes);
}

static bool
owns_trip (const struct ncx_ghost *ghost)
{
  int lanes = ghost->haunt->lanes;
  int place = lanes ? ghost->trip % lanes : ghost->trip;
  return place >= ghost->first && place < ghost->end;
}

const struct ncx_record ncx_no_record;

static void
release_waiters (const struct ncx_ghost *ghost)
{
  const struct ncx_haunt *haunt = ghost->haunt;
  for (unsigned rest = haunt->waits; rest; rest &= rest - 1)
    {
      const struct ncx_record *_Atomic *slot
          = ncx_record_slot (haunt, ghost->trip, __builtin_ctz (rest), 0);
      if (!*slot)
        *slot = &ncx_no_record;
    }
}

void
ncx_ghost_step (struct ncx_ghost *ghost)
{
  const struct ncx_haunt *haunt = ghost->haunt;
  if (haunt->waits && owns_trip (ghost))
    release_waiters (ghost);
  ghost->trip++;
  if (ghost->trip >= haunt->length
      || (!haunt->lanes && ghost->trip == ghost->end && !claim (ghost)))
    ncx_shield_escape ();
}

/* The trip has been claimed, so its owner is at work, and ends the window if
   it cannot finish.  */

static const struct ncx_record *
await_record (const struct ncx_ghost *ghost, int slice)
{
  const struct ncx_haunt *haunt = ghost->haunt;
  const struct ncx_record *record;
  for (int spins = 0;
       !(record = *ncx_record_slot (haunt, ghost->trip, slice, 0)); spins++)
    if (ghost->first >= haunt->length)
      ncx_shield_escape ();
    else if (spins > SPINS)
      sched_yield ();
  return record;
}

static bool
pass_over (struct ncx_ghost *ghost, int slice, uint64_t *values)
{
  const struct ncx_haunt *haunt = ghost->haunt;
  const struct ncx_record *record = haunt->waits & 1u << slice
                                        ? await_record (ghost, slice)
                                        : &ncx_no_record;
  if (record != &ncx_no_record)
    ncx_record_adopt (ghost, slice, record, values);
  else if (ghost->habits[slice].is_known)
    ncx_words_copy (values, ghost->habits[slice].outputs,
                    haunt->plan.shape.slices[slice].output_count);
  else
    return false;
  return true;
}

bool
ncx_ghost_begin (struct ncx_ghost *ghost, int slice, uint64_t *values)
{
  if (ghost->haunt->fork)
    return ncx_fork_begin (ghost, slice, values);
  bool is_left = ghost->haunt->plan.left >> slice & 1;
  if ((is_left || !owns_trip (ghost)) && pass_over (ghost, slice, values))
    return false;
  ncx_record_open (ghost, slice, values);
  return true;
}

/* Two guesses must stay apart, so neither follows the latest outputs.  */

void
ncx_ghost_end (struct ncx_ghost *ghost, int slice, const uint64_t *values)
{
  struct ncx_haunt *haunt = ghost->haunt;
  const struct ncx_record *record = ncx_record_close (ghost, slice, values);
  if (haunt->fork)
    ncx_fork_end (ghost, record);
  if (haunt->variants == 1 || !ghost->habits[slice].is_known)
    ncx_words_copy (ghost->habits[slice].outputs, values,
                    haunt->plan.shape.slices[slice].output_count);
  ghost->habits[slice].is_known = true;
  if (owns_trip (ghost))
    atomic_store_explicit (
        ncx_record_slot (haunt, ghost->trip, slice, ghost->variant), record,
        memory_order_release);
}

/* The window ends with the first iteration that GHOST owed and left.  */

static void
shorten_window (const struct ncx_ghost *ghost)
{
  int end = ghost->trip < ghost->first ? ghost->first : ghost->trip + 1;
  int length = ghost->haunt->length;
  while (
      end < length
      && !atomic_compare_exchange_weak (&ghost->haunt->length, &length, end))
    continue;
}

/* A ghost that claimed all trips before another thread got a core would never
   guess, which hides faults from tests.  So under NCX_MIN_WORK=0 the chunks
   are dealt out, unless one waits for another.  */

void
ncx_ghost_run (struct ncx_ghost *ghost, int number, int count)
{
  struct ncx_haunt *haunt = ghost->haunt;
  int variant = ghost->variant = number % haunt->variants;
  int peers = (count - variant - 1) / haunt->variants + 1;
  ghost->stride
      = ncx_settings.min_work || haunt->waits ? 0 : peers * haunt->chunk;
  ghost->first = number / haunt->variants * haunt->chunk - ghost->stride;
  while (claim (ghost))
    {
      ghost->trip = -1;
      memcpy (ghost->habits, haunt->habits[variant],
              haunt->plan.shape.slice_count * sizeof *ghost->habits);
      ncx_shelter_allow (&ghost->shelter, haunt->timeout);
      ncx_ghost_walk (ghost);
      if (variant > 0)
        return;
      shorten_window (ghost);
    }
}
