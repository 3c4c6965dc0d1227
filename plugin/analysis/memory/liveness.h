/* Arrays whose contents nothing needs after a loop.  */

#ifndef NCX_ANALYSIS_MEMORY_LIVENESS_H
#define NCX_ANALYSIS_MEMORY_LIVENESS_H

#include "analysis/plan.h"

/* Does only PLAN's loop name the array of SAMPLE, and let no pointer to it
   out?  A later run of that loop may still read what this one leaves.  */
bool ncx_array_is_confined (const struct ncx_plan *plan,
                            const struct ncx_reference *sample);

/* Likewise, and there is no later run while the array lives.  */
bool ncx_array_is_dead (const struct ncx_plan *plan,
                        const struct ncx_reference *sample);

#endif
