/* The points of a nest as integer sets: the ranges of its indices, and the
   conditions of the branches that lead to a block.  In

       for (i = 0; i < n; i++)
         if (i > 2)
           a[i % 4] = 0;

   the store has the points (i, r) with 2 < i < n, 0 <= r < 4 and i - r a
   multiple of 4.  */

#include "analysis/memory/domain.h"

#include "analysis/forms.h"

/* A set's variables are the parameters, then the indices of each side.  */
enum
{
  MAX_INDICES = 12,
  MAX_PARAMETERS = NCX_SET_VARIABLES - 2 * MAX_INDICES,
  MAX_CONDITIONS = 6
};

static int
first_of_side (int side)
{
  return MAX_PARAMETERS + side * MAX_INDICES;
}

/* The number of the index or parameter in TERM, or -1 if there is no room.  */

static int
position (struct ncx_problem *problem, struct ncx_product *term)
{
  if (term->index)
    {
      NCX_FOR_EACH (index, problem->indices)
        if (index == term->index)
          return index_index;
      if (problem->indices.count == MAX_INDICES)
        return -1;
      NCX_PUSH (problem->indices, term->index);
      return problem->indices.count - 1;
    }
  NCX_FOR_EACH (parameter, problem->parameters)
    if (ncx_products_share_factors (parameter, term))
      return parameter_index;
  if (problem->parameters.count == MAX_PARAMETERS)
    return -1;
  NCX_PUSH (problem->parameters, term);
  return problem->parameters.count - 1;
}

bool
ncx_problem_admits (struct ncx_problem *problem, const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index && poly->term[i].degree)
      return false;
  for (int i = 0; poly && i < poly->count; i++)
    if ((poly->term[i].index || poly->term[i].degree)
        && position (problem, &poly->term[i]) < 0)
      return false;
  return poly != NULL;
}

/* Add POLY on SIDE, which is admitted, to FORM.  False if that overflows.  */

static bool
add_to (struct ncx_linear *form, struct ncx_problem *problem,
        const struct ncx_poly *poly, int side)
{
  for (int i = 0; poly && i < poly->count; i++)
    {
      struct ncx_product *term = &poly->term[i];
      int first = term->index ? first_of_side (side) : 0;
      int64_t *sum = term->index || term->degree
                         ? &form->factor[first + position (problem, term)]
                         : &form->constant;
      if (__builtin_add_overflow (*sum, term->constant, sum)
          || *sum == INT64_MIN)
        return false;
    }
  return poly != NULL;
}

const struct ncx_set *
ncx_problem_at_most (struct ncx_problem *problem, const struct ncx_poly *a,
                     int a_side, const struct ncx_poly *b, int b_side)
{
  if (!ncx_problem_admits (problem, a) || !ncx_problem_admits (problem, b))
    return ncx_set_universe ();
  struct ncx_linear gap = { 0 };
  return add_to (&gap, problem, b, b_side)
                 && add_to (&gap, problem, ncx_poly_scale (a, -1), a_side)
             ? ncx_set_nonnegative (&gap)
             : NULL;
}

const struct ncx_set *
ncx_problem_equal (struct ncx_problem *problem, const struct ncx_poly *first,
                   const struct ncx_poly *second)
{
  const struct ncx_set *below
      = ncx_problem_at_most (problem, first, 0, second, 1);
  return ncx_set_intersect (
      below, ncx_problem_at_most (problem, second, 1, first, 0));
}

/* One side of a problem, while its domain is being built.  */
struct side
{
  struct ncx_problem *problem;
  int number;
  NCX_VECTOR (struct ncx_index *) mentioned;
  int conditions;
};

static void
mention (struct side *side, const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    {
      struct ncx_index *index = poly->term[i].index;
      bool is_new = index != NULL;
      NCX_FOR_EACH (old, side->mentioned)
        is_new &= old != index;
      if (is_new)
        NCX_PUSH (side->mentioned, index);
    }
}

static const struct ncx_set *
at_most (struct side *side, const struct ncx_poly *a, const struct ncx_poly *b)
{
  mention (side, a);
  mention (side, b);
  return ncx_problem_at_most (side->problem, a, side->number, b, side->number);
}

