/* Rough costs, in operations.  */

#ifndef NCX_SPECULATE_COST_H
#define NCX_SPECULATE_COST_H

#include "model/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of all the times that OP runs in one trip of LEVEL.  */
int64_t ncx_op_cost (const struct ncx_op *op, const struct ncx_loop *level);

/* The cost of all trips of LOOP.  */
int64_t ncx_loop_cost (const struct ncx_function *function,
                       const struct ncx_loop *loop);

#ifdef __cplusplus
}
#endif

#endif
