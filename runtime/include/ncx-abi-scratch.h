/* The part of the contract in ncx-abi.h that concerns scratch arrays which are
   checked at the launch.  All trips of the loop touch them alike, so the
   compiler writes a tracer that only notes what one trip would touch.  What
   the runtime finds goes into the nest's arguments.  */

#ifndef NCX_ABI_SCRATCH_H
#define NCX_ABI_SCRATCH_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The ELEMENT_SIZE of an NCX_MERGE_SCRATCH group whose copies start with the
   array's contents.  On ranks, generated code has made those current.  */
enum
{
  NCX_SCRATCH_FILLED = 0
};

struct ncx_scratch_trace;

typedef void ncx_tracer (const int64_t *args, struct ncx_scratch_trace *trace);

/* The bytes of an array that a trip touches.  */
struct ncx_scratch_span
{
  int64_t low, size;
};

/* Fill in SPANS for ARRAY_COUNT arrays.  Their sizes are -1 if a trip reads a
   byte that it writes only later, or if TRIPS, with those of earlier calls,
   are too few to pay for a trace.  *STATE starts as NULL and is the runtime's,
   per loop.  Any thread may call it.  */
void ncx_scratch_trace (void **state, ncx_tracer *tracer, const int64_t *args,
                        int64_t arg_count, struct ncx_scratch_span *spans,
                        int64_t array_count, int64_t trips);

/* Called by a tracer for each access, in order.  */
void ncx_scratch_note (struct ncx_scratch_trace *trace, int64_t array,
                       const void *address, size_t size, bool is_write);

#ifdef __cplusplus
}
#endif

#endif
