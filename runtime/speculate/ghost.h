/* One thread's run through a window of iterations.  Every ghost starts at the
   window's first iteration.  It computes the slices of the iterations that it
   has claimed, and passes through the others on guessed outputs.  */

#ifndef NCX_SPECULATE_GHOST_H
#define NCX_SPECULATE_GHOST_H

#include <stdatomic.h>
#include <stdio.h>

#include "ncx-guess-abi.h"
#include "speculate/shield.h"

enum
{
  NCX_SHADOW_BITS = 13,
  NCX_RECORD_WORDS = 1 << 17,
  NCX_MAX_TRIPS = 2048,
  NCX_PEEKED_STREAMS = 4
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
  int32_t access_count, error;
  int64_t nanoseconds; /* In a block only.  */
  uint64_t words[];    /* Inputs, outputs, accesses.  */
};

/* The outputs that a slice is taken to have when it is passed over.  */
struct ncx_habit
{
  bool is_known;
  uint64_t outputs[NCX_MAX_SLICE_VALUES];
};

/* What the ghosts of one window share.  */
struct ncx_haunt
{
  const struct ncx_guess_shape *shape;
  ncx_ghost_code *code;
  const void *args;
  int chunk;       /* Iterations in one claim.  */
  int exceptions;  /* The floating-point flags that are raised already.  */
  int64_t timeout; /* Nanoseconds of one thread's processor time.  */
  struct ncx_habit habits[NCX_MAX_SLICES];
  const struct ncx_record **records; /* By iteration, then slice.  */
  char apart[64];     /* Claims must not disturb the readers of the rest.  */
  atomic_int claimed; /* Iterations; in a block, slice bits.  */
  atomic_bool timed_out;
  char also_apart[64];
  atomic_int length; /* Falls when a ghost cannot go on.  */
};

/* Eight aligned bytes that the ghost has stored to.  */
struct ncx_shadow
{
  uint64_t index, bits;
  uint32_t run, slice;             /* When it was made, and last stored to.  */
  uint8_t stored, stored_in_slice; /* A bit for each byte.  */
};

struct ncx_ghost
{
  struct ncx_haunt *haunt;
  int trip, first, end;
  unsigned passed; /* A bit for each slice that it has passed over.  */
  struct ncx_habit habits[NCX_MAX_SLICES];

  struct ncx_record *record; /* Of the slice that it is in, or NULL.  */
  uint64_t *free;            /* In WORDS.  */
  uint32_t run, slice;
  int shadow_count;
  struct
  {
    FILE *file;
    const char *next;
  } streams[NCX_PEEKED_STREAMS];

  struct ncx_shadow shadows[1 << NCX_SHADOW_BITS];
  uint64_t words[NCX_RECORD_WORDS];
  char signal_stack[NCX_SHIELD_STACK_BYTES];
};

/* Forget the records that GHOST holds.  */
void ncx_ghost_clear (struct ncx_ghost *ghost);

/* Do what is left of HAUNT, under a raised shield.  */
void ncx_ghost_run (struct ncx_ghost *ghost, struct ncx_haunt *haunt);

/* The next COUNT words for records.  The ghost ends if there are none.  */
uint64_t *ncx_ghost_reserve (struct ncx_ghost *ghost, int count);

/* If memory still holds what the COUNT ACCESSES read, make their stores and
   return true.  */
bool ncx_accesses_replay (const uint64_t *accesses, int count);

#endif
