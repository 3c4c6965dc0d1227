/* Delinearisation: recover the subscripts of a flat address.

   The strides are the coefficients of the address's indices, sorted by size.
   Each term goes to the largest stride that divides it:

       8 * (n * i + n + j - 1)     [i + 1][8 * j - 8],  stride 8 * n

   Different subscripts mean different bytes only while each stays below the
   next stride.  Those bounds become part of the run-time test.  */

#include "analysis/memory/subscripts.h"

#include <inttypes.h>
#include <stdlib.h>

enum
{
  MAX_STRIDES = 16
};

struct strides
{
  int count;
  struct ncx_product at[MAX_STRIDES];
  bool allows_diagonals;
};

/* Terms with the same unknown factors share a stride, as in a[(2 * i + k) *
   n]. So do constants that are too close for a row to lie between them.  */

static void
note_stride (struct strides *strides, struct ncx_product term)
{
  term.index = NULL;
  term.constant = imaxabs (term.constant);
  for (int i = 0; i < strides->count; i++)
    {
      struct ncx_product *old = &strides->at[i];
      if (ncx_products_share_factors (old, &term)
          && (term.degree
              || (old->constant / 4 < term.constant
                  && term.constant / 4 < old->constant)))
        {
          old->constant = ncx_gcd (old->constant, term.constant);
          return;
        }
    }
  if (strides->count < MAX_STRIDES)
    strides->at[strides->count++] = term;
}

static int
compare_strides (const void *left, const void *right)
{
  const struct ncx_product *a = left, *b = right;
  if (a->degree != b->degree)
    return a->degree - b->degree;
  return (a->constant > b->constant) - (a->constant < b->constant);
}

/* The multiple of STRIDE that is in TERM.  A plain number is split at the
   nearest multiple, so that a[i][j - 1] stays in row i.  */

static const struct ncx_poly *
quotient (const struct ncx_product *term, const struct ncx_product *stride,
          bool is_finest, bool allows_diagonals)
{
  struct ncx_product rest = { .index = term->index };
  int matched = 0;
  for (int i = 0; i < term->degree; i++)
    if (matched < stride->degree && term->factor[i] == stride->factor[matched])
      matched++;
    else
      rest.factor[rest.degree++] = term->factor[i];

  int64_t unit = stride->constant, remainder = term->constant % unit;
  if (matched < stride->degree
      || (remainder && (term->index || term->degree)
          && (!allows_diagonals || stride->degree
              || imaxabs (term->constant) < unit - unit / 4)))
    return ncx_poly_constant (0);
  rest.constant = term->constant / unit;
  if (is_finest ? remainder < 0 : imaxabs (remainder) > unit / 2)
    rest.constant += remainder < 0 ? -1 : 1;
  return ncx_poly_term (rest);
}

static bool
is_base (const struct ncx_product *term)
{
  return !term->index && term->degree == 1 && term->constant == 1
         && term->factor[0]->type.kind == NCX_TYPE_POINTER;
}

/* ADDRESS less the base pointer, which is OTHER's.  */

static const struct ncx_poly *
without_base (const struct ncx_poly *address, const struct ncx_poly *other)
{
  for (int i = 0; i < other->count; i++)
    if (is_base (&other->term[i]))
      return ncx_poly_subtract (address, ncx_poly_term (other->term[i]));
  return address;
}

static struct ncx_subscripts
split (struct strides strides, const struct ncx_poly *const addresses[2])
{
  qsort (strides.at, (size_t)strides.count, sizeof *strides.at,
         compare_strides);

  struct ncx_subscripts subscripts = { 0 };
  for (int d = 0; d < strides.count; d++)
    NCX_PUSH (subscripts.strides, ncx_poly_term (strides.at[d]));
  for (int side = 0; side < 2; side++)
    {
      const struct ncx_poly *rest
          = without_base (addresses[side], addresses[0]);
      for (int d = 0; d <= strides.count; d++)
        NCX_PUSH (subscripts.of[side], ncx_poly_constant (0));
      for (int d = strides.count; d > 0 && rest; d--)
        {
          const struct ncx_poly **subscript = &subscripts.of[side].at[d];
          for (int i = 0; i < rest->count; i++)
            *subscript = ncx_poly_add (
                *subscript, quotient (&rest->term[i], &strides.at[d - 1],
                                      d == 1, strides.allows_diagonals));
          rest = ncx_poly_subtract (
              rest,
              ncx_poly_multiply (*subscript, subscripts.strides.at[d - 1]));
        }
      subscripts.of[side].at[0] = rest;
    }
  return subscripts;
}

