/* The one estimate of an operation's cost.  Launch thresholds, schedules, the
   division of graphs and speculation all start from it.  */

#include "model/cost.h"

int64_t
ncx_op_work (const struct ncx_op *op)
{
  if (op->is_call && op->summary && op->summary->cost > NCX_COST_LIBRARY
      && (op->code == NCX_OP_CALL || op->code == NCX_OP_BULK || !op->name))
    return op->summary->cost;
  if (op->is_call || op->code == NCX_OP_BULK)
    return NCX_COST_LIBRARY;
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return NCX_COST_DIVISION;
  return op->effects.count
         || (op->result && op->result->type.kind == NCX_TYPE_REAL)
         || op->code == NCX_OP_BRANCH;
}
