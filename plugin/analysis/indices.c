/* Make a plan's indices and the bounds that it requires at run time.  One that
   the plan has already is reused, so equal subscripts get equal
   polynomials.  */

#include "analysis/indices.h"

static const struct ncx_poly *
type_minimum (struct ncx_type type)
{
  if (!type.is_signed)
    return ncx_poly_constant (0);
  return ncx_poly_constant (
      type.bits == 64 ? -NCX_HUGE : -(INT64_C (1) << (type.bits - 1)));
}

static const struct ncx_poly *
type_maximum (struct ncx_type type)
{
  return ncx_poly_constant (
      type.bits > 61 ? NCX_HUGE
                     : (INT64_C (1) << (type.bits - type.is_signed)) - 1);
}

struct ncx_index *
ncx_index_new (struct ncx_plan *plan, enum ncx_axis_kind kind,
               struct ncx_loop *loop)
{
  struct ncx_index *index = NCX_NEW (struct ncx_index);
  index->id = plan->indices.count;
  index->kind = kind;
  index->loop = index->varies_in = loop;
  NCX_PUSH (plan->indices, index);
  return index;
}

struct ncx_loop *
ncx_op_loop (const struct ncx_op *op)
{
  struct ncx_loop *loop = op->block->loop;
  const struct ncx_trips *trips = loop ? loop->trips : NULL;
  if (trips && loop->parent && trips->limits.count
      && ncx_block_dominates (op->block, trips->limits.at[0]->exit))
    return loop->parent;
  return loop;
}

static bool
same_operand (const struct ncx_poly *a, const struct ncx_poly *b)
{
  return a == b || ncx_polys_equal (a, b);
}

static bool
is_function (enum ncx_axis_kind kind)
{
  return kind != NCX_AXIS_RANGE && kind != NCX_AXIS_CHOICE;
}

const struct ncx_poly *
ncx_index_derive (struct ncx_plan *plan, enum ncx_axis_kind kind,
                  struct ncx_op *op, const struct ncx_poly *a,
                  const struct ncx_poly *b, const struct ncx_poly *c)
{
  struct ncx_loop *first = ncx_poly_varies_in (a);
  struct ncx_loop *second = ncx_poly_varies_in (b);
  struct ncx_loop *varies_in = op->block->loop;
  if (is_function (kind))
    varies_in = !first || ncx_loop_contains (first, second) ? second : first;
  struct ncx_loop *loop
      = varies_in == op->block->loop ? varies_in : ncx_op_loop (op);
  NCX_FOR_EACH (old, plan->indices)
    if (old->kind == kind && old->loop == loop && same_operand (old->a, a)
        && same_operand (old->b, b) && same_operand (old->c, c)
        && (is_function (kind) || old->definition == op))
      return ncx_poly_index (old);

  struct ncx_index *index = ncx_index_new (plan, kind, loop);
  index->a = a;
  index->b = b;
  index->c = c;
  index->definition = op;
  index->varies_in = varies_in;
  return ncx_poly_index (index);
}

const struct ncx_poly *
ncx_index_for_any (struct ncx_plan *plan, struct ncx_value *value)
{
  return ncx_index_derive (plan, NCX_AXIS_RANGE, value->definition,
                           type_minimum (value->type),
                           type_maximum (value->type), NULL);
}

bool
ncx_plan_requires (const struct ncx_plan *plan, const struct ncx_bound *bound)
{
  NCX_FOR_EACH (old, plan->bounds)
    if (old->loop == bound->loop && ncx_polys_equal (old->value, bound->value)
        && ncx_polys_equal (old->low, bound->low)
        && ncx_polys_equal (old->high, bound->high) && old->op->block
        && ncx_block_dominates (old->op->block, bound->op->block))
      return true;
  return false;
}

void
ncx_plan_require (struct ncx_plan *plan, struct ncx_bound bound)
{
  if (ncx_plan_requires (plan, &bound))
    return;
  NCX_PUSH (plan->bounds, NCX_NEW (struct ncx_bound));
  *plan->bounds.at[plan->bounds.count - 1] = bound;
}

struct ncx_bound
ncx_bound_of_type (struct ncx_value *value, const struct ncx_poly *poly)
{
  return (struct ncx_bound){ poly, type_minimum (value->type),
                             type_maximum (value->type),
                             value->definition->block->loop,
                             value->definition };
}

const struct ncx_poly *
ncx_index_fit (struct ncx_plan *plan, struct ncx_op *op,
               const struct ncx_poly *poly, struct ncx_type type)
{
  return ncx_index_derive (plan, NCX_AXIS_FIT, op, poly, type_minimum (type),
                           type_maximum (type));
}
