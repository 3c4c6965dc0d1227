/* Splitting the points of a box into cases in which all axes are linear;
   cases.h has an example.

   The axes are visited in order, depth first.  Each becomes a linear
   expression in the variables so far, or a new variable with an interval of
   values.  A remainder, a minimum or a choice branches into a few cases
   instead, and each branch narrows the variables to the points that take it.
   Where that would make too many cases, the axis becomes a free variable and
   the case is marked inexact.  */

#include "footprint/cases.h"

/* LOWER <= x and x * STEP <= UPPER, over earlier variables.  */
struct bounds
{
  struct ncx_linear lower, upper;
  int64_t step;
};

struct ncx_splitter
{
  const struct ncx_scope *scope;
  const struct ncx_forms *forms;
  ncx_case_visitor *visit;
  void *data;
  bool overflow;
  struct ncx_linear value[NCX_MAX_AXES];
  struct bounds bounds[NCX_MAX_VARIABLES];
};

/* A remainder is split at no more than this many wraps.  */
enum
{
  MOST_QUOTIENTS = 3
};

static const struct ncx_range anything = { -NCX_HUGE, NCX_HUGE };

static bool descend (struct ncx_case *one, uint64_t axes);

/* Add FACTOR times the first COUNT variables of TERM, and its constant.  */

static bool
add_multiple (struct ncx_linear *sum, int64_t factor,
              const struct ncx_linear *term, int count)
{
  ncx_wide shift;
  bool overflow = __builtin_mul_overflow (term->constant, factor, &shift);
  overflow |= __builtin_add_overflow (sum->constant, shift, &sum->constant);
  for (int v = 0; v < count; v++)
    {
      int64_t product;
      overflow
          |= __builtin_mul_overflow (term->coefficient[v], factor, &product);
      overflow |= __builtin_add_overflow (sum->coefficient[v], product,
                                          &sum->coefficient[v]);
    }
  if (!overflow && sum->constant < NCX_HUGE && sum->constant > -NCX_HUGE)
    return true;
  sum->constant = 0;
  return false;
}

void
ncx_case_add (const struct ncx_case *one, struct ncx_linear *sum, int sign,
              const struct ncx_affine *affine)
{
  struct ncx_splitter *splitter = one->splitter;
  sum->constant += (ncx_wide)sign * affine->constant;
  for (int k = 0; k < affine->count; k++)
    {
      int64_t factor;
      if (__builtin_mul_overflow (affine->slopes[k].coefficient, sign, &factor)
          || !add_multiple (sum, factor,
                            &splitter->value[affine->slopes[k].axis],
                            one->count))
        splitter->overflow = true;
    }
}

static struct ncx_linear
linear_of (const struct ncx_case *one, const struct ncx_affine *affine)
{
  struct ncx_linear linear = { 0 };
  ncx_case_add (one, &linear, 1, affine);
  return linear;
}

/* The values of LINEAR if its variables were independent.  */

static struct ncx_range
plain_range (const struct ncx_case *one, const struct ncx_linear *linear)
{
  struct ncx_range range = { linear->constant, linear->constant };
  for (int v = 0; v < one->count; v++)
    if (linear->coefficient[v])
      ncx_range_add (&range, linear->coefficient[v], one->values[v]);
  return range;
}

/* Replace each variable of LINEAR that has linear bounds, last first, by the
   one that makes LINEAR greatest if UPWARD, and least otherwise.  */

static struct ncx_range
range_at_bounds (const struct ncx_case *one, struct ncx_linear linear,
                 bool upward)
{
  for (int v = one->count - 1; v >= 0; v--)
    {
      const struct bounds *bounds = &one->splitter->bounds[v];
      int64_t coefficient = linear.coefficient[v];
      if (!coefficient || !(one->bounded & ncx_axis_bit (v)))
        continue;
      bool at_upper = (coefficient > 0) == upward;
      int64_t step = at_upper ? bounds->step : 1;
      if (coefficient % step != 0)
        continue;
      linear.coefficient[v] = 0;
      if (!add_multiple (&linear, coefficient / step,
                         at_upper ? &bounds->upper : &bounds->lower, v))
        return anything;
    }
  return plain_range (one, &linear);
}

struct ncx_range
ncx_case_range (const struct ncx_case *one, const struct ncx_linear *linear)
{
  struct ncx_range range = plain_range (one, linear);
  if (!one->bounded)
    return range;
  return ncx_range_meet (
      range, (struct ncx_range){ range_at_bounds (one, *linear, false).low,
                                 range_at_bounds (one, *linear, true).high });
}

