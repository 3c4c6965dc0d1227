/* The memory of a nest's lanes: scratch arrays and streams.  */

#ifndef NCX_DESCRIBE_LANE_MEMORY_H
#define NCX_DESCRIBE_LANE_MEMORY_H

#include "describe/stages.h"

/* Can all lanes of TRIP hold what the ALLOCATION gives them at once?  */
bool ncx_lanes_may_allocate (const struct ncx_trip *trip,
                             const struct ncx_op *allocation);

/* List the private arrays of PLAN that each lane of STAGES needs a copy of,
   and its allocations.  Returns why that cannot be done, or NULL.  */
const char *ncx_stages_copy_arrays (const struct ncx_plan *plan,
                                    struct ncx_stages *stages);

/* Add to the bytes of a lane the body's own variables that it still uses.  */
void ncx_stages_copy_locals (struct ncx_stages *stages);

void ncx_stages_find_streams (const struct ncx_plan *plan,
                              struct ncx_stages *stages);

#endif
