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
  atomic_bool is_in_use;
  int64_t times[NCX_ORDERED_STAGES]; /* In nanoseconds.  */

  /* What it adds to errno and to the floating-point flags.  */
  int error, exceptions;
  int64_t error_trip;

  /* The lead-in's state before it.  */
  struct ncx_seeds seeds;
  struct ncx_result *old_results;
};

/* Make RECORD, which is zeros or was used for the same CALL, the chunk of the
   trips from FIRST up to END.  The lead-ins of all earlier trips have run.  */
void ncx_chunk_begin (struct ncx_chunk_record *record,
                      const struct ncx_ordered_call *call, int64_t first,
                      int64_t end);

/* Run STAGE unless the chunk is void.  Changes errno, but leaves the thread's
   floating-point flags as they were.  */
void ncx_chunk_run (struct ncx_chunk_record *record,
                    enum ncx_ordered_stage stage);

/* The bytes in all of its logs.  */
int64_t ncx_chunk_logged (const struct ncx_chunk_record *record);

/* How many trips would take about TIME in their work and BYTES in their logs,
   going by RECORD.  Chunks grow only a few times at a step.  */
int64_t ncx_chunk_fitting_trips (const struct ncx_chunk_record *record,
                                 int64_t time, int64_t bytes);

/* Copy SIZE bytes from VALUES to PLACE, as a store of the chunk's.  */
void ncx_chunk_store (struct ncx_chunk_record *record, void *place,
                      const void *values, int64_t size);

/* Add it to TOTALS, once its tail has run.  */
void ncx_chunk_commit (const struct ncx_chunk_record *record,
                       struct ncx_ordered_totals *totals);

/* Put back all that it changed.  Later chunks must be undone first.  */
void ncx_chunk_undo (const struct ncx_chunk_record *record);

void ncx_chunk_release (struct ncx_chunk_record *record);

/* Make LOG hold at least SIZE bytes.  Its NEXT is then void.  */
void ncx_log_enlarge (struct ncx_log *log, size_t size);

/* The entry of an undo log that ends at *END, which moves to its old bytes. */
static inline const struct ncx_undo *
ncx_undo_pop (const char **end)
{
  const struct ncx_undo *undo = (const struct ncx_undo *)*end - 1;
  *end = (const char *)undo - ((undo->size + 7) & -8);
  return undo;
}

#endif
