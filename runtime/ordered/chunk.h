/* One chunk of a loop with ordered stages: its logs, and all that is needed to
   commit it or to undo it.  It belongs to one thread at a time.  */

#ifndef NCX_ORDERED_CHUNK_H
#define NCX_ORDERED_CHUNK_H

#include <stdatomic.h>

#include "ncx-abi-ordered.h"
#include "speculate/generators.h"

/* One call of such a loop.  */
struct ncx_ordered_call
{
  ncx_chunk_function *const *stages;
  const int64_t *args;
  struct ncx_result *results;
  int64_t trips;
  int flags, lead_results;
  size_t most_logged; /* Bytes in one log, if chunks can be undone.  */
  int old_exceptions; /* The floating-point flags that were set before.  */
};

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

/* Put back all that it changed.  Later chunks must be undone first.  */
void ncx_chunk_undo (const struct ncx_chunk_record *record);

void ncx_chunk_release (struct ncx_chunk_record *record);

#endif
