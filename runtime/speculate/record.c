/* Allocating a clone's memory, running its code once, and recording what each
   slice does there: its inputs, outputs, logged accesses, errno and exception
   flags.  */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "profile/profile.h"
#include "speculate/clone.h"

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
ncx_clone_init (struct ncx_clone *clone,
                struct ncx_speculation_state *speculation)
{
  size_t words = speculation->fork ? BLOCK_WORDS : LOOP_WORDS;
  clone->speculation = speculation;
  clone->words = ncx_allocate (words, sizeof *clone->words);
  clone->words_end = clone->words + words;
  clone->shadow_bits
      = speculation->fork ? BLOCK_SHADOW_BITS : LOOP_SHADOW_BITS;
  clone->shadows
      = ncx_allocate ((size_t)1 << clone->shadow_bits, sizeof *clone->shadows);
}

void
ncx_clone_release (struct ncx_clone *clone)
{
  free (clone->words);
  free (clone->shadows);
}

uint64_t *
ncx_clone_reserve (struct ncx_clone *clone, int count)
{
  if (clone->words_end - clone->free < count)
    {
      clone->is_full = true;
      ncx_shield_escape ();
    }
  clone->free += count;
  return clone->free - count;
}

static void
run_code (void *data)
{
  struct ncx_clone *clone = data;
  clone->speculation->code (clone->speculation->args, clone);
}

/* The stamps start afresh long before they could wrap.  */

void
ncx_clone_walk (struct ncx_clone *clone)
{
  if ((clone->run | clone->slice) >> 31)
    {
      memset (clone->shadows, 0, sizeof *clone->shadows << clone->shadow_bits);
      clone->run = clone->slice = 0;
    }
  clone->run++;
  clone->shadow_count = clone->inputs.count = 0;
  clone->generators.started = 0;
  clone->after_token = 0;
  clone->is_full = false;
  clone->record = NULL;
  if (!ncx_shelter_attempt (&clone->shelter, run_code, clone))
    clone->speculation->timed_out = true;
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
      clone, (int)(sizeof *clone->record / 8) + shape->input_count
                 + shape->output_count);
  clone->record->access_count = 0;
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
  clone->record = NULL;
  record->error = errno;
  record->exceptions = shape->is_floating ? new_exceptions (speculation) : 0;
  if (speculation->fork)
    record->nanoseconds = ncx_clock () - record->nanoseconds;
  ncx_words_copy (record->words + shape->input_count, outputs,
                  shape->output_count);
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
  ncx_accesses_adopt (clone, ncx_record_accesses (record, shape),
                      record->access_count);
}
