/* Running the chunks of a loop with ordered stages on the pool.  */

#ifndef NCX_ORDERED_PIPELINE_H
#define NCX_ORDERED_PIPELINE_H

#include "ordered/call.h"

/* Run CALL on the pool, which the caller holds.  It stops early before an
   exit, or when its serial stages turn out to take most of the time.  */
struct ncx_ordered_totals
ncx_ordered_share (const struct ncx_ordered_call *call);

#endif
