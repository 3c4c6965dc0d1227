/* Rough costs, in operations.  */

#ifndef NCX_SPECULATE_COST_H
#define NCX_SPECULATE_COST_H

#include "model/model.h"

/* Of all the times that OP runs in one trip of LEVEL.  */
int64_t ncx_op_cost (const struct ncx_op *op, const struct ncx_loop *level);

#endif
