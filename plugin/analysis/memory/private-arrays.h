/* Arrays that every iteration writes, and that each worker can have a copy of:
   scratch space, histograms and the sections of a reduction clause.  */

#ifndef NCX_ANALYSIS_MEMORY_PRIVATE_ARRAYS_H
#define NCX_ANALYSIS_MEMORY_PRIVATE_ARRAYS_H

#include "analysis/plan.h"

/* Make private the array that SAMPLE is in, if that is right and useful.  */
bool ncx_privatise (struct ncx_plan *plan, const struct ncx_reference *sample);

/* Likewise for the references of CONFLICT, also if only a trace can tell.  */
bool ncx_privatise_for (struct ncx_plan *plan,
                        const struct ncx_test *conflict);

/* Likewise, but only as a reduction.  */
bool ncx_privatise_updates (struct ncx_plan *plan,
                            const struct ncx_reference *sample);

/* Likewise, but only as scratch.  */
bool ncx_privatise_scratch (struct ncx_plan *plan,
                            const struct ncx_reference *sample);

/* Make private the arrays of `private' clauses.  False, with a refusal, if one
   of them cannot be.  */
bool ncx_privatise_clauses (struct ncx_plan *plan);

/* Make private the sections of reduction clauses that different iterations may
   add to, even where a run-time test could have passed.  False, with a
   refusal, if one of them cannot be.  */
bool ncx_privatise_summands (struct ncx_plan *plan);

#endif