static struct strides
strides_of (const struct ncx_poly *const addresses[2])
{
  struct strides strides = { 0 };
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < addresses[side]->count; i++)
      if (addresses[side]->term[i].index)
        note_stride (&strides, addresses[side]->term[i]);
  return strides;
}

struct ncx_subscripts
ncx_delinearise (const struct ncx_poly *const addresses[2])
{
  return split (strides_of (addresses), addresses);
}

/* Does a ROW fit into a term of DISTANCE that has no index?  It must hold
   several of each of STRIDES, but for those that are several rows.  */

static bool
lies_between (int64_t row, const struct strides *strides,
              const struct ncx_poly *distance)
{
  int least = 0;
  for (int i = 1; i < strides->count; i++)
    least = strides->at[i].constant < strides->at[least].constant ? i : least;
  for (int i = 0; i < strides->count; i++)
    {
      int64_t stride = strides->at[i].constant;
      if (strides->at[i].degree
          || (stride > row / 5
              && (stride % row || stride / 4 < row || i == least)))
        return false;
    }
  for (int i = 0; distance && i < distance->count; i++)
    if (!distance->term[i].index
        && imaxabs (distance->term[i].constant) >= row - row / 4)
      return true;
  return false;
}

/* Does SUBSCRIPT start at or below 0, and fall as the loops go on?  */

static bool
only_falls (const struct ncx_poly *subscript)
{
  bool moves = false;
  for (int i = 0; subscript && i < subscript->count; i++)
    {
      const struct ncx_product *term = &subscript->term[i];
      if (term->constant > 0
          || (term->index && term->index->kind != NCX_AXIS_LOOP))
        return false;
      moves |= term->index != NULL;
    }
  return moves;
}

/* A mirrored row, a[i][n - 1 - j], is at first split as a[i + 1][-1 - j].  Put
   such subscripts back in their rows.  */

static struct ncx_subscripts
unmirror (struct ncx_subscripts subscripts)
{
  for (int side = 0; side < 2; side++)
    for (int d = 1; d < subscripts.strides.count; d++)
      if (only_falls (subscripts.of[side].at[d]))
        ncx_subscripts_borrow (&subscripts, side, d);
  return subscripts;
}

struct ncx_subscripts
ncx_delinearise_declared (const struct ncx_poly *const addresses[2],
                          const struct ncx_effect *effect)
{
  struct strides strides = strides_of (addresses);
  const struct ncx_poly *distance
      = ncx_poly_subtract (addresses[0], addresses[1]);
  NCX_VECTOR (int64_t) rows = { 0 };
  for (int i = 0; i < effect->rows.count; i++)
    NCX_PUSH (rows, effect->rows.at[i]);
  /* A callee sees no more than a row; but an invariant may have chosen it.  */
  for (int i = 0; i < addresses[0]->count; i++)
    if (!addresses[0]->term[i].index && addresses[0]->term[i].degree == 1
        && addresses[0]->term[i].constant > 1)
      NCX_PUSH (rows, addresses[0]->term[i].constant);

  for (int i = 0; i < rows.count; i++)
    if (lies_between (rows.at[i], &strides, distance))
      note_stride (&strides, (struct ncx_product){ .constant = rows.at[i] });
  return unmirror (split (strides, addresses));
}

/* Is the constant STRIDE a few of the others and a few elements, like the
   step along a diagonal?  */

static bool
is_diagonal (const struct strides *strides, int64_t stride, int64_t size)
{
  for (int i = 0; i < strides->count; i++)
    {
      int64_t row = strides->at[i].constant;
      if (!strides->at[i].degree
          && imaxabs (stride - (stride + row / 2) / row * row) <= 2 * size
          && stride <= 4 * row + 2 * size && stride > row / 2)
        return true;
    }
  return false;
}

