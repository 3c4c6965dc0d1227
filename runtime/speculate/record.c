/* A ghost's memory, and the records that it makes there.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "profile/profile.h"
#include "speculate/ghost.h"

/* A window of a loop just ends when it is full, whereas a task is lost.  Only
   the pages that are used take up memory.  */
enum
{
  LOOP_SHADOW_BITS = 14,
  LOOP_WORDS = 1 << 17,
  BLOCK_SHADOW_BITS = 19,
  BLOCK_WORDS = 1 << 22
};

void
ncx_ghost_init (struct ncx_ghost *ghost, struct ncx_haunt *haunt)
{
  size_t words = haunt->fork ? BLOCK_WORDS : LOOP_WORDS;
  ghost->haunt = haunt;
  ghost->words = ncx_allocate (words, sizeof *ghost->words);
  ghost->words_end = ghost->words + words;
  ghost->shadow_bits = haunt->fork ? BLOCK_SHADOW_BITS : LOOP_SHADOW_BITS;
  ghost->shadows
      = ncx_allocate ((size_t)1 << ghost->shadow_bits, sizeof *ghost->shadows);
}

void
ncx_ghost_release (struct ncx_ghost *ghost)
{
  free (ghost->words);
  free (ghost->shadows);
}

uint64_t *
ncx_ghost_reserve (struct ncx_ghost *ghost, int count)
{
  if (ghost->words_end - ghost->free < count)
    {
      ghost->is_full = true;
      ncx_shield_escape ();
    }
  ghost->free += count;
  return ghost->free - count;
}

static void
run_code (void *data)
{
  struct ncx_ghost *ghost = data;
  ghost->haunt->code (ghost->haunt->args, ghost);
}

/* The stamps start afresh long before they could wrap.  */

void
ncx_ghost_walk (struct ncx_ghost *ghost)
{
  if ((ghost->run | ghost->slice) >> 31)
    {
      memset (ghost->shadows, 0, sizeof *ghost->shadows << ghost->shadow_bits);
      ghost->run = ghost->slice = 0;
    }
  ghost->run++;
  ghost->shadow_count = ghost->inputs.count = 0;
  ghost->generators.started = 0;
  ghost->after_token = 0;
  ghost->is_full = false;
  ghost->record = NULL;
  if (!ncx_shelter_attempt (&ghost->shelter, run_code, ghost))
    ghost->haunt->timed_out = true;
}

/* Clear the flags that the user's thread lacks, and return those that were
   up.  */

static int
new_exceptions (const struct ncx_haunt *haunt)
{
  int raised = fetestexcept (FE_ALL_EXCEPT & ~haunt->exceptions);
  if (raised)
    feclearexcept (raised);
  return raised;
}

void
ncx_record_open (struct ncx_ghost *ghost, int slice, const uint64_t *inputs)
{
  const struct ncx_haunt *haunt = ghost->haunt;
  const struct ncx_slice_shape *shape = &haunt->plan.shape.slices[slice];
  ghost->slice++;
  ghost->record = (struct ncx_record *)ncx_ghost_reserve (
      ghost, (int)(sizeof *ghost->record / 8) + shape->input_count
                 + shape->output_count);
  ghost->record->access_count = 0;
  ghost->record->nanoseconds = haunt->fork ? ncx_clock () : 0;
  ncx_words_copy (ghost->record->words, inputs, shape->input_count);
  if (shape->is_floating)
    new_exceptions (haunt);
  errno = 0;
}

const struct ncx_record *
ncx_record_close (struct ncx_ghost *ghost, int slice, const uint64_t *outputs)
{
  const struct ncx_haunt *haunt = ghost->haunt;
  const struct ncx_slice_shape *shape = &haunt->plan.shape.slices[slice];
  struct ncx_record *record = ghost->record;
  ghost->record = NULL;
  record->error = errno;
  record->exceptions = shape->is_floating ? new_exceptions (haunt) : 0;
  if (haunt->fork)
    record->nanoseconds = ncx_clock () - record->nanoseconds;
  ncx_words_copy (record->words + shape->input_count, outputs,
                  shape->output_count);
  return record;
}

void
ncx_record_adopt (struct ncx_ghost *ghost, int slice,
                  const struct ncx_record *record, uint64_t *outputs)
{
  const struct ncx_slice_shape *shape
      = &ghost->haunt->plan.shape.slices[slice];
  ncx_words_copy (outputs, record->words + shape->input_count,
                  shape->output_count);
  ncx_accesses_adopt (ghost, ncx_record_accesses (record, shape),
                      record->access_count);
}
