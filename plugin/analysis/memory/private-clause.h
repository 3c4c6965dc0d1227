/* What a `private' clause names.  */

#ifndef NCX_ANALYSIS_MEMORY_PRIVATE_CLAUSE_H
#define NCX_ANALYSIS_MEMORY_PRIVATE_CLAUSE_H

#include "analysis/plan.h"

/* Let each trip start with the value that a named scalar had before the loop.
   Trips must have been counted.  */
void ncx_privatise_named_scalars (struct ncx_plan *plan);

/* Is the array that REFERENCE goes to named, or one of them?  */
bool ncx_reference_is_named_private (const struct ncx_plan *plan,
                                     const struct ncx_reference *reference);

/* Make private the arrays that SAMPLE may go to, if they are all named.  */
bool ncx_privatise_named (struct ncx_plan *plan,
                          const struct ncx_reference *sample);

#endif