static const struct ncx_set *
below (struct side *side, const struct ncx_poly *a, const struct ncx_poly *b)
{
  return at_most (side, ncx_poly_shift (a, 1), b);
}

static const struct ncx_set *
between (struct side *side, const struct ncx_poly *low,
         const struct ncx_poly *x, const struct ncx_poly *high)
{
  const struct ncx_set *above = at_most (side, low, x);
  return ncx_set_intersect (above, at_most (side, x, high));
}

static const struct ncx_set *
either (struct side *side, const struct ncx_poly *x, const struct ncx_poly *a,
        const struct ncx_poly *b)
{
  const struct ncx_set *first = between (side, a, x, a);
  return ncx_set_union (first, between (side, b, x, b));
}

/* Is POLY made of counters, and of their quotients and remainders?  */

static bool
is_quasi_affine (const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    {
      const struct ncx_index *index = poly->term[i].index;
      if (index && index->kind != NCX_AXIS_LOOP
          && !((index->kind == NCX_AXIS_MOD || index->kind == NCX_AXIS_DIV)
               && is_quasi_affine (index->a)))
        return false;
    }
  return poly != NULL;
}

/* Where INDEX is the result of C's division of a dividend with that SIGN.  */

static const struct ncx_set *
divided (struct side *side, struct ncx_index *index, int64_t divisor, int sign)
{
  const struct ncx_poly *result = ncx_poly_index (index);
  const struct ncx_poly *remainder
      = index->kind == NCX_AXIS_MOD
            ? result
            : ncx_poly_subtract (index->a, ncx_poly_scale (result, divisor));
  const struct ncx_set *set
      = between (side, ncx_poly_constant (0), ncx_poly_scale (remainder, sign),
                 ncx_poly_constant (divisor - 1));
  if (index->kind != NCX_AXIS_MOD)
    return set;
  struct ncx_linear rest = { 0 };
  return add_to (&rest, side->problem, ncx_poly_subtract (index->a, result),
                 side->number)
             ? ncx_set_intersect (set, ncx_set_multiple (&rest, divisor))
             : NULL;
}

/* Is the remainder that goes with QUOTIENT used too?  Together they tell the
   dividend, as in a[p / n][p % n], which no linear set can say.  */

static bool
has_remainder (const struct side *side, const struct ncx_index *quotient)
{
  NCX_FOR_EACH (other, side->mentioned)
    if (other->kind == NCX_AXIS_MOD && ncx_polys_equal (other->a, quotient->a)
        && ncx_polys_equal (other->b, quotient->b))
      return true;
  return false;
}

static const struct ncx_set *
division (struct side *side, struct ncx_index *index)
{
  struct ncx_problem *problem = side->problem;
  const struct ncx_poly *x = ncx_poly_index (index);
  const struct ncx_poly *zero = ncx_poly_constant (0);
  int64_t divisor;
  if (index->kind == NCX_AXIS_MOD && problem->is_typical
      && !is_quasi_affine (index->a))
    return between (side, zero, x, ncx_poly_shift (index->b, -1));
  if (index->kind == NCX_AXIS_MOD && problem->is_typical
      && !ncx_poly_is_constant (index->b, &divisor))
    {
      const struct ncx_set *range
          = between (side, zero, x, ncx_poly_shift (index->b, -1));
      return ncx_set_intersect (
          range,
          either (side, x, index->a, ncx_poly_subtract (index->a, index->b)));
    }
  problem->is_vague |= index->kind == NCX_AXIS_DIV
                       && !ncx_poly_is_constant (index->b, &divisor)
                       && has_remainder (side, index);
  if (!is_quasi_affine (index->a) || !ncx_poly_is_constant (index->b, &divisor)
      || divisor <= 0 || !ncx_problem_admits (problem, index->a)
      || !ncx_problem_admits (problem, x))
    return ncx_set_universe ();

  mention (side, index->a);
  const struct ncx_set *set = divided (side, index, divisor, 1);
  if (ncx_poly_is_never_negative (index->a))
    return set;
  return ncx_set_union (
      ncx_set_intersect (set, at_most (side, zero, index->a)),
      ncx_set_intersect (divided (side, index, divisor, -1),
                         below (side, index->a, zero)));
}

