/* Find the loops that are too short ever to pay for a launch:

       for (i = 0; i < n; i++)        refused
         for (d = 0; d < 3; d++)      short, as is `d < m' if x is [][3]
           x[i][d] = ...;

   A launch there would be declined N times, and would keep GCC from unrolling
   the loop.  Only trips are counted, so such a loop costs no dependence test.

   Tests: testsuite/ncx.dg/parallel/short-loops.c.  */

#include "select/short-loops.h"

#include "analysis/hoist.h"
#include "analysis/trips.h"
#include "speculate/cost.h"

enum
{
  MOST_TRIPS = 16,
  MOST_ROW_TRIPS = 64, /* If a loop around it goes from row to row.  */
  /* In the units of ncx_op_cost, about the default of NCX_MIN_WORK.  */
  MOST_COST = 32768
};

/* Can the cost of OP be told from the operation alone?  */

static bool
has_known_cost (const struct ncx_op *op)
{
  if (op->code == NCX_OP_PURE)
    return !op->is_call || op->name;
  NCX_FOR_EACH (effect, op->effects)
    if (effect->size == 0 || effect->size > MOST_COST)
      return false;
  return op->code != NCX_OP_CALL && op->code != NCX_OP_UNSUPPORTED;
}

static bool
is_countable (const struct ncx_body *body)
{
  int64_t cost = 0;
  NCX_FOR_EACH_OP (op, body)
    {
      cost += ncx_op_cost (op, op->block->loop);
      if (!has_known_cost (op) || op->block->has_abnormal_edge)
        return false;
    }
  return body->is_reducible && cost <= MOST_COST;
}

static int64_t most_trips (struct ncx_plan *plan, const struct ncx_loop *loop);

/* An upper bound of POLY, or MOST_COST if there is no smaller one.  */

static int64_t
greatest (struct ncx_plan *plan, const struct ncx_poly *poly)
{
  int64_t sum = 0;
  for (int i = 0; poly && i < poly->count; i++)
    {
      const struct ncx_product *term = &poly->term[i];
      if (term->degree || term->constant > MOST_COST
          || term->constant < -MOST_COST
          || (term->index && term->index->kind != NCX_AXIS_LOOP))
        return MOST_COST;
      if (!term->index)
        sum += term->constant;
      else if (term->constant > 0)
        sum += term->constant * most_trips (plan, term->index->loop);
    }
  return poly && sum < MOST_COST ? sum : MOST_COST;
}

/* The length of the shortest declared array in which every trip of LOOP takes
   another element, or MOST_COST.  */

static int64_t
least_extent (const struct ncx_body *body, const struct ncx_loop *loop)
{
  int64_t least = MOST_COST;
  NCX_FOR_EACH_OP (op, body)
    {
      if (op->code != NCX_OP_SUBSCRIPT || op->block->loop != loop
          || !ncx_block_is_unconditional (op->block))
        continue;
      const struct ncx_op *phi = ncx_value_defined_by (
          ncx_value_strip (op->operands.at[0]), NCX_OP_PHI);
      const struct ncx_value *extent = op->operands.at[1];
      if (phi && phi->block == loop->header && ncx_induction_of (phi)
          && extent->kind == NCX_VALUE_CONSTANT && extent->constant < least)
        least = extent->constant;
    }
  return least;
}

static int64_t
most_trips (struct ncx_plan *plan, const struct ncx_loop *loop)
{
  int64_t most = least_extent (plan->body, loop), step;
  NCX_FOR_EACH (limit, loop->trips->limits)
    {
      int64_t gap = greatest (plan, limit->gap);
      if (gap < MOST_COST && ncx_poly_is_constant (limit->step, &step)
          && step > 0 && (gap - 1) / step < most)
        most = gap > 0 ? (gap - 1) / step + 1 : 0;
    }
  return most;
}

/* The cost of all trips of LOOP, or anything above MOST_COST.  */

