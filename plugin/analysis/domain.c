#include "analysis/domain.h"

#include "analysis/forms.h"

#include <isl/aff.h>
#include <isl/options.h>
#include <isl/val.h>

enum
{
  MAX_INDICES = 12,
  MAX_PARAMETERS = 16,
  MAX_CONDITIONS = 6,
  OPERATION_BUDGET = 200000
};

void
ncx_problem_begin (struct ncx_problem *problem, struct ncx_plan *plan,
                   bool is_typical)
{
  isl_ctx *context = isl_ctx_alloc ();
  isl_options_set_on_error (context, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations (context, OPERATION_BUDGET);
  *problem = (struct ncx_problem){
    .plan = plan,
    .is_typical = is_typical,
    .space = isl_space_set_alloc (context, MAX_PARAMETERS, 2 * MAX_INDICES)
  };
}

void
ncx_problem_end (struct ncx_problem *problem)
{
  isl_ctx *context = isl_space_get_ctx (problem->space);
  isl_space_free (problem->space);
  isl_ctx_free (context);
}

isl_set *
ncx_problem_universe (const struct ncx_problem *problem)
{
  return isl_set_universe (isl_space_copy (problem->space));
}

/* The dimension or parameter for TERM, or -1 if there is no room.  */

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

static __isl_give isl_aff *
affine (struct ncx_problem *problem, const struct ncx_poly *poly, int side)
{
  isl_ctx *context = isl_space_get_ctx (problem->space);
  isl_aff *aff
      = isl_aff_zero_on_domain_space (isl_space_copy (problem->space));
  for (int i = 0; i < poly->count; i++)
    {
      struct ncx_product *term = &poly->term[i];
      isl_val *constant = isl_val_int_from_si (context, term->constant);
      if (term->index)
        aff = isl_aff_set_coefficient_val (
            aff, isl_dim_in, side * MAX_INDICES + position (problem, term),
            constant);
      else if (term->degree)
        aff = isl_aff_set_coefficient_val (aff, isl_dim_param,
                                           position (problem, term), constant);
      else
        aff = isl_aff_set_constant_val (aff, constant);
    }
  return aff;
}

isl_set *
ncx_problem_at_most (struct ncx_problem *problem, const struct ncx_poly *a,
                     int a_side, const struct ncx_poly *b, int b_side)
{
  if (!ncx_problem_admits (problem, a) || !ncx_problem_admits (problem, b))
    return ncx_problem_universe (problem);
  return isl_aff_le_set (affine (problem, a, a_side),
                         affine (problem, b, b_side));
}

static __isl_give isl_set *
equal (struct ncx_problem *problem, const struct ncx_poly *a, int a_side,
       const struct ncx_poly *b, int b_side)
{
  if (!ncx_problem_admits (problem, a) || !ncx_problem_admits (problem, b))
    return ncx_problem_universe (problem);
  return isl_aff_eq_set (affine (problem, a, a_side),
                         affine (problem, b, b_side));
}

isl_set *
ncx_problem_equal (struct ncx_problem *problem, const struct ncx_poly *first,
                   const struct ncx_poly *second)
{
  return equal (problem, first, 0, second, 1);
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

static __isl_give isl_set *
at_most (struct side *side, const struct ncx_poly *a, const struct ncx_poly *b)
{
  mention (side, a);
  mention (side, b);
  return ncx_problem_at_most (side->problem, a, side->number, b, side->number);
}

static __isl_give isl_set *
below (struct side *side, const struct ncx_poly *a, const struct ncx_poly *b)
{
  return at_most (side, ncx_poly_shift (a, 1), b);
}

static __isl_give isl_set *
between (struct side *side, const struct ncx_poly *low,
         const struct ncx_poly *x, const struct ncx_poly *high)
{
  isl_set *above = at_most (side, low, x);
  return isl_set_intersect (above, at_most (side, x, high));
}

static __isl_give isl_set *
either (struct side *side, const struct ncx_poly *x, const struct ncx_poly *a,
        const struct ncx_poly *b)
{
  isl_set *first = between (side, a, x, a);
  return isl_set_union (first, between (side, b, x, b));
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

/* Where INDEX is the result of C's division of a dividend with that SIGN.
   isl's own truncating division needs parameters with names.  */

static __isl_give isl_set *
divided (struct side *side, struct ncx_index *index, int64_t divisor, int sign)
{
  struct ncx_problem *problem = side->problem;
  const struct ncx_poly *size = ncx_poly_scale (index->a, sign);
  if (!size)
    return NULL;
  isl_val *by
      = isl_val_int_from_si (isl_space_get_ctx (problem->space), divisor);
  isl_aff *dividend = affine (problem, size, side->number);
  return isl_aff_eq_set (
      affine (problem, ncx_poly_scale (ncx_poly_index (index), sign),
              side->number),
      index->kind == NCX_AXIS_MOD
          ? isl_aff_mod_val (dividend, by)
          : isl_aff_floor (isl_aff_scale_down_val (dividend, by)));
}

static __isl_give isl_set *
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
      isl_set *range = between (side, zero, x, ncx_poly_shift (index->b, -1));
      return isl_set_intersect (
          range,
          either (side, x, index->a, ncx_poly_subtract (index->a, index->b)));
    }
  if (!is_quasi_affine (index->a) || !ncx_poly_is_constant (index->b, &divisor)
      || divisor <= 0 || !ncx_problem_admits (problem, index->a)
      || !ncx_problem_admits (problem, x))
    return ncx_problem_universe (problem);

  mention (side, index->a);
  isl_set *set = divided (side, index, divisor, 1);
  if (ncx_poly_is_never_negative (index->a))
    return set;
  return isl_set_union (
      isl_set_intersect (set, at_most (side, zero, index->a)),
      isl_set_intersect (divided (side, index, divisor, -1),
                         below (side, index->a, zero)));
}

static __isl_give isl_set *
extremum (struct side *side, struct ncx_index *index)
{
  int sign = index->kind == NCX_AXIS_MIN ? 1 : -1;
  const struct ncx_poly *x = ncx_poly_index (index);
  side->problem->is_vague |= !ncx_problem_admits (side->problem, index->a)
                             || !ncx_problem_admits (side->problem, index->b);
  isl_set *set = either (side, x, index->a, index->b);
  x = ncx_poly_scale (x, sign);
  set = isl_set_intersect (set,
                           at_most (side, x, ncx_poly_scale (index->a, sign)));
  return isl_set_intersect (
      set, at_most (side, x, ncx_poly_scale (index->b, sign)));
}

static __isl_give isl_set *
fitted (struct side *side, struct ncx_index *index)
{
  const struct ncx_poly *x = ncx_poly_index (index);
  isl_set *range = between (side, index->b, x, index->c);
  isl_set *set = between (side, index->a, x, index->a);
  if (!side->problem->is_typical || index->definition->result->type.bits <= 16)
    {
      set = isl_set_union (set, below (side, index->a, index->b));
      set = isl_set_union (set, below (side, index->c, index->a));
    }
  return isl_set_intersect (range, set);
}

static __isl_give isl_set *
index_range (struct side *side, struct ncx_index *index)
{
  const struct ncx_poly *x = ncx_poly_index (index);
  isl_set *started;
  switch (index->kind)
    {
    case NCX_AXIS_LOOP:
      started = at_most (side, index->a, x);
      return isl_set_intersect (
          started, at_most (side, ncx_poly_multiply (x, index->c), index->b));
    case NCX_AXIS_RANGE:
      return between (side, index->a, x, index->b);
    case NCX_AXIS_MOD:
    case NCX_AXIS_DIV:
      return division (side, index);
    case NCX_AXIS_MIN:
    case NCX_AXIS_MAX:
      return extremum (side, index);
    case NCX_AXIS_CHOICE:
      return either (side, x, index->a, index->b);
    case NCX_AXIS_FIT:
      return fitted (side, index);
    default:
      return ncx_problem_universe (side->problem);
    }
}

/* A compared value, unless reading it would cost the plan a bound.  */

static const struct ncx_poly *
compared_value (struct ncx_plan *plan, const struct ncx_op *test, int number)
{
  int old_bounds = plan->bounds.count;
  const struct ncx_poly *poly
      = ncx_form_tolerant (plan, test->operands.at[number], test->block->loop);
  if (plan->bounds.count == old_bounds)
    return is_quasi_affine (poly) ? poly : NULL;
  plan->bounds.count = old_bounds;
  plan->generation = ncx_mark_new ();
  return NULL;
}

static __isl_give isl_set *
comparison (struct side *side, const struct ncx_op *test, bool truth)
{
  const struct ncx_poly *a = compared_value (side->problem->plan, test, 0);
  const struct ncx_poly *b = compared_value (side->problem->plan, test, 1);
  if (!a || !b || side->conditions++ >= MAX_CONDITIONS)
    return ncx_problem_universe (side->problem);

  static const int outcomes[] = { NCX_LESS,    NCX_LESS | NCX_EQUAL,
                                  NCX_GREATER, NCX_GREATER | NCX_EQUAL,
                                  NCX_EQUAL,   NCX_LESS | NCX_GREATER };
  int allowed = outcomes[test->code - NCX_OP_LESS] ^ (truth ? 0 : ~0);
  isl_set *set = isl_set_empty (isl_space_copy (side->problem->space));
  if (allowed & NCX_LESS)
    set = isl_set_union (set, below (side, a, b));
  if (allowed & NCX_EQUAL)
    set = isl_set_union (set, between (side, a, b, a));
  if (allowed & NCX_GREATER)
    set = isl_set_union (set, below (side, b, a));

  /* Unsigned order is the polynomials' only while neither is negative.  */
  struct ncx_type type = test->operands.at[0]->type;
  if (type.bits == 64 && !type.is_signed && test->code < NCX_OP_EQUAL)
    {
      set = isl_set_union (set, below (side, a, ncx_poly_constant (0)));
      set = isl_set_union (set, below (side, b, ncx_poly_constant (0)));
    }
  return isl_set_coalesce (set);
}

static __isl_give isl_set *
condition (struct side *side, struct ncx_value *value, bool truth)
{
  const struct ncx_op *op = ncx_value_strip (value)->definition;
  if (!op || !op->block || op->block->loop == NULL
      || ncx_body_is_invariant (side->problem->plan->body, op->result))
    return ncx_problem_universe (side->problem);

  struct ncx_value *const *operand = op->operands.at;
  if (op->result->type.bits == 1
      && (op->code == NCX_OP_AND || op->code == NCX_OP_OR))
    {
      isl_set *first = condition (side, operand[0], truth);
      isl_set *second = condition (side, operand[1], truth);
      return truth == (op->code == NCX_OP_AND)
                 ? isl_set_intersect (first, second)
                 : isl_set_union (first, second);
    }
  if (!ncx_op_is_comparison (op))
    return ncx_problem_universe (side->problem);
  if (op->code >= NCX_OP_EQUAL && ncx_value_is_constant (operand[1], 0)
      && ncx_value_strip (operand[0])->type.bits == 1)
    return condition (side, operand[0],
                      truth == (op->code == NCX_OP_NOT_EQUAL));
  return comparison (side, op, truth);
}

/* What the branches that lead to BLOCK say.  Loop exits are left to the
   counters.  */

static __isl_give isl_set *
path_to (struct side *side, const struct ncx_block *block)
{
  isl_set *set = ncx_problem_universe (side->problem);
  const struct ncx_loop *loop = block->loop;
  for (; block->dominator; block = block->dominator)
    {
      const struct ncx_block *test = block->dominator;
      const struct ncx_op *branch = ncx_block_ending (test, NCX_OP_BRANCH);
      if (branch && block->predecessors.count == 1
          && ncx_loop_contains (test->loop, loop)
          && !ncx_block_leaves (test, test->loop))
        set = isl_set_intersect (set,
                                 condition (side, branch->operands.at[0],
                                            test->successors.at[0] == block));
    }
  return set;
}

isl_set *
ncx_problem_domain (struct ncx_problem *problem, int number,
                    const struct ncx_block *block, const struct ncx_loop *loop,
                    const struct ncx_poly *poly)
{
  struct side side = { .problem = problem, .number = number };
  for (; loop; loop = loop->parent)
    if (loop->trips->counter)
      mention (&side, ncx_poly_index (loop->trips->counter));
  mention (&side, poly);

  isl_set *set = path_to (&side, block);
  NCX_FOR_EACH (index, side.mentioned)
    set = isl_set_intersect (set, index_range (&side, index));
  NCX_FOR_EACH (parameter, problem->parameters)
    if (parameter->degree == 1 && !parameter->factor[0]->type.is_signed
        && parameter->factor[0]->type.bits < 64)
      set = isl_set_lower_bound_si (set, isl_dim_param,
                                    (unsigned)parameter_index, 0);
  return set;
}

isl_set *
ncx_problem_same_trip (struct ncx_problem *problem,
                       const struct ncx_loop *loop)
{
  isl_set *set = ncx_problem_universe (problem);
  NCX_FOR_EACH (index, problem->indices)
    if (!index->varies_in || ncx_loop_contains (index->varies_in, loop))
      set = isl_set_equate (set, isl_dim_set, index_index, isl_dim_set,
                            MAX_INDICES + index_index);
  return set;
}

isl_set *
ncx_problem_forget_second (isl_set *set)
{
  return isl_set_eliminate (set, isl_dim_set, MAX_INDICES, MAX_INDICES);
}

bool
ncx_set_is_empty (isl_set *set)
{
  isl_bool empty = isl_set_is_empty (set);
  isl_set_free (set);
  return empty == isl_bool_true;
}
