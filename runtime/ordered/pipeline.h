/* Running the chunks of a loop with ordered stages on the pool.  */

#ifndef NCX_ORDERED_PIPELINE_H
#define NCX_ORDERED_PIPELINE_H

#include "ordered/chunk.h"

struct ncx_pipeline_totals
{
  int64_t trips;            /* The first so many were done.  */
  int64_t parallel, serial; /* Their nanoseconds in work, and otherwise.  */
  int error, exceptions;    /* What they leave in errno, or 0; their flags.  */
};

/* Run CALL on the pool, which the caller holds.  It stops early before an
   exit, or when its serial stages turn out to take most of the time.  */
struct ncx_pipeline_totals
ncx_pipeline_run (const struct ncx_ordered_call *call);

#endif
