/* The cost of operations and loops, with integer arithmetic counted.  */

#include "speculate/cost.h"

#include "model/cost.h"
#include "speculate/library.h"

/* The distance from a counter's constant start to its constant bound.  */

static int64_t
likely_trips (const struct ncx_loop *loop)
{
  const struct ncx_op *branch = ncx_block_ending (loop->header, NCX_OP_BRANCH);
  const struct ncx_op *test = branch ? branch->operands.at[0]->definition : 0;
  if (!test || !ncx_op_is_comparison (test))
    return NCX_UNKNOWN_TRIPS;
  for (int side = 0; side < 2; side++)
    {
      const struct ncx_value *bound
          = ncx_value_strip (test->operands.at[side]);
      const struct ncx_op *phi = ncx_value_defined_by (
          ncx_value_strip (test->operands.at[1 - side]), NCX_OP_PHI);
      if (!phi || phi->block != loop->header)
        continue;
      const struct ncx_value *start = ncx_value_strip (phi->operands.at[0]);
      if (bound->kind != NCX_VALUE_CONSTANT
          || start->kind != NCX_VALUE_CONSTANT)
        continue;
      uint64_t gap = (uint64_t)bound->constant - (uint64_t)start->constant;
      gap = gap < -gap ? gap : -gap;
      return gap < NCX_COST_MOST ? (int64_t)gap + 1 : NCX_COST_MOST;
    }
  return NCX_UNKNOWN_TRIPS;
}

/* A unit of work comes with about one and a half operations on integers.  */

static int64_t
cost_of_one (const struct ncx_op *op)
{
  switch (op->code)
    {
    case NCX_OP_PHI:
    case NCX_OP_COPY:
    case NCX_OP_CONVERT:
    case NCX_OP_SUBSCRIPT:
    case NCX_OP_END_OF_LIFE:
      return 0;
    default:
      return ncx_op_work (op) <= 1 || ncx_op_finds_locale (op)
                 ? 1
                 : ncx_op_work (op) * 5 / 2;
    }
}

int64_t
ncx_op_cost (const struct ncx_op *op, const struct ncx_loop *level)
{
  int64_t cost = cost_of_one (op);
  for (const struct ncx_loop *loop = op->block->loop;
       loop != level && cost < NCX_COST_MOST; loop = loop->parent)
    cost *= likely_trips (loop);
  return cost < NCX_COST_MOST ? cost : NCX_COST_MOST;
}

int64_t
ncx_loop_cost (const struct ncx_function *function,
               const struct ncx_loop *loop)
{
  int64_t cost = 0;
  NCX_FOR_EACH (block, function->blocks)
    if (ncx_loop_contains (loop, block->loop))
      NCX_FOR_EACH (op, block->ops)
        cost += ncx_op_cost (op, loop->parent);
  return cost;
}
