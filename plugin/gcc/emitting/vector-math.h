/* --ncx-vector-math: calls of libmvec in place of libm.

   A region uses one vector function for a call wherever that is made: in a
   strip of trips, or alone in every lane.  So its results do not depend on how
   the trips are divided, nor on whether a kernel or the user's loop runs.  */

#ifndef NCX_GCC_EMITTING_VECTOR_MATH_H
#define NCX_GCC_EMITTING_VECTOR_MATH_H

#include "gcc/compat.h"

/* Is STMT, in a region, replaced; and by a call of libmvec?  */
bool ncx_vector_math_replaces (const gcall *stmt);
bool ncx_vector_math_calls (const gcall *stmt);

/* That call, and the type of its arguments and its result.  */
tree ncx_vector_math_call (const gcall *stmt, std::vector<tree> vectors);
tree ncx_vector_math_type (const gcall *stmt);

/* What replaces STMT, for one set of OPERANDS.  */
tree ncx_vector_math_value (const gcall *stmt, std::vector<tree> operands);

/* Replace the calls in the current function's regions.  */
void ncx_vector_math_lower ();

#endif
