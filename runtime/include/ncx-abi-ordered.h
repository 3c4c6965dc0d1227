/* The part of the contract in ncx-abi.h for loops with ordered stages.

   Such a loop is three functions, each over a chunk of its trips.  The
   lead-ins of all chunks run in order, and so do the tails; the work between
   them runs in parallel.  A stage passes values to later ones through logs.

       done = ncx_ordered_run (&state, &nest, stages, args, results, ...);
       <advance the loop's variables by DONE trips, and take results>
       <the user's loop>

   A value that the loop only adds to needs no tail.  A stage logs the terms,
   and the runtime adds them in order.  The nest names each such log in the
   TERMS of a result or of a group:

     - A result whose MERGE is NCX_MERGE_SUM or NCX_MERGE_ADD is a sum.  Its
       log has a union ncx_term_value for each term, and its TAKE is the size
       of its variable, to which every step is rounded.
     - A group with such a MERGE is the scatter to all arrays of one element
       type.  Its log has a struct ncx_scatter_term for each.

   No stage ever takes an exit of the loop.  The run stops short of it, and the
   user's loop does the rest.  */

#ifndef NCX_ABI_ORDERED_H
#define NCX_ABI_ORDERED_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum ncx_ordered_stage
{
  NCX_LEAD_IN,
  NCX_WORK,
  NCX_TAIL,
  NCX_ORDERED_STAGES
};

/* The log from stage A to a later stage B is number A + B - 1.  An entry of
   the undo log is the old bytes of a store, padded to a multiple of 8, and
   then a struct ncx_undo.  */
enum
{
  NCX_UNDO_LOG = 3,
  NCX_FIRST_TERM_LOG /* The nest's TERM_BUFFER_COUNT logs of terms.  */
};

union ncx_term_value
{
  double real;
  uint64_t integer;
};

struct ncx_scatter_term
{
  char *place;
  union ncx_term_value value;
};

/* SIZE bytes from LOW.  */
struct ncx_valid_addresses
{
  uintptr_t low, size;
};

struct ncx_undo
{
  void *address;
  int64_t size;
};

struct ncx_log
{
  char *start, *next, *limit;
};

/* The work adds a scatter's term at once, and does not log it, if

       ((const uint16_t *) tables[access])[place >> shift] == run

   It sets HAS_NEWS if it finds a greater entry there.  */
struct ncx_early_terms
{
  const uintptr_t *tables;
  int64_t shift, run, has_news;
};

enum ncx_chunk_outcome
{
  NCX_CHUNK_WHOLE,
  NCX_CHUNK_LAST, /* The lead-in met an exit, and has lowered END to it.  */
  NCX_CHUNK_VOID  /* It must be undone, and so must all later chunks.  */
};

struct ncx_chunk
{
  int64_t first, end; /* Its trips.  */
  int64_t outcome;
  /* The variables that pass from trip to trip.  A stage reads its own on
     entry, and writes them back unless the chunk is void.  */
  struct ncx_result *results;
  /* The first trip of the earliest void chunk.  A stage that may be running
     past an exit gives up when that is below FIRST.  */
  const int64_t *void_from;
  int *errno_place; /* Of the thread that runs the stage.  */
  struct ncx_log *logs;
  const int64_t *shifts; /* Per group: its own scratch minus the array.  */
  const struct ncx_valid_addresses *valid; /* Per NCX_ACCESS_CHECKED.  */
  struct ncx_early_terms early;
};

typedef void ncx_chunk_function (const int64_t *args, struct ncx_chunk *chunk);

enum ncx_ordered_flag
{
  NCX_ORDERED_RANDOM = 1, /* The lead-in calls rand or random.  */
  NCX_ORDERED_RAND48 = 2, /* It calls drand48 or its like.  */
  NCX_ORDERED_GENERATORS = NCX_ORDERED_RANDOM | NCX_ORDERED_RAND48,
  NCX_ORDERED_PRINTS = 4, /* The tail must run on the calling thread.  */
  NCX_ORDERED_UNDOES = 8, /* A chunk may turn out void.  */
  /* Loops inside it are nests, which serve better if it has few trips.  */
  NCX_ORDERED_HAS_NESTS = 16,
  /* A stage calls a function of the user's that has a state of its own.  */
  NCX_ORDERED_STATE = 32,
  /* The user's loop may not run a whole trip afterwards, so the scratch of the
     last chunk must be copied to its arrays.  */
  NCX_ORDERED_KEEPS_SCRATCH = 64,
  /* For ranks: the tail prints, may end the loop, or has stores that cannot be
     planned, so each rank runs all of it.  Otherwise a chunk's tail runs where
     its work did.  */
  NCX_ORDERED_REPEATS_TAIL = 128,
  /* After the stages comes a copy of the work that heeds the chunk's struct
     ncx_early_terms.  It has all terms of the scatters, and runs past no exit.
     There is no tail, and any lead-in can be undone.  */
  NCX_ORDERED_ADDS_EARLY = 256,
  /* The tail need not be repeated if its stores are sent to their homes.  It
     puts them in the undo log, and the loop reads none of them.  */
  NCX_ORDERED_LOGS_TAIL = 512,
  /* A trip may log about a byte for each operation of its share of the work,
     and cannot be undone.  */
  NCX_ORDERED_LONG_LOGS = 1024,
  /* A graph's scatter, with little work beside its terms.  */
  NCX_ORDERED_IS_LIGHT = 2048
};

enum
{
  /* Beside enum ncx_access_flag: it may be made in trips past an exit, so all
     of its addresses must be shown to lie in one object.  */
  NCX_ACCESS_SPECULATIVE = 1 << 16,
  /* Likewise, but its addresses come from data.  The stage compares each with
     the chunk's VALID, and gives the chunk up if it is not there.  */
  NCX_ACCESS_CHECKED = 1 << 17,
  /* Every rank makes it in every trip, so it is no part of a plan.  */
  NCX_ACCESS_REPEATED = 1 << 18,
  /* Beside that: a store of a tail that has NCX_ORDERED_LOGS_TAIL.  */
  NCX_ACCESS_LOGGED = 1 << 19
};

/* Run some first trips of NEST, and return how many.  STAGES has an entry for
   each stage, NULL if there is nothing in it.  The first LEAD_RESULTS of
   RESULTS are the lead-in's.  The rest is as for ncx_nest_run.  */
int64_t ncx_ordered_run (void **state, const struct ncx_nest *nest,
                         ncx_chunk_function *const *stages,
                         const int64_t *args, struct ncx_result *results,
                         int64_t work, int flags, int lead_results);

/* Make room for SIZE bytes at NEXT in log number LOG, and return where NEXT
   then is.  NULL, only under NCX_ORDERED_UNDOES and before the tail, means
   that the log is too long: the chunk is void.  */
char *ncx_chunk_grow (struct ncx_chunk *chunk, int log, char *next,
                      size_t size);

/* TRIP has set errno.  Note its value, and clear it.  */
void ncx_chunk_note_errno (struct ncx_chunk *chunk, int64_t trip);

#ifdef __cplusplus
}
#endif

#endif
