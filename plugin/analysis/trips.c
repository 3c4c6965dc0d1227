/* The user's loop carries on after the kernel, so the root's count only has to
   be no more than the truth.  An inner loop's must be no less, because it
   bounds the footprints.  */

#include "analysis/trips.h"

#include "analysis/forms.h"

/* Add to *STEP what VALUE adds to PHI.  False unless it is just that.  */

static bool
find_step (struct ncx_plan *plan, struct ncx_induction *induction,
           struct ncx_value *value)
{
  struct ncx_type type = induction->phi->result->type;
  while (value != induction->phi->result)
    {
      const struct ncx_op *op = value->definition;
      if (!op || !ncx_type_is_discrete (value->type)
          || value->type.bits < type.bits
          || (op->code != NCX_OP_ADD && op->code != NCX_OP_SUBTRACT
              && op->code != NCX_OP_CONVERT)
          || ncx_body_is_invariant (plan->body, value))
        return false;
      induction->may_wrap |= value->type.wraps || op->code == NCX_OP_CONVERT;
      value = op->operands.at[0];
      if (op->code == NCX_OP_CONVERT)
        continue;

      struct ncx_value *addend = op->operands.at[1];
      if (op->code == NCX_OP_ADD && ncx_body_is_invariant (plan->body, value))
        {
          addend = value;
          value = op->operands.at[1];
        }
      if (!ncx_body_is_invariant (plan->body, addend))
        return false;
      type.is_signed = true;
      if (addend->kind == NCX_VALUE_CONSTANT)
        addend = ncx_constant_new (type, addend->constant);
      induction->step = ncx_poly_add (
          induction->step, ncx_poly_scale (ncx_form_exact (plan, addend, NULL),
                                           op->code == NCX_OP_ADD ? 1 : -1));
    }
  return induction->step != NULL;
}

static void
find_inductions (struct ncx_plan *plan, struct ncx_loop *loop)
{
  NCX_FOR_EACH (phi, loop->header->phis)
    {
      struct ncx_induction *induction = NCX_NEW (struct ncx_induction);
      induction->phi = phi;
      induction->step = ncx_poly_constant (0);
      if (ncx_type_is_discrete (phi->result->type)
          && find_step (plan, induction, phi->operands.at[1]))
        NCX_PUSH (loop->trips->inductions, induction);
    }
}

static const struct ncx_poly *
compared_value (struct ncx_plan *plan, struct ncx_op *test, int number)
{
  struct ncx_value *value = test->operands.at[number];
  struct ncx_loop *loop = test->block->loop;
  const struct ncx_poly *poly = ncx_form_exact (plan, value, loop);
  int64_t constant;
  if (poly && value->type.kind == NCX_TYPE_INTEGER && value->type.bits == 64
      && !value->type.is_signed && test->code < NCX_OP_EQUAL
      && !(ncx_poly_is_constant (poly, &constant) && constant >= 0))
    ncx_plan_require (plan, (struct ncx_bound){ poly, ncx_poly_constant (0),
                                                ncx_poly_constant (NCX_HUGE),
                                                loop, test });
  return poly;
}

static bool
divides (int64_t divisor, const struct ncx_poly *poly)
{
  for (int i = 0; i < poly->count; i++)
    if (poly->term[i].constant % divisor)
      return false;
  return true;
}

/* A loop that runs until DIFFERENCE is zero stops only if it hits it.  */

static const struct ncx_poly *
distance_to_zero (struct ncx_plan *plan, struct ncx_op *test,
                  const struct ncx_poly *difference)
{
  struct ncx_loop *loop = test->block->loop;
  struct ncx_index *counter = loop->trips->counter;
  int64_t slope;
  if (!ncx_poly_is_constant (ncx_poly_slope (difference, counter), &slope)
      || slope == 0 || (loop->parent && !divides (slope, difference)))
    return NULL;

  difference = ncx_poly_scale (difference, slope < 0 ? 1 : -1);
  if (loop->parent)
    ncx_plan_require (
        plan,
        (struct ncx_bound){
            ncx_poly_substitute (difference, counter, ncx_poly_constant (0)),
            ncx_poly_constant (0), ncx_poly_constant (NCX_HUGE), loop->parent,
            test });
  return difference;
}

