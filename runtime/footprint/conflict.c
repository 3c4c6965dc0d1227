/* The dependence test on actual strides and addresses: can two accesses touch
   the same byte?

   For each case (cases.h) of one access and each of the other, the difference
   of the two addresses is a sum of bounded integer multiples.  lattice.c
   decides whether that can come within an access's size of zero.  For doubles,
   with rows of 100:

     a[i][j] = a[i][j + 50]   =>   is 800 d + 8 j - 8 j' within 7 of 400?

   Here d is the distance between two trips of i, which is not 0.  If j is
   below 50 there is no solution, and i is parallel.  */

#include "footprint/conflict.h"

/* Search steps for one pair at one level: a few microseconds at worst.  */
enum
{
  BUDGET = 1024
};

struct side
{
  const struct ncx_bound_access *access;
  const struct ncx_case *one;
  struct ncx_linear address;
  struct ncx_range sizes;
};

struct problem
{
  const struct ncx_scope *scope;
  const struct ncx_forms *forms;
  int level;
  uint64_t differing; /* The axes whose terms are added after the others.  */
  int budget;
  bool exact; /* Were the last two cases?  */
  enum ncx_answer answer;
  struct side first, second;
};

static int
variable_of (const struct side *side, int axis)
{
  for (int v = 0; v < side->one->count; v++)
    if (side->one->axis[v] == axis)
      return v;
  return NCX_NONE;
}

static struct ncx_range
values_of (const struct side *side, int v)
{
  return (struct ncx_range){ side->one->values[v].low,
                             side->one->values[v].high };
}

/* Has AXIS one value at both points, and a variable on both sides?  */

static bool
is_common (const struct problem *problem, int axis)
{
  const struct ncx_bound_axis *bound = &problem->forms->axes[axis];
  uint64_t outer = 0;
  if (problem->level != NCX_NONE)
    outer = problem->forms->axes[problem->level].nesting
            & ~ncx_axis_bit (problem->level);
  return !bound->vague && !(bound->varies & ~outer)
         && variable_of (&problem->first, axis) != NCX_NONE
         && variable_of (&problem->second, axis) != NCX_NONE;
}

/* Set LATTICE to the first address minus the second, leaving out the axes in
   which the two points differ.  An axis with one value at both points gives
   one term, and any other a term for each side.  */

static void
pose (const struct problem *problem, struct ncx_lattice *lattice)
{
  const struct side *a = &problem->first, *b = &problem->second;
  ncx_wide gap = b->address.constant - a->address.constant;
  lattice->target
      = (struct ncx_range){ gap - a->sizes.high + 1, gap + b->sizes.high - 1 };
  lattice->empty = lattice->huge = false;
  lattice->count = 0;

  for (int v = 0; v < a->one->count; v++)
    if (is_common (problem, a->one->axis[v]))
      {
        int w = variable_of (b, a->one->axis[v]);
        ncx_lattice_add (lattice,
                         (ncx_wide)a->address.coefficient[v]
                             - b->address.coefficient[w],
                         ncx_range_meet (values_of (a, v), values_of (b, w)));
      }
    else if (!(problem->differing & ncx_axis_bit (a->one->axis[v])))
      ncx_lattice_add (lattice, a->address.coefficient[v], values_of (a, v));
  for (int w = 0; w < b->one->count; w++)
    if (!(problem->differing & ncx_axis_bit (b->one->axis[w]))
        && !is_common (problem, b->one->axis[w]))
      ncx_lattice_add (lattice, -(ncx_wide)b->address.coefficient[w],
                       values_of (b, w));
}

/* Solve the problem with two more terms.  */

static enum ncx_answer
solve_with (struct problem *problem, ncx_wide p, struct ncx_range x,
            ncx_wide q, struct ncx_range y)
{
  struct ncx_lattice lattice;
  pose (problem, &lattice);
  ncx_lattice_add (&lattice, p, x);
  ncx_lattice_add (&lattice, q, y);
  return ncx_lattice_solve (&lattice, &problem->budget);
}

/* The axis that differs is x and y, with slopes p and q.  Putting x = y + d
   lets d skip zero, but forgets the bounds of x unless p = q.  */