void
ncx_case_rebase (const struct ncx_case *one, int v, struct ncx_linear *linear,
                 struct ncx_interval *values)
{
  if (!(one->bounded & ncx_axis_bit (v)))
    return;
  const struct bounds *bounds = &one->splitter->bounds[v];
  struct ncx_linear span = bounds->upper, moved = *linear;
  if (bounds->step != 1 || !add_multiple (&span, -1, &bounds->lower, v)
      || !add_multiple (&moved, linear->coefficient[v], &bounds->lower, v))
    return;
  *linear = moved;
  *values = ncx_range_narrow (
      (struct ncx_range){ 0, ncx_max (0, ncx_case_range (one, &span).high) });
}

/* Drop the values of variable V with which LINEAR, whose plain range is RANGE,
   cannot be in WANTED.  */

static void
narrow_variable (struct ncx_case *one, int v, int64_t coefficient,
                 struct ncx_range range, struct ncx_range wanted)
{
  struct ncx_interval *values = &one->values[v];
  ncx_wide size = coefficient < 0 ? -(ncx_wide)coefficient : coefficient;
  ncx_wide above_least = ncx_floor (wanted.high - range.low, size);
  ncx_wide below_most = ncx_floor (range.high - wanted.low, size);
  ncx_wide low = values->high - (coefficient > 0 ? below_most : above_least);
  ncx_wide high = values->low + (coefficient > 0 ? above_least : below_most);
  values->low = ncx_saturate (ncx_max (low, values->low));
  values->high = ncx_saturate (ncx_min (high, values->high));
}

/* Keep of ONE the points where LINEAR is in WANTED, and perhaps others.  False
   if there are none.  */

static bool
constrain (struct ncx_case *one, const struct ncx_linear *linear,
           struct ncx_range wanted)
{
  struct ncx_range range = plain_range (one, linear);
  if (range.high < wanted.low || range.low > wanted.high)
    return false;
  if (ncx_range_holds (wanted, range))
    return true;

  for (int v = 0; v < one->count && !ncx_range_is_huge (range); v++)
    if (linear->coefficient[v])
      {
        narrow_variable (one, v, linear->coefficient[v], range, wanted);
        if (one->values[v].low > one->values[v].high)
          return false;
      }
  return true;
}

/* Give the first of AXES the linear VALUE, and go on with the rest.  Each as_
   function below does that for one kind of value, and returns false if the
   visit is to stop.  */

static bool
as_linear (struct ncx_case *one, uint64_t axes, const struct ncx_linear *value)
{
  one->splitter->value[ncx_axis_first (axes)] = *value;
  return descend (one, axes & (axes - 1));
}

/* A new variable, which takes every value in RANGE.  */

static bool
as_variable (struct ncx_case *one, uint64_t axes, struct ncx_range range)
{
  if (range.low > range.high)
    return true;
  if (one->count == NCX_MAX_VARIABLES)
    return false;

  int v = one->count++;
  struct ncx_linear value = { 0 };
  value.coefficient[v] = 1;
  one->axis[v] = (int8_t)ncx_axis_first (axes);
  one->values[v] = ncx_range_narrow (range);
  return as_linear (one, axes, &value);
}

static bool
as_anything_in (struct ncx_case *one, uint64_t axes, struct ncx_range range)
{
  one->exact = false;
  return as_variable (one, axes, range);
}

/* A new variable between BOUNDS, which may depend on earlier ones, as in a
   triangular loop.  */

static bool
as_bounded (struct ncx_case *one, uint64_t axes, const struct bounds *bounds)
{
  struct ncx_range lower = ncx_case_range (one, &bounds->lower);
  struct ncx_range upper = ncx_case_range (one, &bounds->upper);
  if (one->count < NCX_MAX_VARIABLES
      && (lower.low < lower.high || upper.low < upper.high))
    {
      one->splitter->bounds[one->count] = *bounds;
      one->bounded |= ncx_axis_bit (one->count);
      one->exact = false;
    }
  ncx_wide last = upper.high >= NCX_HUGE
                      ? NCX_HUGE
                      : ncx_floor (upper.high, bounds->step);
  return as_variable (one, axes, (struct ncx_range){ lower.low, last });
}

static bool
as_loop (struct ncx_case *one, uint64_t axes,
         const struct ncx_bound_axis *axis)
{
  const struct ncx_scope *scope = one->splitter->scope;
  int d = ncx_axis_first (axes);
  if (d < scope->binding->nest->box_rank)
    return as_variable (
        one, axes,
        (struct ncx_range){ scope->box->first[d], scope->box->end[d] - 1 });

  /* Points at which the loop is empty do not count.  */
  struct bounds bounds = { linear_of (one, &axis->a),
                           linear_of (one, &axis->b), axis->c.constant };
  struct ncx_linear slack = bounds.upper;
  if (add_multiple (&slack, -bounds.step, &bounds.lower, one->count)
      && !constrain (one, &slack, (struct ncx_range){ 0, NCX_HUGE }))
    return true;
  return as_bounded (one, axes, &bounds);
}