/* What is positive exactly while TEST has the value TRUTH.  */

static const struct ncx_poly *
margin (struct ncx_plan *plan, struct ncx_op *test, bool truth)
{
  const struct ncx_poly *difference = ncx_poly_subtract (
      compared_value (plan, test, 1), compared_value (plan, test, 0));
  if (test->code >= NCX_OP_EQUAL)
    return truth == (test->code == NCX_OP_NOT_EQUAL)
               ? distance_to_zero (plan, test, difference)
               : NULL;

  bool is_below = truth == (test->code <= NCX_OP_LESS_EQUAL);
  bool is_strict
      = truth == (test->code == NCX_OP_LESS || test->code == NCX_OP_GREATER);
  return ncx_poly_shift (ncx_poly_scale (difference, is_below ? 1 : -1),
                         !is_strict);
}

static bool
add_limit (struct ncx_plan *plan, struct ncx_op *test, bool truth,
           struct ncx_limit *limit)
{
  struct ncx_loop *loop = limit->exit->loop;
  struct ncx_index *counter = loop->trips->counter;
  const struct ncx_poly *left = margin (plan, test, truth);
  limit->step = ncx_poly_scale (ncx_poly_slope (left, counter), -1);
  limit->gap = ncx_poly_substitute (left, counter, ncx_poly_constant (0));

  int64_t step;
  return limit->gap && limit->step
         && !(ncx_poly_is_constant (limit->step, &step) && step <= 0)
         && ncx_poly_varies_in (limit->gap) != loop;
}

/* Record the limits that CONDITION having the value TRUTH puts on the loop of
   EXIT.  True if they are all that it says.  */

static bool
find_limits (struct ncx_plan *plan, struct ncx_block *exit,
             struct ncx_value *condition, bool truth)
{
  struct ncx_op *op = ncx_value_strip (condition)->definition;
  if (!op || !op->block || op->block->loop != exit->loop)
    return false;

  struct ncx_value *const *operand = op->operands.at;
  if (op->result->type.bits == 1
      && op->code == (truth ? NCX_OP_AND : NCX_OP_OR))
    {
      bool first = find_limits (plan, exit, operand[0], truth);
      return find_limits (plan, exit, operand[1], truth) && first;
    }
  if (!ncx_op_is_comparison (op))
    return false;
  if (op->code >= NCX_OP_EQUAL && ncx_value_is_constant (operand[1], 0)
      && ncx_value_strip (operand[0])->type.bits == 1)
    return find_limits (plan, exit, operand[0],
                        truth == (op->code == NCX_OP_NOT_EQUAL));

  struct ncx_limit *limit = NCX_NEW (struct ncx_limit);
  struct ncx_trips *trips = exit->loop->trips;
  int old_bounds = plan->bounds.count;
  limit->exit = exit;
  NCX_PUSH (trips->limits, limit);
  if (add_limit (plan, op, truth, limit))
    return true;
  trips->limits.count--;
  plan->bounds.count = old_bounds;
  plan->generation = ncx_mark_new ();
  return false;
}

static bool
changes_in (const struct ncx_value *value, const struct ncx_loop *loop)
{
  const struct ncx_op *op = value->definition;
  if (!op || op->block->loop != loop)
    return false;
  if (op->block == loop->header && op->code == NCX_OP_PHI)
    return true;
  NCX_FOR_EACH (operand, op->operands)
    if (changes_in (operand, loop))
      return true;
  return false;
}

/* What precedes EXIT runs once more than the loop has trips.  That is harmless
   if it is straight code that only reads fixed places.  */

static bool
tests_first (const struct ncx_block *exit)
{
  for (const struct ncx_block *block = exit;; block = block->dominator)
    {
      NCX_FOR_EACH (op, block->ops)
        if (ncx_op_writes (op) || op->code == NCX_OP_BULK
            || (op->code == NCX_OP_LOAD
                && changes_in (op->operands.at[0], exit->loop)))
          return false;
      if (block == exit->loop->header)
        return true;
      NCX_FOR_EACH (from, block->predecessors)
        if (from != block->dominator && from->ops.count)
          return false;
    }
}

