/* One chunk of a loop with ordered stages: its logs, and all that is needed to
   commit it or to undo it.  It belongs to one thread at a time.  */

#ifndef NCX_ORDERED_CHUNK_H
#define NCX_ORDERED_CHUNK_H

#include <stdatomic.h>

#include "ordered/call.h"
#include "speculate/generators.h"

struct ncx_chunk_record
{
  struct ncx_chunk chunk;
  const struct ncx_ordered_call *call;
  enum ncx_ordered_stage stage; /* The one that is running.  */
  int log_count;                /* That CHUNK has room for.  */
  /* Memory for scratch.h, terms.h, and early.h or ranks-logs.h.  */
  struct ncx_log scratch, sorted, saved;
  int64_t times[NCX_ORDERED_STAGES]; /* In nanoseconds.  */

  /* What it adds to errno and to the floating-point flags.  */
  int error, exceptions;
  int64_t error_trip;

  /* In a pipeline: its place in the order, and the turn that it needs next. */
  atomic_bool is_in_use;
  _Atomic int64_t number;
  atomic_int station;

  /* The lead-in's state before it.  */
  struct ncx_seeds seeds;
  struct ncx_result *old_results;
};

/* COUNT records, for the holder of the pool or a thread that is in step with
   other ranks.  They keep some of their memory from call to call.  */
struct ncx_chunk_record *ncx_chunks_take (int64_t count);
void ncx_chunks_give_back (void);

/* Get RECORD ready for the chunks of CALL, unless it is.  */
void ncx_chunk_prepare (struct ncx_chunk_record *record,
                        const struct ncx_ordered_call *call);

/* Then make it the chunk of the trips from FIRST up to END.  The lead-ins of
   all earlier trips have run.  */
void ncx_chunk_begin (struct ncx_chunk_record *record, int64_t first,
                      int64_t end);

/* Run STAGE unless the chunk is void.  Changes errno, but leaves the thread's
   floating-point flags as they were.  */
void ncx_chunk_run (struct ncx_chunk_record *record,
                    enum ncx_ordered_stage stage);

/* Move to RECORD the floating-point flags that this thread has raised since
   START, and add that time to STAGE's.  */
void ncx_chunk_charge (struct ncx_chunk_record *record,
                       enum ncx_ordered_stage stage, int64_t start);

/* The bytes in all of its logs.  */
int64_t ncx_chunk_logged (const struct ncx_chunk_record *record);

/* How many trips would take about TIME in their work and BYTES in their logs,
   going by RECORD.  Chunks grow only a few times at a step.  */
int64_t ncx_chunk_fitting_trips (const struct ncx_chunk_record *record,
                                 int64_t time, int64_t bytes);

/* Add it to TOTALS, once its tail has run and its terms are added.  */
void ncx_chunk_commit (const struct ncx_chunk_record *record,
                       struct ncx_ordered_totals *totals);

/* The old bytes of the entry UNDO.  The entry before it ends there.  */

static inline const char *
ncx_undo_bytes (const struct ncx_undo *undo)
{
  return (const char *)undo - ((undo->size + 7) & -8);
}

/* Put back all that it changed.  Later chunks must be undone first.  */
void ncx_chunk_undo (const struct ncx_chunk_record *record);

/* Likewise if its call can be undone, for work that will be done again.  */
void ncx_chunk_take_back (const struct ncx_chunk_record *record);

/* Make LOG hold at least SIZE bytes.  Its NEXT is then void.  */
void ncx_log_enlarge (struct ncx_log *log, size_t size);

/* Likewise unless it does, and return its start.  */
void *ncx_log_reserve (struct ncx_log *log, size_t size);

#endif