static bool
as_range (struct ncx_case *one, uint64_t axes, const struct ncx_affine *low,
          const struct ncx_affine *high)
{
  struct bounds bounds = { linear_of (one, low), linear_of (one, high), 1 };
  one->exact = false;

  /* An empty range means only that nobody uses the value.  */
  struct ncx_linear slack = bounds.upper;
  ncx_case_add (one, &slack, -1, low);
  if (ncx_case_range (one, &slack).low >= 0)
    return as_bounded (one, axes, &bounds);
  struct ncx_range lower = ncx_case_range (one, &bounds.lower);
  ncx_wide most = ncx_case_range (one, &bounds.upper).high;
  return as_variable (
      one, axes, (struct ncx_range){ lower.low, ncx_max (lower.low, most) });
}

/* One of WAYS subcases of WHOLE: where TEST is in WANTED, the axis is VALUE,
   which is then in LIMITS.  */

static bool
as_subcase (const struct ncx_case *whole, int ways, uint64_t axes,
            const struct ncx_linear *test, struct ncx_range wanted,
            const struct ncx_linear *value, struct ncx_range limits)
{
  struct ncx_case subcase = *whole;
  subcase.ways /= ways;
  if (!constrain (&subcase, test, wanted))
    return true;
  if (ncx_range_holds (wanted, ncx_case_range (&subcase, test)))
    return as_linear (&subcase, axes, value);
  return as_anything_in (
      &subcase, axes,
      ncx_range_meet (ncx_case_range (&subcase, value), limits));
}

/* A % B is linear wherever the quotient is constant, so make a case for each
   quotient if they are few.  */

static bool
as_remainder (struct ncx_case *one, uint64_t axes,
              const struct ncx_bound_axis *axis)
{
  ncx_wide modulus = ncx_max (axis->b.constant, -(ncx_wide)axis->b.constant);
  struct ncx_linear a = linear_of (one, &axis->a);
  struct ncx_range range = ncx_case_range (one, &a);
  struct ncx_range quotients = ncx_range_divide (range, modulus);
  ncx_wide ways = quotients.high - quotients.low + 1;
  if (ways > MOST_QUOTIENTS || ways > one->ways)
    return as_anything_in (one, axes, ncx_range_remainders (range, modulus));

  for (ncx_wide q = quotients.low; q <= quotients.high; q++)
    {
      struct ncx_range limits
          = { q <= 0 ? 1 - modulus : 0, q >= 0 ? modulus - 1 : 0 };
      struct ncx_linear rest = a;
      rest.constant -= q * modulus;
      if (!as_subcase (one, (int)ways, axes, &rest, limits, &rest, limits))
        return false;
    }
  return true;
}

static bool
as_quotient (struct ncx_case *one, uint64_t axes,
             const struct ncx_bound_axis *axis)
{
  struct ncx_linear a = linear_of (one, &axis->a);
  struct ncx_range range = ncx_case_range (one, &a);
  if (ncx_range_is_huge (range))
    return as_anything_in (one, axes, anything);
  range = ncx_range_divide (range, axis->b.constant);
  one->exact &= range.low == range.high;
  return as_variable (one, axes, range);
}

/* The lesser of A and B if SIGN is 1, and the greater if it is -1.  */

static bool
as_extreme (struct ncx_case *one, uint64_t axes,
            const struct ncx_bound_axis *axis, int sign)
{
  struct ncx_linear a = linear_of (one, &axis->a);
  struct ncx_linear b = linear_of (one, &axis->b), lead = { 0 };
  ncx_case_add (one, &lead, sign, &axis->b);
  ncx_case_add (one, &lead, -sign, &axis->a);
  struct ncx_range leads = ncx_case_range (one, &lead);
  if (leads.low >= 0 || leads.high <= 0)
    return as_linear (one, axes, leads.low >= 0 ? &a : &b);

  struct ncx_range x = ncx_case_range (one, &a), y = ncx_case_range (one, &b);
  ncx_wide (*pick) (ncx_wide, ncx_wide) = sign > 0 ? ncx_min : ncx_max;
  struct ncx_range limits = { pick (x.low, y.low), pick (x.high, y.high) };
  if (one->ways < 2)
    return as_anything_in (one, axes, limits);
  return as_subcase (one, 2, axes, &lead, (struct ncx_range){ 0, NCX_HUGE },
                     &a, limits)
         && as_subcase (one, 2, axes, &lead,
                        (struct ncx_range){ -NCX_HUGE, -1 }, &b, limits);
}