static enum ncx_answer
solve_where_differs (struct problem *problem, int axis)
{
  int v = variable_of (&problem->first, axis);
  int w = variable_of (&problem->second, axis);
  problem->differing = ncx_axis_bit (axis);
  if (v == NCX_NONE || w == NCX_NONE)
    return NCX_MAYBE;
  struct ncx_range x = values_of (&problem->first, v);
  struct ncx_range y = values_of (&problem->second, w);
  ncx_wide p = problem->first.address.coefficient[v];
  ncx_wide q = problem->second.address.coefficient[w];
  if (p != q && solve_with (problem, p, x, -q, y) == NCX_NO)
    return NCX_NO;

  problem->exact &= p == q;
  struct ncx_range d = { x.low - y.high, x.high - y.low };
  struct ncx_range ahead = { ncx_max (d.low, 1), d.high };
  struct ncx_range behind = { d.low, ncx_min (d.high, -1) };
  enum ncx_answer answer = solve_with (problem, p, ahead, p - q, y);
  return answer != NCX_NO ? answer : solve_with (problem, p, behind, p - q, y);
}

/* One side's term for an axis of a wavefront's box.  */
struct motion
{
  ncx_wide slope;
  struct ncx_range values;
};

static struct motion
motion_of (const struct problem *problem, const struct side *side, int axis)
{
  const struct ncx_box *box = problem->scope->box;
  int v = variable_of (side, axis);
  if (v != NCX_NONE)
    return (struct motion){ side->address.coefficient[v],
                            values_of (side, v) };
  if (side->access->domain & ncx_axis_bit (axis))
    return (struct motion){ 0, { box->first[axis], box->end[axis] - 1 } };
  return (struct motion){ 0, { 0, 0 } };
}

/* Add the terms of AXIS to LATTICE, where the first point's counter exceeds
   the second's by LEAST or more; or if SIGN is -1, falls short by that.  */

static void
add_distance (const struct problem *problem, struct ncx_lattice *lattice,
              int axis, int sign, int least)
{
  struct motion x = motion_of (problem, &problem->first, axis);
  struct motion y = motion_of (problem, &problem->second, axis);
  /* Putting x = y + d forgets the bounds of x, so let that matter least.  */
  if (y.values.low < y.values.high
      && (y.slope == 0 || x.values.low == x.values.high))
    {
      struct motion moving = x;
      x = (struct motion){ -y.slope, y.values };
      y = (struct motion){ -moving.slope, moving.values };
      sign = -sign;
    }
  struct ncx_range d
      = { x.values.low - y.values.high, x.values.high - y.values.low };
  if (sign > 0)
    d.low = ncx_max (d.low, least);
  else
    d.high = ncx_min (d.high, -least);
  ncx_lattice_add (lattice, x.slope, d);
  ncx_lattice_add (lattice, x.slope - y.slope, y.values);
}

/* Can the two meet where the point in the earlier row is further ahead than
   the wavefront's skew?  */

static enum ncx_answer
solve_overtaking (struct problem *problem)
{
  int skew = problem->scope->binding->nest->skew;
  problem->differing = ncx_axis_bit (0) | ncx_axis_bit (1);
  problem->budget = BUDGET;
  for (int sign = -1; sign <= 1; sign += 2)
    {
      struct ncx_lattice lattice;
      pose (problem, &lattice);
      add_distance (problem, &lattice, 0, sign, 1);
      add_distance (problem, &lattice, 1, -sign, skew + 1);
      if (ncx_lattice_solve (&lattice, &problem->budget) != NCX_NO)
        return NCX_MAYBE;
    }
  return NCX_NO;
}

/* Is the dividend of DIVISION a multiple of AXIS, plus a constant?  */

static bool
divides (const struct ncx_bound_axis *division, enum ncx_axis_kind kind,
         int axis)
{
  return division->kind == kind && division->a.axes == ncx_axis_bit (axis)
         && division->b.constant != 0;
}

static bool
have_same_operands (const struct ncx_bound_axis *a,
                    const struct ncx_bound_axis *b)
{
  return a->b.constant == b->b.constant && a->a.constant == b->a.constant
         && a->a.slopes[0].coefficient == b->a.slopes[0].coefficient;
}

static bool is_apart_by_proxy (struct problem *problem, int axis);

static bool
is_apart_where_differs (struct problem *problem, int axis)
{
  return solve_where_differs (problem, axis) == NCX_NO
         || is_apart_by_proxy (problem, axis);
}

