/* The work of a loop with ordered stages, cut up for strips.  */

#ifndef NCX_ORDERED_STRIPS_H
#define NCX_ORDERED_STRIPS_H

#include "describe/stages.h"
#include "ordered/ordered.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As ncx_stages_of_nest, for the work of ORDERED.  */
struct ncx_stages *ncx_stages_of_work (const struct ncx_ordered_plan *ordered,
                                       const struct ncx_bundler *bundler);

/* Beside the work's own operations, such stages have opaque ones.  One with a
   result reads that from the lead-in's log.  Any other writes its operand to
   the tail's, unless it is an exit.  */

/* Is OP an exit?  Its operand is the condition of its block's branch.  */

static inline bool
ncx_op_is_exit (const struct ncx_op *op)
{
  return ncx_op_is_opaque (op) && op->targets.count;
}

/* The log that OP reads or writes, or NCX_NONE.  */
int ncx_log_of (const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