static const struct ncx_set *
extremum (struct side *side, struct ncx_index *index)
{
  int sign = index->kind == NCX_AXIS_MIN ? 1 : -1;
  const struct ncx_poly *x = ncx_poly_index (index);
  side->problem->is_vague |= !ncx_problem_admits (side->problem, index->a)
                             || !ncx_problem_admits (side->problem, index->b);
  const struct ncx_set *set = either (side, x, index->a, index->b);
  x = ncx_poly_scale (x, sign);
  set = ncx_set_intersect (set,
                           at_most (side, x, ncx_poly_scale (index->a, sign)));
  return ncx_set_intersect (
      set, at_most (side, x, ncx_poly_scale (index->b, sign)));
}

static const struct ncx_set *
fitted (struct side *side, struct ncx_index *index)
{
  const struct ncx_poly *x = ncx_poly_index (index);
  const struct ncx_set *range = between (side, index->b, x, index->c);
  const struct ncx_set *set = between (side, index->a, x, index->a);
  if (!side->problem->is_typical || index->definition->result->type.bits <= 16)
    {
      set = ncx_set_union (set, below (side, index->a, index->b));
      set = ncx_set_union (set, below (side, index->c, index->a));
    }
  return ncx_set_intersect (range, set);
}

static const struct ncx_set *
index_range (struct side *side, struct ncx_index *index)
{
  const struct ncx_poly *x = ncx_poly_index (index);
  const struct ncx_set *started;
  switch (index->kind)
    {
    case NCX_AXIS_LOOP:
      started = at_most (side, index->a, x);
      return ncx_set_intersect (
          started, at_most (side, ncx_poly_multiply (x, index->c), index->b));
    case NCX_AXIS_RANGE:
      return between (side, index->a, x, index->b);
    case NCX_AXIS_MOD:
    case NCX_AXIS_DIV:
      return division (side, index);
    case NCX_AXIS_MIN:
    case NCX_AXIS_MAX:
      return extremum (side, index);
    case NCX_AXIS_SELECT:
      /* Both sides choose alike, which only the runtime can tell.  */
      side->problem->is_vague = true;
      return ncx_set_universe ();
    case NCX_AXIS_CHOICE:
      return either (side, x, index->a, index->b);
    case NCX_AXIS_FIT:
      return fitted (side, index);
    default:
      return ncx_set_universe ();
    }
}

/* A compared value, unless reading it would cost the plan a bound.  The plan
   keeps what is read, beyond the question at hand.  */

static const struct ncx_poly *
compared_value (struct ncx_plan *plan, const struct ncx_op *test, int number)
{
  int old_bounds = plan->bounds.count;
  const void *mark = ncx_arena_mark ();
  const struct ncx_poly *poly
      = ncx_form_tolerant (plan, test->operands.at[number], test->block->loop);
  if (ncx_arena_mark () != mark)
    ncx_arena_keep ();
  if (plan->bounds.count == old_bounds)
    return is_quasi_affine (poly) ? poly : NULL;
  plan->bounds.count = old_bounds;
  plan->generation = ncx_mark_new ();
  return NULL;
}

static const struct ncx_set *
comparison (struct side *side, const struct ncx_op *test, bool truth)
{
  const struct ncx_poly *a = compared_value (side->problem->plan, test, 0);
  const struct ncx_poly *b = compared_value (side->problem->plan, test, 1);
  if (!a || !b || side->conditions++ >= MAX_CONDITIONS)
    return ncx_set_universe ();

  static const int outcomes[] = { NCX_LESS,    NCX_LESS | NCX_EQUAL,
                                  NCX_GREATER, NCX_GREATER | NCX_EQUAL,
                                  NCX_EQUAL,   NCX_LESS | NCX_GREATER };
  int allowed = outcomes[test->code - NCX_OP_LESS] ^ (truth ? 0 : ~0);
  const struct ncx_set *set
      = (allowed & NCX_EQUAL) ? between (side, a, b, a) : ncx_set_empty ();
  if (allowed & NCX_LESS)
    set = allowed & NCX_EQUAL ? at_most (side, a, b) : below (side, a, b);
  if (allowed & NCX_GREATER)
    set = allowed & NCX_EQUAL ? at_most (side, b, a)
                              : ncx_set_union (set, below (side, b, a));

  /* Unsigned order is the polynomials' only while neither is negative.  */
  struct ncx_type type = test->operands.at[0]->type;
  if (type.bits == 64 && !type.is_signed && test->code < NCX_OP_EQUAL)
    {
      set = ncx_set_union (set, below (side, a, ncx_poly_constant (0)));
      set = ncx_set_union (set, below (side, b, ncx_poly_constant (0)));
    }
  return set;
}

