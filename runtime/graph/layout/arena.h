/* The memory of one plan, and giving up on it.  An arena is for one
   thread, and lends others their own.

       if (setjmp (arena->escape))
         <arena->why says why; ncx_arena_clear frees everything>  */

#ifndef NCX_GRAPH_LAYOUT_ARENA_H
#define NCX_GRAPH_LAYOUT_ARENA_H

#include <setjmp.h>
#include <stddef.h>

#include "profile/profile.h"

struct ncx_arena
{
  jmp_buf escape;
  enum ncx_fallback why;
  int lines[2];          /* To blame; 0 if unknown.  */
  bool is_failure_known; /* To all ranks, which need not be told again.  */
  struct ncx_loan *loans;
  size_t held, peak, budget; /* Bytes.  */
};

/* ARENA starts as zeros.  It may use most of the memory that is free now.  */
void ncx_arena_open (struct ncx_arena *arena);
void ncx_arena_clear (struct ncx_arena *arena);

_Noreturn void ncx_arena_fail (struct ncx_arena *arena, enum ncx_fallback why,
                               int first_line, int second_line);

/* Zeroed memory, with zeros after it for prefetching to look at.  */
void *ncx_arena_take (struct ncx_arena *arena, size_t count, size_t size);

/* Likewise, for an array of which only the first USED are soon touched.  */
void *ncx_arena_take_room (struct ncx_arena *arena, size_t count, size_t used,
                           size_t size);

/* ITEMS, which may be NULL, or else a copy with room for twice COUNT.  */
void *ncx_arena_reserve (struct ncx_arena *arena, void *items, size_t count,
                         size_t size);

void ncx_arena_give (struct ncx_arena *arena, void *items);

/* One item of some work.  WORKER is as in ncx_pool_task.  It may take from
   ARENA and fail, but give back only what it has taken.  */
typedef void ncx_arena_task (void *data, struct ncx_arena *arena, int worker,
                             int64_t index);

/* Run TASK for each index below COUNT, on all threads.  What
   they have taken is then ARENA's, and so is a failure.  */
void ncx_arena_share (struct ncx_arena *arena, int64_t count,
                      ncx_arena_task *task, void *data);

/* Into how many equal spans to cut COUNT cheap items: one for each thread, if
   they are worth it.  */
int ncx_spans_for (size_t count);

/* Where the span INDEX of SPANS begins.  */
static inline size_t
ncx_span_start (size_t count, int spans, int64_t index)
{
  return count * index / spans;
}

/* The span that has the item INDEX.  */
static inline int
ncx_span_holder (uint64_t count, int spans, uint64_t index)
{
  return (int)(((index + 1) * spans - 1) / count);
}

enum
{
  NCX_PREFETCH_DISTANCE
  = 128 /* Entries of 4 bytes that may be read past an array. */
};

#define NCX_TAKE(arena, array, count)                                         \
  ((array) = ncx_arena_take (arena, count, sizeof (__typeof__ (*(array)))))

#define NCX_TAKE_ROOM(arena, array, count, used)                              \
  ((array) = ncx_arena_take_room (arena, count, used,                         \
                                  sizeof (__typeof__ (*(array)))))

#define NCX_RESERVE(arena, array, count)                                      \
  ((array)                                                                    \
   = ncx_arena_reserve (arena, array, count, sizeof (__typeof__ (*(array)))))

#endif
