/* One thread's run through a window of iterations.  Every clone starts at the
   window's first iteration.  It computes the slices of the iterations that it
   has claimed, and passes through the others on guessed outputs.  */

#ifndef NCX_SPECULATE_CLONE_H
#define NCX_SPECULATE_CLONE_H

#include <stdatomic.h>

#include "ncx-guess-abi.h"
#include "speculate/generators.h"
#include "speculate/input.h"
#include "speculate/shield.h"

enum
{
  NCX_MAX_TRIPS = 2048,
  NCX_VARIANTS = 2 /* The likeliest guess, and the next.  */
};

/* A logged access is two words: its address with these above, and its bits. */
enum
{
  NCX_LOG_SIZE_SHIFT = 56,
  NCX_LOG_STORE_SHIFT = 63
};

/* What one run of a slice did.  */
struct ncx_record
{
  int32_t access_count;
  int16_t error, exceptions; /* What it leaves in errno, and newly raises.  */
  int64_t nanoseconds;       /* In a block only.  */
  uint64_t words[];          /* Inputs, outputs, accesses.  */
};

/* Tells those who await a slice that its trip did not reach it.  */
extern const struct ncx_record ncx_no_record;

/* The outputs that a slice is taken to have when it is passed over.  */
struct ncx_predictor
{
  bool is_known;
  uint64_t outputs[NCX_MAX_SLICE_VALUES];
};

/* What the clones of one window share.  */
struct ncx_speculation_state
{
  struct ncx_guess_plan plan;
  ncx_clone_code *code;
  const void *args;
  struct ncx_fork *fork; /* Of a block only.  */
  bool is_doubtful;      /* Changes only between windows.  */
  int exceptions;  /* The floating-point flags that are raised already.  */
  int64_t timeout; /* Nanoseconds of one thread's processor time.  */
  struct ncx_seeds seeds;

  int chunk;      /* Iterations, or chains, in one claim.  */
  int chains;     /* If not 0, a claim is of remainders modulo this.  */
  int variants;   /* How many guesses are tried.  */
  unsigned waits; /* The slices whose outputs are awaited, not guessed.  */
  struct ncx_predictor predictors[NCX_VARIANTS][NCX_MAX_SLICES];
  const struct ncx_record *_Atomic *records; /* See ncx_record_slot.  */

  char apart[64]; /* Claims must not disturb the readers of the rest.  */
  atomic_int claimed[NCX_VARIANTS];
  atomic_bool timed_out, was_doubted;
  atomic_uint generators; /* Those that a clone has ever wanted.  */
  char also_apart[64];
  atomic_int length; /* Falls when a clone cannot go on.  */
};

static inline const struct ncx_record *_Atomic *
ncx_record_slot (const struct ncx_speculation_state *speculation, int trip,
                 int slice, int variant)
{
  int place = trip * speculation->plan.slice_count + slice;
  return &speculation->records[place * speculation->variants + variant];
}

/* Eight aligned bytes that the clone has stored to.  */
struct ncx_shadow
{
  uint64_t index, bits;
  uint32_t run, slice;             /* When it was made, and last stored to.  */
  uint8_t stored, stored_in_slice; /* A bit for each byte.  */
};

/* A pass through a block; see fork.c.  */
struct ncx_pass
{
  struct ncx_fork_attempt *attempt; /* To be run on the way, or NULL.  */
  unsigned flips;   /* The branches to take the less likely way.  */
  unsigned open;    /* Those met whose tests await a task.  */
  unsigned waiting; /* The slices met that have no result yet.  */
  double chance;    /* Of having come this way.  */
};

struct ncx_clone
{
  struct ncx_speculation_state *speculation;
  int trip, first, end, variant;
  int stride; /* From one of its chunks to the next, or 0 to claim them.  */
  struct ncx_predictor predictors[NCX_MAX_SLICES];
  struct ncx_pass pass;

  struct ncx_record *record; /* Of the slice that it is in, or NULL.  */
  uint64_t *words, *free, *words_end;
  struct ncx_shadow *shadows;
  int shadow_bits, shadow_count;
  bool is_full; /* It ended for lack of words or shadows.  */
  uint32_t run, slice;

  uint64_t after_token; /* As strtok keeps it.  */
  struct ncx_generators generators;
  struct ncx_inputs inputs;
  struct ncx_shelter shelter;
};

/* Give CLONE its memory, which for a block is ample, or take it back.  */
void ncx_clone_init (struct ncx_clone *clone,
                     struct ncx_speculation_state *speculation);
void ncx_clone_release (struct ncx_clone *clone);

/* Run the code once from its start, in the clone's shelter.  */
void ncx_clone_walk (struct ncx_clone *clone);

/* Do what is left of a loop's window, as clone NUMBER of COUNT.  */
void ncx_clone_run (struct ncx_clone *clone, int number, int count);

/* Start the record of SLICE, and finish it.  */
void ncx_record_open (struct ncx_clone *clone, int slice,
                      const uint64_t *inputs);
const struct ncx_record *ncx_record_close (struct ncx_clone *clone, int slice,
                                           const uint64_t *outputs);

/* Go on as if CLONE had made RECORD, of SLICE.  */
void ncx_record_adopt (struct ncx_clone *clone, int slice,
                       const struct ncx_record *record, uint64_t *outputs);

static inline const uint64_t *
ncx_record_accesses (const struct ncx_record *record,
                     const struct ncx_slice_shape *shape)
{
  return record->words + shape->input_count + shape->output_count;
}

static inline void *
ncx_word_pointer (uint64_t word)
{
  return (void *)word; /* NOLINT(performance-no-int-to-ptr) */
}

static inline void
ncx_words_copy (uint64_t *to, const uint64_t *from, int count)
{
  for (int i = 0; i < count; i++)
    to[i] = from[i];
}

static inline bool
ncx_words_equal (const uint64_t *a, const uint64_t *b, int count)
{
  for (int i = 0; i < count; i++)
    if (a[i] != b[i])
      return false;
  return true;
}

/* The next COUNT words for records.  The clone ends if there are none.  */
uint64_t *ncx_clone_reserve (struct ncx_clone *clone, int count);

/* If memory still holds what the COUNT ACCESSES read, make their stores and
   return true.  */
bool ncx_accesses_replay (const uint64_t *accesses, int count);

/* The two halves of that, in the memory that CLONE sees.  */
bool ncx_accesses_hold (struct ncx_clone *clone, const uint64_t *accesses,
                        int count);
void ncx_accesses_adopt (struct ncx_clone *clone, const uint64_t *accesses,
                         int count);

#endif
