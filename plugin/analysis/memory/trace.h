/* Scratch that only the launch can show to be scratch.  */

#ifndef NCX_ANALYSIS_MEMORY_TRACE_H
#define NCX_ANALYSIS_MEMORY_TRACE_H

#include "analysis/plan.h"
#include "analysis/slice.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Make private the arrays that SAMPLE may go to, if they look like scratch and
   a trace can tell.  */
bool ncx_privatise_by_trace (struct ncx_plan *plan,
                             const struct ncx_reference *sample);

/* Does the trace note EFFECT, of OP?  */
bool ncx_trace_notes (const struct ncx_op *op,
                      const struct ncx_effect *effect);

/* What a trip needs to find the addresses that PLAN's trace notes.  */
struct ncx_slice *ncx_trace_slice (const struct ncx_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
