/* Which operations have a form on vectors, and what it is.

   By default the runtime computes calls of libm, with libm's bits.  Under
   --ncx-vector-math libmvec does.  A region then uses one vector function for
   a call wherever that is made: in a strip of trips, or alone in every lane.
   So its results do not depend on how the trips are divided, nor on whether a
   kernel or the user's loop runs.  */

#ifndef NCX_GCC_EMITTING_VECTOR_MATH_H
#define NCX_GCC_EMITTING_VECTOR_MATH_H

#include "gcc/compat.h"

#include "describe/bundles.h"

/* Fill in BUNDLER for the current function.  False if that gets no strips.  */
bool ncx_vector_bundler (ncx_bundler *bundler);

/* Does CALL gain from strips even where they cost more than usual?  */
bool ncx_call_is_worth_strips (const gcall *call);

/* Can the rows of a vector clone pass the arguments and the result?  */
bool ncx_type_suits_clone (tree function_type);

/* OP, which is arithmetic or a division, on vectors; its result has TYPE.  */
tree ncx_vector_arithmetic (const ncx_op *op, tree type,
                            const std::vector<tree> &operands);

/* The enum ncx_libm_function for CALL, or -1 if libmvec makes it.  */
int ncx_vector_function (const ncx_op *call);

/* A call of NAME, of libmvec or of ncx-abi-libm.h, whose parameters have the
   types of ARGUMENTS.  FLAGS is a set of GCC's ECF_ flags.  */
tree ncx_library_call (const char *name, tree result,
                       std::vector<tree> arguments, int flags = 0);

/* Is STMT, in a region, replaced under --ncx-vector-math?  */
bool ncx_vector_math_replaces (const gcall *stmt);

/* libmvec's call for STMT, and the type of its arguments and its result.  */
tree ncx_vector_math_call (const gcall *stmt, std::vector<tree> vectors);
tree ncx_vector_math_type (const gcall *stmt);

/* What replaces STMT, for one set of OPERANDS.  */
tree ncx_vector_math_value (const gcall *stmt, std::vector<tree> operands);

/* Replace the calls in the current function's regions.  */
void ncx_vector_math_lower ();

#endif