static bool
count_exit (struct ncx_plan *plan, struct ncx_loop *loop,
            struct ncx_block *exit)
{
  const struct ncx_op *branch = ncx_block_ending (exit, NCX_OP_BRANCH);
  return branch && exit->loop == loop && ncx_block_is_unconditional (exit)
         && (!loop->parent || tests_first (exit))
         && find_limits (
             plan, exit, branch->operands.at[0],
             ncx_loop_contains (loop, exit->successors.at[0]->loop));
}

/* The exit test of an inner loop must not wrap the last time either, be that
   the first.  */

static void
require_at_exit (struct ncx_plan *plan, struct ncx_loop *loop, int first_bound)
{
  struct ncx_index *counter = loop->trips->counter;
  for (int i = first_bound, end = plan->bounds.count; i < end; i++)
    {
      struct ncx_bound next = *plan->bounds.at[i], start = next;
      if (next.loop != loop)
        continue;
      next.value = ncx_poly_substitute (
          next.value, counter, ncx_poly_shift (ncx_poly_index (counter), 1));
      start.value
          = ncx_poly_substitute (start.value, counter, ncx_poly_constant (0));
      start.loop = loop->parent;
      ncx_plan_require (plan, next);
      ncx_plan_require (plan, start);
    }
}

/* Returns an exit of LOOP that is not counted, or NULL.  */

static struct ncx_block *
count_loop (struct ncx_plan *plan, struct ncx_loop *loop)
{
  struct ncx_trips *trips = loop->trips;
  struct ncx_block *uncounted = NULL;
  int first_bound = plan->bounds.count;
  plan->generation = ncx_mark_new ();
  find_inductions (plan, loop);
  trips->counter = ncx_index_new (plan, NCX_AXIS_LOOP, loop);
  NCX_FOR_EACH (block, plan->body->blocks)
    if (ncx_block_leaves (block, loop) && !count_exit (plan, loop, block)
        && !uncounted)
      uncounted = block;

  if (trips->limits.count == 0)
    {
      trips->counter = NULL;
      plan->generation = ncx_mark_new ();
      return uncounted ? uncounted : loop->header;
    }
  trips->counter->a = ncx_poly_constant (0);
  trips->counter->b = ncx_poly_shift (trips->limits.at[0]->gap, -1);
  trips->counter->c = trips->limits.at[0]->step;
  trips->is_exact = !uncounted && trips->limits.count == 1;
  if (loop->parent)
    require_at_exit (plan, loop, first_bound);
  return uncounted;
}

static bool
count_all (struct ncx_plan *plan)
{
  plan->indices.count = plan->bounds.count = 0;
  struct ncx_loop *root = plan->body->root;
  NCX_FOR_EACH (loop, plan->body->loops)
    loop->trips = NCX_NEW (struct ncx_trips);

  const struct ncx_block *exit = count_loop (plan, root);
  const struct ncx_op *test
      = exit && exit->ops.count ? exit->ops.at[exit->ops.count - 1] : NULL;
  if (exit && root->trips->counter)
    return ncx_plan_refuse (plan, "it may be left early",
                            "test for the exit in a loop of its own", test,
                            "it may be left here");
  if (exit)
    return ncx_plan_refuse (
        plan, "its number of iterations is not known when it starts",
        "give it a counter and a bound that the body leaves alone", test,
        "this test ends it");

  NCX_FOR_EACH (loop, plan->body->loops)
    if (loop != root)
      count_loop (plan, loop);
  return true;
}

const struct ncx_block *
ncx_plan_count_possible_trips (struct ncx_plan *plan)
{
  struct ncx_loop *root = plan->body->root;
  NCX_FOR_EACH (loop, plan->body->loops)
    loop->trips = NCX_NEW (struct ncx_trips);

  const struct ncx_block *exit = count_loop (plan, root);
  if (!root->trips->counter)
    {
      root->trips->counter = ncx_index_new (plan, NCX_AXIS_LOOP, root);
      root->trips->counter->a = ncx_poly_constant (0);
      root->trips->counter->b = ncx_poly_constant (INT32_MAX);
      root->trips->counter->c = ncx_poly_constant (1);
    }
  NCX_FOR_EACH (loop, plan->body->loops)
    if (loop != root)
      count_loop (plan, loop);
  return exit;
}