/* Addresses with more counters go first: they are less often diagonals.  */

struct ncx_subscripts
ncx_delinearise_among (const struct ncx_poly *const *addresses, int count,
                       int which, int64_t size)
{
  struct strides strides = { 1, { { .constant = size } }, true };
  int *varying = ncx_arena_allocate ((size_t)count * sizeof *varying);
  for (int k = 0; k < count; k++)
    varying[k] = ncx_poly_count_varying (addresses[k]);
  for (int counters = MAX_STRIDES; counters > 0; counters--)
    for (int k = 0; k < count; k++)
      for (int i = 0; varying[k] == counters && i < addresses[k]->count; i++)
        {
          struct ncx_product term = addresses[k]->term[i];
          if (term.index
              && (term.degree
                  || !is_diagonal (&strides, imaxabs (term.constant), size)))
            note_stride (&strides, term);
        }
  return split (strides, (const struct ncx_poly *const[]){ addresses[0],
                                                           addresses[which] });
}

void
ncx_subscripts_borrow (struct ncx_subscripts *subscripts, int side, int d)
{
  const struct ncx_poly *unit = subscripts->strides.at[d - 1];
  const struct ncx_poly *row = subscripts->strides.at[d];
  const struct ncx_poly *length
      = quotient (&row->term[0], &unit->term[0], true, false);
  const struct ncx_poly **at = subscripts->of[side].at;
  if (!ncx_polys_equal (ncx_poly_multiply (length, unit), row))
    return;
  at[d] = ncx_poly_add (at[d], length);
  at[d + 1] = ncx_poly_shift (at[d + 1], -1);
}

static bool
plainly_holds (const struct ncx_bound *bound)
{
  int64_t value, room;
  return ncx_poly_is_constant (bound->value, &value) && value >= 0
         && ncx_poly_is_constant (bound->high, &room) && value <= room;
}

bool
ncx_subscripts_require (const struct ncx_subscripts *subscripts,
                        struct ncx_test *test)
{
  const struct ncx_reference *sides[] = { test->first, test->second };
  for (int side = 0; side < (test->first == test->second ? 1 : 2); side++)
    {
      const struct ncx_poly *within_row = subscripts->of[side].at[0];
      NCX_FOR_EACH (stride, subscripts->strides)
        {
          struct ncx_bound *bound = NCX_NEW (struct ncx_bound);
          *bound = (struct ncx_bound){ within_row, ncx_poly_constant (0),
                                       ncx_poly_subtract (stride,
                                                          sides[side]->size),
                                       sides[side]->loop, sides[side]->op };
          if (!bound->value || !bound->high)
            return false;
          if (!plainly_holds (bound))
            NCX_PUSH (test->bounds, bound);
          within_row = ncx_poly_add (
              within_row,
              ncx_poly_multiply (stride,
                                 subscripts->of[side].at[stride_index + 1]));
        }
    }
  return true;
}

/* The greatest common divisor of PERIOD and the coefficients of POLY's terms
   that have an index, or if not BY_INDEX, a run-time factor.  */

static int64_t
refine_period (int64_t period, const struct ncx_poly *poly, bool by_index)
{
  for (int i = 0; i < poly->count; i++)
    if (by_index ? poly->term[i].index != NULL : poly->term[i].degree > 0)
      period = ncx_gcd (period, poly->term[i].constant);
  return period;
}

bool
ncx_references_interleave (const struct ncx_reference *a,
                           const struct ncx_reference *b)
{
  const struct ncx_poly *distance = ncx_poly_subtract (a->address, b->address);
  int64_t a_size, b_size, offset = 0;
  if (!distance || !ncx_poly_is_constant (a->size, &a_size)
      || !ncx_poly_is_constant (b->size, &b_size))
    return false;

  int64_t period = refine_period (0, distance, false);
  period = refine_period (refine_period (period, a->address, true), b->address,
                          true);
  if (period == 0)
    return false;
  for (int i = 0; i < distance->count; i++)
    if (!distance->term[i].index && !distance->term[i].degree)
      offset = distance->term[i].constant % period;
  offset += offset < 0 ? period : 0;
  return offset >= b_size && period - offset >= a_size;
}
