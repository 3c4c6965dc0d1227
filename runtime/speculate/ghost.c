#include "speculate/ghost.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>

#include "core/profile.h"
#include "speculate/shield.h"

static void
copy_words (uint64_t *to, const uint64_t *from, int count)
{
  for (int i = 0; i < count; i++)
    to[i] = from[i];
}

uint64_t *
ncx_ghost_reserve (struct ncx_ghost *ghost, int count)
{
  if (ghost->words + NCX_RECORD_WORDS - ghost->free < count)
    ncx_shield_escape ();
  ghost->free += count;
  return ghost->free - count;
}

static bool
claim_trips (struct ncx_ghost *ghost)
{
  struct ncx_haunt *haunt = ghost->haunt;
  ghost->first = atomic_fetch_add (&haunt->claimed, haunt->chunk);
  ghost->end = ghost->first + haunt->chunk;
  return ghost->first < haunt->length;
}

void
ncx_ghost_step (struct ncx_ghost *ghost)
{
  ghost->trip++;
  if (ghost->trip >= ghost->haunt->length
      || (ghost->trip == ghost->end && !claim_trips (ghost)))
    ncx_shield_escape ();
}

/* A task whose data comes from one that was passed over is left to the ghost
   that has the data.  */

static bool
claim_slice (struct ncx_ghost *ghost, int slice)
{
  struct ncx_haunt *haunt = ghost->haunt;
  if (!haunt->shape->is_block)
    return ghost->trip >= ghost->first || !ghost->habits[slice].is_known;
  return !(haunt->shape->slices[slice].needs & ghost->passed)
         && !(atomic_fetch_or (&haunt->claimed, 1 << slice) & 1 << slice);
}

/* Clear the flags that the user's thread lacks, and say if any were up.  */

static bool
raised_new_exception (const struct ncx_haunt *haunt)
{
  int raised = fetestexcept (FE_ALL_EXCEPT & ~haunt->exceptions);
  if (raised)
    feclearexcept (raised);
  return raised;
}

bool
ncx_ghost_begin (struct ncx_ghost *ghost, int slice, uint64_t *values)
{
  const struct ncx_guess_shape *whole = ghost->haunt->shape;
  const struct ncx_slice_shape *shape = &whole->slices[slice];
  if (!claim_slice (ghost, slice))
    {
      ghost->passed |= 1u << slice;
      copy_words (values, ghost->habits[slice].outputs, shape->output_count);
      return false;
    }

  ghost->slice++;
  ghost->record = (struct ncx_record *)ncx_ghost_reserve (
      ghost, (int)(sizeof *ghost->record / 8) + shape->input_count
                 + shape->output_count);
  ghost->record->access_count = 0;
  ghost->record->nanoseconds = whole->is_block ? ncx_clock () : 0;
  copy_words (ghost->record->words, values, shape->input_count);
  if (shape->is_floating)
    raised_new_exception (ghost->haunt);
  errno = 0;
  return true;
}

/* A slice that raises a new flag is left for the user's thread to run.  */

void
ncx_ghost_end (struct ncx_ghost *ghost, int slice, const uint64_t *values)
{
  struct ncx_haunt *haunt = ghost->haunt;
  const struct ncx_slice_shape *shape = &haunt->shape->slices[slice];
  struct ncx_record *record = ghost->record;
  ghost->record = NULL;
  record->error = errno;
  if (haunt->shape->is_block)
    record->nanoseconds = ncx_clock () - record->nanoseconds;
  copy_words (record->words + shape->input_count, values, shape->output_count);
  copy_words (ghost->habits[slice].outputs, values, shape->output_count);
  ghost->habits[slice].is_known = true;
  if (ghost->trip < ghost->first
      || (shape->is_floating && raised_new_exception (haunt)))
    return;
  atomic_signal_fence (memory_order_release);
  haunt->records[ghost->trip * haunt->shape->slice_count + slice] = record;
}

void
ncx_ghost_clear (struct ncx_ghost *ghost)
{
  ghost->free = ghost->words;
}

/* The stamps start afresh long before they could wrap.  */

static void
forget_stores (struct ncx_ghost *ghost)
{
  if ((ghost->run | ghost->slice) >> 31)
    {
      memset (ghost->shadows, 0, sizeof ghost->shadows);
      ghost->run = ghost->slice = 0;
    }
  ghost->run++;
  ghost->shadow_count = 0;
  memset (ghost->streams, 0, sizeof ghost->streams);
}

static void
run_code (void *data)
{
  struct ncx_ghost *ghost = data;
  ghost->haunt->code (ghost->haunt->args, ghost);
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

void
ncx_ghost_run (struct ncx_ghost *ghost, struct ncx_haunt *haunt)
{
  bool is_block = haunt->shape->is_block;
  ghost->haunt = haunt;
  ghost->trip = is_block ? 0 : -1;
  ghost->first = 0;
  if (!is_block && !claim_trips (ghost))
    return;

  ghost->passed = 0;
  ghost->record = NULL;
  memcpy (ghost->habits, haunt->habits,
          haunt->shape->slice_count * sizeof *haunt->habits);
  forget_stores (ghost);
  if (!ncx_shield_run (run_code, ghost, haunt->timeout, ghost->signal_stack))
    haunt->timed_out = true;
  if (!is_block)
    shorten_window (ghost);
}
