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

/* Does OP, in such stages, read its result from the lead-in's log, or write
   its operand to the tail's?  */

static inline bool
ncx_op_is_transfer (const struct ncx_op *op)
{
  return op->code == NCX_OP_BULK && !op->native;
}

#ifdef __cplusplus
}
#endif

#endif
