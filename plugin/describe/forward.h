/* Reading each place once in a trip.  GCC would see to that in a whole body,
   but cannot once the body is cut into several loops.  */

#ifndef NCX_DESCRIBE_FORWARD_H
#define NCX_DESCRIBE_FORWARD_H

#include "analysis/plan.h"

/* In LOOP's own blocks, turn loads of what the same trip has loaded or stored
   before into copies.  */
void ncx_plan_forward_loads (const struct ncx_plan *plan,
                             const struct ncx_loop *loop);

#endif
