/* Induction variables, and how often each loop goes round.  */

#ifndef NCX_ANALYSIS_TRIPS_H
#define NCX_ANALYSIS_TRIPS_H

#include "analysis/plan.h"

/* Fill in the trips of every loop.  Refuses unless all exits of the root are
   counted.  */
bool ncx_plan_count_trips (struct ncx_plan *plan);

/* The same for any root, which gets a counter even if it has no bound.
   Returns an exit of the root that is not counted, or NULL.  */
const struct ncx_block *ncx_plan_count_possible_trips (struct ncx_plan *plan);

/* The number of trips of LOOP, whose limits are invariant, in the prologue.
   It is 0 if a step is not positive.  */
struct ncx_value *ncx_trips_evaluate (struct ncx_body *body,
                                      const struct ncx_loop *loop);

#endif
