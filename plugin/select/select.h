/* Which loops of a function become nests.  */

#ifndef NCX_SELECT_SELECT_H
#define NCX_SELECT_SELECT_H

#include "affine/tiling.h"
#include "describe/describe.h"
#include "describe/decision.h"
#include "graph/inspected.h"
#include "ordered/ordered.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Take the outermost loops that can run in parallel.  FLAGS, a set of enum
   ncx_nest_flag, goes into every nest.  VECTOR_SIZE is in bytes.  */
struct ncx_decisions ncx_function_decide (const struct ncx_function *function,
                                          int flags, int vector_size);

#ifdef __cplusplus
}
#endif

#endif
