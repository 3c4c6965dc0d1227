/* Allocating a clone's memory, running its code once, and recording what each
   slice does there: its inputs, outputs, logged accesses, errno and exception
   flags.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "profile/profile.h"
#include "speculate/log.h"

/* A window of a loop just ends when it is full, and the next has twice the
   room.  A task would be lost, so a block has it all at once.  Only the pages
   that are used take up memory.  */
enum
{
  FIRST_SHADOW_BITS = 14,
  FIRST_WORDS = 1 << 17,
  MOST_DOUBLINGS = 5
};

static bool
has_mirrored_slice (const struct ncx_guess_plan *plan)
{
  bool has = false;
  for (int i = 0; i < plan->slice_count; i++)
    has |= plan->slices[i].is_mirrored;
  return has;
}

static void
allocate (struct ncx_clone *clone)
{
  size_t words = (size_t)FIRST_WORDS << clone->doublings;
  clone->words = ncx_allocate (words, sizeof *clone->words);
  clone->words_end = clone->words + words;

  clone->shadow_bits = FIRST_SHADOW_BITS + clone->doublings;
  size_t shadows = (size_t)1 << clone->shadow_bits;
  clone->shadows = ncx_allocate (shadows, sizeof *clone->shadows);
  clone->used_shadows = ncx_allocate (shadows / 2, sizeof (void *));
}

static void
deallocate (struct ncx_clone *clone)
{
  free (clone->words);
  free (clone->shadows);
  free ((void *)clone->used_shadows);
}

void
ncx_clone_init (struct ncx_clone *clone,
                struct ncx_speculation_state *speculation)
{
  clone->speculation = speculation;
  clone->doublings = speculation->fork ? MOST_DOUBLINGS : 0;
  allocate (clone);
  if (has_mirrored_slice (&speculation->plan))
    ncx_mirror_init (&clone->mirror);
}

void
ncx_clone_release (struct ncx_clone *clone)
{
  deallocate (clone);
  ncx_mirror_release (&clone->mirror);
}

void
ncx_clone_clear (struct ncx_clone *clone)
{
  if (clone->was_full && clone->doublings < MOST_DOUBLINGS)
    {
      deallocate (clone);
      clone->doublings++;
      allocate (clone);
    }
  clone->was_full = false;
  clone->free = clone->words;
}

void
ncx_clone_overflow (struct ncx_clone *clone)
{
  clone->is_full = clone->was_full = true;
  ncx_shield_escape ();
}

static void
run_code (void *data)
{
  struct ncx_clone *clone = data;
  clone->speculation->code (clone->speculation->args, clone);
}

/* The stamps start afresh long before they could wrap.  A loop's first walk
   clears the table too, to have all its page faults at once: spread over the
   first windows, they would make each a loss, and the rests grow.  */

void
ncx_clone_walk (struct ncx_clone *clone)
{
  if ((clone->run | clone->slice) >> 31 || (!clone->run && !clone->doublings))
    {
      memset (clone->shadows, 0, sizeof *clone->shadows << clone->shadow_bits);
      clone->run = clone->slice = 0;
    }
  clone->run++;
  clone->shadow_count = clone->cover_count = clone->inputs.count = 0;
  clone->generators.started = 0;
  clone->after_token = 0;
  clone->is_full = false;
  clone->record = NULL;
  if (!ncx_shelter_attempt (&clone->shelter, run_code, clone))
    clone->speculation->timed_out = true;
  if (clone->mirror.pages)
    ncx_mirror_abandon (&clone->mirror);
}

/* Clear the flags that the user's thread lacks, and return those that were
   up.  */

static int
new_exceptions (const struct ncx_speculation_state *speculation)
{
  int raised = fetestexcept (FE_ALL_EXCEPT & ~speculation->exceptions);
  if (raised)
    feclearexcept (raised);
  return raised;
}

void
ncx_record_open (struct ncx_clone *clone, int slice, const uint64_t *inputs)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  const struct ncx_slice_shape *shape = &speculation->plan.slices[slice];
  clone->slice++;
  clone->record = (struct ncx_record *)ncx_clone_reserve (
      clone,
      sizeof *clone->record / 8 + shape->input_count + shape->output_count);
  clone->record->access_count = 0;
  clone->last_run = NULL;
  clone->mirror.is_open = shape->is_mirrored;
  clone->mirror.holds_frames = shape->calls_clones;
  clone->record->nanoseconds = speculation->fork ? ncx_clock () : 0;
  ncx_words_copy (clone->record->words, inputs, shape->input_count);
  if (shape->is_floating)
    new_exceptions (speculation);
  errno = 0;
}

const struct ncx_record *
ncx_record_close (struct ncx_clone *clone, int slice, const uint64_t *outputs)
{
  const struct ncx_speculation_state *speculation = clone->speculation;
  const struct ncx_slice_shape *shape = &speculation->plan.slices[slice];
  struct ncx_record *record = clone->record;
  if (shape->is_mirrored)
    ncx_mirror_close (clone);
  clone->record = NULL;
  record->error = errno;
  record->exceptions = shape->is_floating ? new_exceptions (speculation) : 0;
  if (speculation->fork)
    record->nanoseconds = ncx_clock () - record->nanoseconds;
  ncx_words_copy (record->words + shape->input_count, outputs,
                  shape->output_count);
  if (shape->is_mirrored)
    ncx_log_adopt (clone, record, shape);
  return record;
}

void
ncx_record_adopt (struct ncx_clone *clone, int slice,
                  const struct ncx_record *record, uint64_t *outputs)
{
  const struct ncx_slice_shape *shape
      = &clone->speculation->plan.slices[slice];
  ncx_words_copy (outputs, record->words + shape->input_count,
                  shape->output_count);
  ncx_log_adopt (clone, record, shape);
}
