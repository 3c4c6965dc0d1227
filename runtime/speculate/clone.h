/* One thread's run through a window of iterations.  Every clone starts at the
   window's first iteration.  It computes the slices of the iterations that it
   has claimed, and passes through the others on guessed outputs.  */

#ifndef NCX_SPECULATE_CLONE_H
#define NCX_SPECULATE_CLONE_H

#include <stdatomic.h>

#include "core/range.h"
#include "ncx-guess-abi.h"
#include "speculate/generators.h"
#include "speculate/input.h"
#include "speculate/mirror.h"
#include "speculate/shield.h"

enum
{
  NCX_MAX_TRIPS = 2048,
  NCX_MAX_COVERS = 32,
  NCX_VARIANTS = 2 /* The likeliest guess, and the next.  */
};

/* What one run of a slice did.  */
struct ncx_record
{
  int32_t access_count;
  int16_t error, exceptions; /* What it leaves in errno, and newly raises.  */
  int64_t nanoseconds;       /* In a block only.  */
  uint64_t words[];          /* Inputs, outputs, and the log (log.h).  */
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
  /* Where they take the stores through each watched pointer to stay.  */
  struct
  {
    atomic_uintptr_t low, high;
  } assumed[NCX_MAX_WATCHED];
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

/* Bytes in a log that stand for a long run of stores.  */
struct ncx_cover
{
  struct ncx_extent extent;
  const char *bytes;
  uint32_t slice; /* When it was made.  */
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
  struct ncx_mirror mirror; /* It comes first.  */
  struct ncx_speculation_state *speculation;
  int trip, first, end, variant;
  int stride; /* From one of its chunks to the next, or 0 to claim them.  */
  struct ncx_predictor predictors[NCX_MAX_SLICES];
  struct ncx_pass pass;

  struct ncx_record *record; /* Of the slice that it is in, or NULL.  */
  uint64_t *words, *free, *words_end;
  uint64_t *last_run; /* The log's last entry, if that is a run of stores. */
  struct ncx_shadow *shadows, **used_shadows;
  int shadow_bits, shadow_count;
  struct ncx_cover covers[NCX_MAX_COVERS]; /* A ring.  */
  int cover_count;
  int doublings; /* Of its memory.  */
  bool is_full;  /* It ended for lack of words, shadows or pages.  */
  bool was_full; /* In any walk of this window.  */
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

/* Forget the records of the last window.  If they filled CLONE's memory, give
   it more.  */
void ncx_clone_clear (struct ncx_clone *clone);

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

/* End CLONE, for lack of memory.  */
_Noreturn void ncx_clone_overflow (struct ncx_clone *clone);

/* The next COUNT words for records.  */
static inline uint64_t *
ncx_clone_reserve (struct ncx_clone *clone, size_t count)
{
  if ((size_t)(clone->words_end - clone->free) < count)
    ncx_clone_overflow (clone);
  clone->free += count;
  return clone->free - count;
}

/* Loads and stores that pass by the mirror; see memory.c.  */
uint64_t ncx_shadow_load (struct ncx_clone *clone, const void *address,
                          size_t size);
void ncx_shadow_store (struct ncx_clone *clone, void *address, size_t size,
                       uint64_t bits);

/* Load SIZE bytes at once, with one entry in the log, if that is cheaper than
   word by word.  Returns whether it was.  */
bool ncx_shadow_fetch (struct ncx_clone *clone, char *to, const char *from,
                       size_t size);

/* Let CLONE see the SIZE BYTES at ADDRESS, between slices.  They are not
   copied, and may be forgotten.  */
void ncx_shadow_cover (struct ncx_clone *clone, const char *address,
                       const char *bytes, size_t size);

#endif
