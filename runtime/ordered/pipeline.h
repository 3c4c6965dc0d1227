/* Running the chunks of a loop with ordered stages on the pool.  */

#ifndef NCX_ORDERED_PIPELINE_H
#define NCX_ORDERED_PIPELINE_H

#include "ordered/chunk.h"

typedef void ncx_chunk_observer (void *data,
                                 const struct ncx_chunk_record *record);

/* Run CALL on the pool, which the caller holds.  It stops early before an
   exit, or when its serial stages turn out to take most of the time.  Unless
   OBSERVER is NULL, each thread shows it the chunks whose work it has done. */
struct ncx_ordered_totals
ncx_ordered_share (const struct ncx_ordered_call *call,
                   ncx_chunk_observer *observer, void *data);

#endif