/* Where AXIS differs, so does its quotient or its remainder, and so does its
   entry in a table that has none twice.  Do those keep the accesses apart?  */

static bool
is_apart_by_proxy (struct problem *problem, int axis)
{
  const struct ncx_bound_axis *axes = problem->forms->axes;
  uint64_t shared
      = problem->first.access->domain & problem->second.access->domain;
  for (uint64_t rest = shared; rest; rest &= rest - 1)
    {
      int q = ncx_axis_first (rest);
      if (axis == 0 && problem->scope->distinct & ncx_axis_bit (q)
          && is_apart_where_differs (problem, q))
        return true;
      if (!divides (&axes[q], NCX_AXIS_DIV, axis))
        continue;
      for (uint64_t others = shared; others; others &= others - 1)
        {
          int r = ncx_axis_first (others);
          if (divides (&axes[r], NCX_AXIS_MOD, axis)
              && have_same_operands (&axes[q], &axes[r])
              && is_apart_where_differs (problem, q)
              && is_apart_where_differs (problem, r))
            return true;
        }
    }
  return false;
}

/* Set SIDE's address and sizes for the case ONE.  False if the access is empty
   there.  */

static bool
enter_case (struct side *side, const struct ncx_case *one)
{
  struct ncx_linear size = { 0 };
  side->one = one;
  side->address = size;
  ncx_case_add (one, &side->address, 1, &side->access->address);
  ncx_case_add (one, &size, 1, &side->access->size);
  side->sizes = ncx_case_range (one, &size);
  return side->sizes.high > 0;
}

static bool
is_exact (const struct side *side)
{
  return side->one->exact && side->sizes.low == side->sizes.high;
}

/* Can the present cases of the two accesses meet?  */

static enum ncx_answer
solve_cases (struct problem *problem)
{
  struct ncx_range none = { 0, 0 };
  problem->exact = is_exact (&problem->first) && is_exact (&problem->second);
  if (problem->level == NCX_NONE)
    return solve_with (problem, 0, none, 0, none);
  enum ncx_answer answer = solve_where_differs (problem, problem->level);
  if (answer != NCX_NO
      && ncx_is_between_rows (problem->scope->binding, problem->level))
    return solve_overtaking (problem);
  return answer == NCX_NO || is_apart_by_proxy (problem, problem->level)
             ? NCX_NO
             : answer;
}

/* Count the loops of SIDE that are not among FIXED from their lower bounds.
   COPY holds its case from now on.  */

static void
rebase (struct side *side, struct ncx_case *copy, uint64_t fixed)
{
  const struct ncx_case *one = side->one;
  *copy = *one;
  for (int v = one->count - 1; v >= 0; v--)
    if (!(fixed & ncx_axis_bit (one->axis[v])))
      ncx_case_rebase (one, v, &side->address, &copy->values[v]);
  side->one = copy;
}

/* The loops of a tile span the whole array, until they are counted from the
   tile's corner.  */

static bool
is_apart_in_tiles (struct problem *problem)
{
  if (!(problem->first.one->bounded | problem->second.one->bounded))
    return false;
  struct problem tiled = *problem;
  struct ncx_case first, second;
  uint64_t fixed = ~problem->forms->loops
                   | ncx_forms_nesting (problem->forms, problem->level);
  if (ncx_is_between_rows (problem->scope->binding, problem->level))
    fixed |= ncx_axis_bit (1);
  rebase (&tiled.first, &first, fixed);
  rebase (&tiled.second, &second, fixed);
  tiled.budget = BUDGET;
  return solve_cases (&tiled) == NCX_NO;
}

static bool
visit_second (void *data, const struct ncx_case *one)
{
  struct problem *problem = data;
  if (!enter_case (&problem->second, one))
    return true;
  problem->answer = solve_cases (problem);
  return problem->answer == NCX_NO || is_apart_in_tiles (problem);
}

static bool
visit_first (void *data, const struct ncx_case *one)
{
  struct problem *problem = data;
  return !enter_case (&problem->first, one)
         || ncx_cases_visit (problem->scope, problem->second.access->domain,
                             visit_second, problem);
}

/* Make ONE the crudest case: the axes of the address, and the level, vary
   independently over their SURVEY.  False if there are too many.  */

