/* What a trip's accesses say about its values.  */

#ifndef NCX_DESCRIBE_FORWARD_H
#define NCX_DESCRIBE_FORWARD_H

#include "describe/trip.h"

/* Drop TRIP's copies, and the loads whose values an earlier access has at
   hand.  GCC would do so in a plain kernel, but cannot see from one stage to
   the next.  Also sets each node's locations, whether it varies, and
   whether it is a member.  */
void ncx_trip_forward (struct ncx_trip *trip);

/* May WRITER change what READER touches?  */
bool ncx_trip_op_may_change (const struct ncx_trip_op *writer,
                             const struct ncx_trip_op *reader);

/* Is VALUE different from trip to trip, for all that GCC can find out?  */
bool ncx_trip_varies (const struct ncx_trip *trip, struct ncx_value *value);

#endif