static const struct ncx_set *
condition (struct side *side, struct ncx_value *value, bool truth)
{
  const struct ncx_op *op = ncx_value_strip (value)->definition;
  if (!op || !op->block || op->block->loop == NULL
      || ncx_body_is_invariant (side->problem->plan->body, op->result))
    return ncx_set_universe ();

  struct ncx_value *const *operand = op->operands.at;
  if (op->result->type.bits == 1
      && (op->code == NCX_OP_AND || op->code == NCX_OP_OR))
    {
      const struct ncx_set *first = condition (side, operand[0], truth);
      const struct ncx_set *second = condition (side, operand[1], truth);
      return truth == (op->code == NCX_OP_AND)
                 ? ncx_set_intersect (first, second)
                 : ncx_set_union (first, second);
    }
  if (!ncx_op_is_comparison (op))
    return ncx_set_universe ();
  if (op->code >= NCX_OP_EQUAL && ncx_value_is_constant (operand[1], 0)
      && ncx_value_strip (operand[0])->type.bits == 1)
    return condition (side, operand[0],
                      truth == (op->code == NCX_OP_NOT_EQUAL));
  return comparison (side, op, truth);
}

/* What the branches that lead to BLOCK say.  Loop exits are left to the
   counters.  */

static const struct ncx_set *
path_to (struct side *side, const struct ncx_block *block)
{
  const struct ncx_set *set = ncx_set_universe ();
  const struct ncx_loop *loop = block->loop;
  for (; block->dominator; block = block->dominator)
    {
      const struct ncx_block *test = block->dominator;
      const struct ncx_op *branch = ncx_block_ending (test, NCX_OP_BRANCH);
      if (branch && block->predecessors.count == 1
          && ncx_loop_contains (test->loop, loop)
          && !ncx_block_leaves (test, test->loop))
        set = ncx_set_intersect (set,
                                 condition (side, branch->operands.at[0],
                                            test->successors.at[0] == block));
    }
  return set;
}

const struct ncx_set *
ncx_problem_domain (struct ncx_problem *problem, int number,
                    const struct ncx_block *block, const struct ncx_loop *loop,
                    const struct ncx_poly *poly)
{
  struct side side = { .problem = problem, .number = number };
  for (; loop; loop = loop->parent)
    if (loop->trips->counter)
      mention (&side, ncx_poly_index (loop->trips->counter));
  mention (&side, poly);

  const struct ncx_set *set = path_to (&side, block);
  NCX_FOR_EACH (index, side.mentioned)
    set = ncx_set_intersect (set, index_range (&side, index));
  NCX_FOR_EACH (parameter, problem->parameters)
    if (parameter->degree == 1 && !parameter->factor[0]->type.is_signed
        && parameter->factor[0]->type.bits < 64)
      set = ncx_set_intersect (
          set, at_most (&side, ncx_poly_constant (0),
                        ncx_poly_invariant (parameter->factor[0])));
  return set;
}

const struct ncx_set *
ncx_problem_same_trip (struct ncx_problem *problem,
                       const struct ncx_loop *loop)
{
  const struct ncx_set *set = ncx_set_universe ();
  NCX_FOR_EACH (index, problem->indices)
    if (!index->varies_in || ncx_loop_contains (index->varies_in, loop))
      set = ncx_set_intersect (
          set, ncx_problem_equal (problem, ncx_poly_index (index),
                                  ncx_poly_index (index)));
  return set;
}

const struct ncx_set *
ncx_problem_forget_second (const struct ncx_set *set)
{
  return ncx_set_eliminate (set, first_of_side (1));
}

const struct ncx_set *
ncx_problem_forget_both (const struct ncx_set *set)
{
  return ncx_set_eliminate (set, first_of_side (0));
}