static bool
enter_survey (struct side *side, struct ncx_case *one,
              const struct ncx_interval *survey, int level)
{
  const struct ncx_affine *address = &side->access->address;
  if (address->count >= NCX_MAX_VARIABLES)
    return false;
  one->exact = false;
  one->count = address->count;
  for (int v = 0; v < address->count; v++)
    {
      one->axis[v] = (int8_t)address->slopes[v].axis;
      side->address.coefficient[v] = address->slopes[v].coefficient;
    }
  if (level != NCX_NONE && !(address->axes & ncx_axis_bit (level)))
    {
      side->address.coefficient[one->count] = 0;
      one->axis[one->count++] = (int8_t)level;
    }
  for (int v = 0; v < one->count; v++)
    one->values[v] = survey[one->axis[v]];

  side->one = one;
  side->address.constant = address->constant;
  side->sizes = ncx_affine_range (&side->access->size, survey);
  return true;
}

/* Are the accesses apart even if every axis varies freely over its SURVEY?
   This settles most pairs, at a fraction of the cost of finding the cases.  */

static bool
survey_settles (struct problem *problem, const struct ncx_interval *survey)
{
  struct ncx_case first, second;
  bool settled
      = enter_survey (&problem->first, &first, survey, problem->level)
        && enter_survey (&problem->second, &second, survey, problem->level)
        && solve_cases (problem) == NCX_NO;
  problem->first.one = problem->second.one = NULL;
  problem->budget = BUDGET;
  return settled;
}

/* Do the axes X and Y always have the same value?  Two loads from the same
   address do.  */

static bool
are_equal (const struct ncx_forms *forms, int x, int y)
{
  const struct ncx_bound_axis *a = &forms->axes[x], *b = &forms->axes[y];
  if (x == y)
    return true;
  if (!(forms->loads & ncx_axis_bit (x)) || a->kind != b->kind
      || a->size != b->size || a->a.constant != b->a.constant
      || a->a.count != b->a.count)
    return false;
  for (int k = 0; k < a->a.count; k++)
    if (a->a.slopes[k].coefficient != b->a.slopes[k].coefficient
        || !are_equal (forms, a->a.slopes[k].axis, b->a.slopes[k].axis))
      return false;
  return true;
}

/* ACCESS, with its address written in the loads of OTHER where they equal its
   own.  So r[i][j] and v[i][j] are known to share their rows when r == v.
   SLOPES has room for one per axis.  */

static struct ncx_bound_access
with_loads_of (const struct ncx_forms *forms, struct ncx_bound_access access,
               const struct ncx_bound_access *other, struct ncx_slope *slopes)
{
  struct ncx_affine *address = &access.address;
  for (int k = 0; k < address->count; k++)
    {
      slopes[k] = address->slopes[k];
      for (uint64_t rest = other->address.axes & forms->loads & ~address->axes;
           rest; rest &= rest - 1)
        {
          int load = ncx_axis_first (rest);
          if (!are_equal (forms, load, slopes[k].axis))
            continue;
          address->axes ^= ncx_axis_bit (slopes[k].axis) | ncx_axis_bit (load);
          access.needs |= forms->axes[load].needs;
          access.domain |= forms->axes[load].needs;
          slopes[k].axis = load;
        }
    }
  address->slopes = slopes;
  return access;
}

enum ncx_answer
ncx_conflict_solve (const struct ncx_scope *scope,
                    const struct ncx_interval *survey, int first, int second,
                    int level)
{
  const struct ncx_forms *forms = ncx_binding_forms (scope->binding);
  struct ncx_slope slopes[NCX_MAX_AXES];
  struct ncx_bound_access rewritten = with_loads_of (
      forms, forms->accesses[second], &forms->accesses[first], slopes);
  struct problem problem = { .scope = scope,
                             .forms = forms,
                             .level = level,
                             .budget = BUDGET,
                             .first.access = &forms->accesses[first],
                             .second.access = &rewritten };
  if (survey_settles (&problem, survey)
      || ncx_cases_visit (scope, problem.first.access->domain, visit_first,
                          &problem))
    return NCX_NO;

  int flags = ncx_binding_access (scope->binding, first)->flags
              | ncx_binding_access (scope->binding, second)->flags;
  return problem.answer == NCX_YES && problem.exact
                 && !(flags & NCX_ACCESS_CONDITIONAL)
             ? NCX_YES
             : NCX_MAYBE;
}