static struct ncx_value *
evaluate_limit (struct ncx_body *body, const struct ncx_limit *limit)
{
  struct ncx_type type = ncx_type_long;
  struct ncx_value *zero = ncx_constant_new (type, 0);
  struct ncx_value *one = ncx_constant_new (type, 1);
  struct ncx_value *step = ncx_poly_evaluate (body, limit->step);
  struct ncx_value *span = ncx_poly_evaluate (
      body, ncx_poly_add (limit->gap, ncx_poly_shift (limit->step, -1)));
  if (step->kind != NCX_VALUE_CONSTANT)
    {
      struct ncx_value *advances = ncx_body_compute (
          body, NCX_OP_GREATER, ncx_type_truth, step, zero);
      span = ncx_body_select (body, advances, span, zero);
      step = ncx_body_select (body, advances, step, one);
    }
  return ncx_body_compute (
      body, NCX_OP_MAX, type,
      ncx_body_compute (body, NCX_OP_DIVIDE, type, span, step), zero);
}

struct ncx_value *
ncx_trips_evaluate (struct ncx_body *body, const struct ncx_loop *loop)
{
  struct ncx_value *count = evaluate_limit (body, loop->trips->limits.at[0]);
  for (int i = 1; !loop->parent && i < loop->trips->limits.count; i++)
    count
        = ncx_body_compute (body, NCX_OP_MIN, ncx_type_long, count,
                            evaluate_limit (body, loop->trips->limits.at[i]));
  return count;
}

/* The value of INDUCTION after its loop, computed from its value before.  */

static struct ncx_value *
exit_value (struct ncx_body *body, const struct ncx_induction *induction)
{
  const struct ncx_op *phi = induction->phi;
  struct ncx_type type = phi->result->type;
  struct ncx_value *distance
      = ncx_body_compute (body, NCX_OP_MULTIPLY, ncx_type_long,
                          ncx_trips_evaluate (body, phi->block->loop),
                          ncx_poly_evaluate (body, induction->step));
  if (type.kind != NCX_TYPE_POINTER)
    distance = ncx_body_compute (body, NCX_OP_CONVERT, type, distance, NULL);

  struct ncx_op *sum
      = ncx_op_new (NCX_OP_ADD, phi->operands.at[0], distance, NULL);
  struct ncx_block *before = phi->block->predecessors.at[0];
  sum->place = phi->block->loop->place;
  sum->must_wrap = true;
  ncx_op_append (before, sum);
  return ncx_op_give_result (sum, type);
}

static bool
has_known_length (const struct ncx_loop *loop)
{
  const struct ncx_trips *trips = loop->trips;
  int64_t step;
  return loop->parent && trips->is_exact
         && trips->limits.at[0]->exit == loop->header
         && ncx_poly_is_invariant (trips->counter->b)
         && ncx_poly_is_constant (trips->counter->c, &step);
}

/* In `for (i...) for (j...) a[k++]' the outer loop advances k too.  Say so in
   the phis that take k from an inner loop, and return whether there were any.
 */

static bool
skip_inner_loops (struct ncx_body *body)
{
  bool changed = false;
  NCX_FOR_EACH (outer, body->loops)
    NCX_FOR_EACH (phi, outer->header->phis)
      {
        const struct ncx_op *inner
            = ncx_value_defined_by (phi->operands.at[1], NCX_OP_PHI);
        if (!inner || !inner->block || inner->block->loop->parent != outer
            || !ncx_induction_of (inner)
            || !has_known_length (inner->block->loop)
            || ncx_body_is_invariant (body, inner->operands.at[0]))
          continue;
        phi->operands.at[1] = exit_value (body, ncx_induction_of (inner));
        changed = true;
      }
  return changed;
}

bool
ncx_plan_count_trips (struct ncx_plan *plan)
{
  while (count_all (plan))
    if (!skip_inner_loops (plan->body))
      return true;
  return false;
}