static int64_t
most_cost (struct ncx_plan *plan, const struct ncx_loop *loop)
{
  int64_t trip = 1;
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->block->loop == loop)
      trip += ncx_op_cost (op, loop);
  NCX_FOR_EACH (child, loop->children)
    trip += most_cost (plan, child);
  return (trip <= MOST_COST ? trip : MOST_COST + 1) * most_trips (plan, loop);
}

/* Does VALUE advance with a counter of LOOP?  Values that have MARK
   are known not to.  */

static bool
advances_in (struct ncx_value *value, const struct ncx_loop *loop, int mark)
{
  const struct ncx_op *op = value->definition;
  if (!op || value->mark == mark || !ncx_loop_contains (loop, op->block->loop)
      || op->code == NCX_OP_REMAINDER || op->code == NCX_OP_AND
      || op->code == NCX_OP_XOR)
    return false;
  value->mark = mark;
  if (op->code == NCX_OP_PHI && op->block == loop->header)
    {
      const struct ncx_op *next
          = ncx_value_strip (op->operands.at[1])->definition;
      return next
             && (next->code == NCX_OP_ADD || next->code == NCX_OP_SUBTRACT)
             && ncx_value_strip (next->operands.at[0]) == value;
    }
  NCX_FOR_EACH (operand, op->operands)
    if (advances_in (operand, loop, mark))
      return true;
  return false;
}

/* What the loops within INNER, or INNER itself, do from one trip of OUTER to
   the next.  */
struct motion
{
  bool writes, moves;
};

static struct motion
motion_of (const struct ncx_function *function, const struct ncx_loop *outer,
           const struct ncx_loop *inner)
{
  struct motion motion = { false, false };
  int mark = ncx_mark_new ();
  NCX_FOR_EACH (block, function->blocks)
    if (block->loop != outer && ncx_loop_contains (inner, block->loop))
      NCX_FOR_EACH (op, block->ops)
        NCX_FOR_EACH (effect, op->effects)
          {
            motion.writes |= effect->is_write;
            motion.moves
                |= advances_in (op->operands.at[effect->operand], outer, mark);
          }
  return motion;
}

bool
ncx_loop_revisits_data (const struct ncx_function *function,
                        const struct ncx_loop *loop)
{
  struct motion motion = motion_of (function, loop, loop);
  return motion.writes && !motion.moves;
}

/* Is LOOP a part of the work on one row, cell or particle: does the loop just
   around it move its accesses, or a marked loop further out any at all?  A
   cell model's loops over its states, within its own steps, are like that.  */

static bool
serves_one_row (const struct ncx_function *function,
                const struct ncx_loop *loop)
{
  const struct ncx_loop *outer = loop->parent;
  if (!outer->header)
    return false;
  if (motion_of (function, outer, loop).moves)
    return true;
  while ((outer = outer->parent)->is_requested)
    if (motion_of (function, outer, outer).moves)
      return true;
  return false;
}

static bool
is_short (struct ncx_plan *plan)
{
  const struct ncx_loop *root = plan->body->root;
  if (!is_countable (plan->body))
    return false;
  ncx_plan_hoist (plan, false);
  ncx_plan_count_possible_trips (plan);
  bool is_row = serves_one_row (plan->body->function, plan->body->source);
  NCX_FOR_EACH (loop, plan->body->loops)
    if (most_trips (plan, loop) > (is_row ? MOST_ROW_TRIPS : MOST_TRIPS))
      return false;
  return most_cost (plan, root) <= MOST_COST;
}

struct ncx_plan *
ncx_short_loop_refuse (const struct ncx_function *function,
                       struct ncx_loop *loop)
{
  struct ncx_plan *plan = NCX_NEW (struct ncx_plan);
  plan->body = ncx_body_copy (function, loop);
  if (!is_short (plan))
    return NULL;
  ncx_plan_refuse (plan, "it is too short to be worth sharing", NULL, NULL,
                   NULL);
  return plan;
}
