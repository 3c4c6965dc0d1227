/* Counters per source line for NCX_PROFILE, and events for NCX_TRACE.  Any
   thread may record.  docs/profile.md describes the files.  */

#ifndef NCX_PROFILE_PROFILE_H
#define NCX_PROFILE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

enum ncx_counter
{
  NCX_COUNT_CALLS,
  NCX_COUNT_PARALLEL,     /* Calls offered to several threads.  */
  NCX_COUNT_IN_PLACE,     /* Calls left to one thread, though not unsafe.  */
  NCX_COUNT_SPREAD,       /* Calls divided among ranks.  */
  NCX_COUNT_QUEUED,       /* Calls that were put in the queue.  */
  NCX_COUNT_TILED,        /* Calls run in tiles together with others.  */
  NCX_COUNT_CONTRACTED,   /* Calls that wrote a temporary to line buffers.  */
  NCX_COUNT_SLICES,       /* Of waiting calls, run ahead of the rest.  */
  NCX_COUNT_PANELS,       /* Series of elimination steps that ran together.  */
  NCX_COUNT_IN_REGISTERS, /* Calls among them that got register tiles.  */
  NCX_COUNT_AHEAD,        /* Calls that had run before they were made.  */
  NCX_COUNT_ROLLBACKS,    /* Times that such calls were undone.  */
  NCX_COUNT_LOOKAHEAD,    /* Steps made before the last panel had run.  */
  NCX_COUNT_TIME,         /* Nanoseconds, like the next four.  */
  NCX_COUNT_SEQUENTIAL,   /* In the loop as it was written, by sampling.  */
  NCX_COUNT_BUSY,      /* In kernels of parallel calls, over all threads.  */
  NCX_COUNT_IDLE,      /* The rest of those threads' time in those calls.  */
  NCX_COUNT_WAIT,      /* Waiting for messages.  */
  NCX_COUNT_MESSAGES,  /* Sent.  */
  NCX_COUNT_BYTES,     /* Sent.  */
  NCX_COUNT_GATHERS,   /* Whole fields brought to every rank.  */
  NCX_COUNT_PLANS,     /* Times that communication was worked out.  */
  NCX_COUNT_LAID_OUT,  /* Calls run on the layout of their graph.  */
  NCX_COUNT_COPY_OUTS, /* Times that all its values were put back.  */
  NCX_COUNT_PASSES,    /* Of unordered steps, run as plain loops.  */
  NCX_COUNT_KEPT,      /* Slices that were taken from a guess.  */
  NCX_COUNT_DROPPED,   /* Slices whose guess was wrong or missing.  */
  NCX_COUNT_SECOND,    /* Those kept from the next likeliest guess.  */
  NCX_COUNT_LOGGED,    /* The logged accesses of the slices kept.  */
  NCX_COUNT_STOPPED,   /* Tasks stopped, as a branch went the other way.  */
  NCX_COUNT_TASKS,     /* Costly tasks that ran in place on the pool.  */
  NCX_COUNT_STAGES,    /* Of affine nests, run in tiles.  */
  NCX_COUNT_PIPELINED, /* Calls whose wavefront went from rank to rank.  */
  NCX_COUNT_PIECES,    /* That calls were cut into, to fit NCX_MEMORY.  */
  NCX_COUNT_FILE_READ, /* Bytes of mapped files let into memory.  */
  NCX_COUNT_FILE_WRITTEN, /* And handed back changed.  */
  /* Calls that every rank ran in full, by reason.  */
  NCX_COUNT_UNSPREAD_SMALL,
  NCX_COUNT_UNSPREAD_ADDRESSES,
  NCX_COUNT_UNSPREAD_OPAQUE,
  NCX_COUNT_UNSPREAD_UNBOUNDED,
  NCX_COUNT_UNSPREAD_THREADS,
  NCX_COUNT_UNSPREAD_ORDERED,
  NCX_COUNT_UNSPREAD_UNPARTITIONED,
  NCX_COUNT_UNSPREAD_LOSING,
  NCX_COUNT_CUT, /* Values that one run of a divided graph's loop sends.  */
  NCX_COUNT_SCATTERED,     /* Terms that owners on threads added to arrays.  */
  NCX_COUNT_BUSIEST_OWNER, /* The most of them that one added in each call.  */
  NCX_COUNTERS
};

/* Why a call was left to the user's loop.  */
enum ncx_fallback
{
  NCX_FALLBACK_NONE,
  NCX_FALLBACK_OVERLAP,   /* Two accesses may touch the same bytes.  */
  NCX_FALLBACK_GUARD,     /* An index may wrap or leave its range.  */
  NCX_FALLBACK_UNBOUNDED, /* An access may be anywhere.  */
  NCX_FALLBACK_COSTLY,    /* Finding out would cost more than it gains.  */
  NCX_FALLBACK_MEMORY,    /* No room for the threads' own copies.  */
  NCX_FALLBACK_HANDLER,   /* A signal handler may jump out of the loop.  */
  NCX_FALLBACKS
};

struct ncx_line;

/* The record of a source line, or NULL when neither file is wanted, nor
   NCX_STRICT.  The functions below do nothing with NULL.  */
struct ncx_line *ncx_profile_line (const char *file, int line);

void ncx_profile_count (struct ncx_line *line, enum ncx_counter counter,
                        int64_t amount);

/* Count an obstacle, on the two LINES, to something that LINE tried.  */
void ncx_profile_cause (struct ncx_line *line, enum ncx_fallback why,
                        const int lines[2]);

/* Likewise where LINE then runs sequentially, which under NCX_STRICT ends the
   program.  */
void ncx_profile_fallback (struct ncx_line *line, enum ncx_fallback why,
                           const int lines[2]);

/* Monotonic nanoseconds.  */
int64_t ncx_clock (void);

/* Put on the calling thread's timeline that it did WHAT, a string literal,
   for LINE from START until now.  */
void ncx_trace_event (struct ncx_line *line, const char *what, int64_t start);

/* Given this rank's malloc'd TEXT, which it takes, return on one rank a
   malloc'd array of all ranks' malloc'd texts and their COUNT, and NULL on the
   others.  */
typedef char **ncx_text_gatherer (char *text, int *count);

/* Bring all ranks' records to the one that writes them.  Collective.  */
void ncx_profile_gather (ncx_text_gatherer *gather);

/* Write the files that are wanted, once.  It happens by itself when the
   library is unloaded.  */
void ncx_profile_finish (void);

#endif