static bool
as_choice (struct ncx_case *one, uint64_t axes,
           const struct ncx_bound_axis *axis)
{
  struct ncx_linear a = linear_of (one, &axis->a);
  struct ncx_linear b = linear_of (one, &axis->b);
  one->exact = false;
  if (one->ways >= 2)
    return as_subcase (one, 2, axes, &a, anything, &a, anything)
           && as_subcase (one, 2, axes, &b, anything, &b, anything);

  struct ncx_range x = ncx_case_range (one, &a), y = ncx_case_range (one, &b);
  return as_variable (
      one, axes,
      (struct ncx_range){ ncx_min (x.low, y.low), ncx_max (x.high, y.high) });
}

/* A value that is A wherever that lies within its limits, such as an index
   that could wrap.  */

static bool
as_fitted (struct ncx_case *one, uint64_t axes,
           const struct ncx_bound_axis *axis)
{
  struct ncx_linear a = linear_of (one, &axis->a), above = a, below = a;
  ncx_case_add (one, &above, -1, &axis->b);
  ncx_case_add (one, &below, -1, &axis->c);
  if (ncx_case_range (one, &above).low >= 0
      && ncx_case_range (one, &below).high <= 0)
    return as_linear (one, axes, &a);
  return as_range (one, axes, &axis->b, &axis->c);
}

static bool
as_unknown (struct ncx_case *one, uint64_t axes,
            const struct ncx_bound_axis *axis)
{
  const struct ncx_scope *scope = one->splitter->scope;
  int index = ncx_axis_first (axes);
  struct ncx_interval values = scope->scanned & ncx_axis_bit (index)
                                   ? scope->loaded[index]
                                   : axis->values;
  return as_anything_in (one, axes,
                         (struct ncx_range){ values.low, values.high });
}

/* A pointer that is loaded from a table of evenly spaced ones is linear in its
   position there.  */

static bool
as_pointer (struct ncx_case *one, uint64_t axes,
            const struct ncx_bound_axis *axis)
{
  const struct ncx_scope *scope = one->splitter->scope;
  int index = ncx_axis_first (axes);
  if (!(scope->even & ncx_axis_bit (index)))
    return as_unknown (one, axes, axis);

  const struct ncx_progression *progression = &scope->progressions[index];
  struct ncx_linear entry = linear_of (one, &axis->a);
  entry.constant -= progression->table;
  bool is_whole = entry.constant % axis->size == 0;
  entry.constant /= axis->size;
  for (int v = 0; v < one->count; v++)
    {
      is_whole &= entry.coefficient[v] % axis->size == 0;
      entry.coefficient[v] /= axis->size;
    }
  struct ncx_linear value = { .constant = progression->first };
  if (is_whole && add_multiple (&value, progression->step, &entry, one->count))
    return as_linear (one, axes, &value);
  return as_unknown (one, axes, axis);
}

/* Give the first of AXES its value, in as many cases as that takes, and go on
   with the rest.  With none left, visit the case.  */

static bool
descend (struct ncx_case *one, uint64_t axes)
{
  struct ncx_splitter *splitter = one->splitter;
  if (splitter->overflow)
    return false;
  if (!axes)
    return splitter->visit (splitter->data, one);

  const struct ncx_bound_axis *axis
      = &splitter->forms->axes[ncx_axis_first (axes)];
  switch (axis->kind)
    {
    case NCX_AXIS_LOOP:
      return as_loop (one, axes, axis);
    case NCX_AXIS_RANGE:
      return as_range (one, axes, &axis->a, &axis->b);
    case NCX_AXIS_MOD:
    case NCX_AXIS_DIV:
      /* A division by zero is never reached, so any value will do.  */
      if (axis->b.constant == 0)
        return as_anything_in (one, axes, (struct ncx_range){ 0, 0 });
      return axis->kind == NCX_AXIS_MOD ? as_remainder (one, axes, axis)
                                        : as_quotient (one, axes, axis);
    case NCX_AXIS_MIN:
      return as_extreme (one, axes, axis, 1);
    case NCX_AXIS_MAX:
      return as_extreme (one, axes, axis, -1);
    case NCX_AXIS_CHOICE:
      return as_choice (one, axes, axis);
    case NCX_AXIS_FIT:
      return as_fitted (one, axes, axis);
    case NCX_AXIS_LOAD_POINTER:
      return as_pointer (one, axes, axis);
    default:
      return as_unknown (one, axes, axis);
    }
}

bool
ncx_cases_visit (const struct ncx_scope *scope, uint64_t axes,
                 ncx_case_visitor *visit, void *data)
{
  /* It is large, and its tables are written before they are read.  */
  struct ncx_splitter splitter;
  splitter.scope = scope;
  splitter.forms = ncx_binding_forms (scope->binding);
  splitter.visit = visit;
  splitter.data = data;
  splitter.overflow = !splitter.forms->valid;

  struct ncx_case whole
      = { .splitter = &splitter, .exact = true, .ways = NCX_MAX_CASES };
  return descend (&whole, axes) && !splitter.overflow;
}
