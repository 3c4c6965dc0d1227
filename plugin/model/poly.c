/* Arithmetic on polynomials.  Every result is canonical, so equal polynomials
   have equal terms.  One that overflows or is not affine in the indices is
   unknown.  */

#include "model/poly.h"

#include <stdlib.h>

/* Real subscripts are far shorter; this only stops exponential growth.  */
enum
{
  MAX_TERMS = 128
};

static int
compare_factors (const struct ncx_product *a, const struct ncx_product *b)
{
  if (a->degree != b->degree)
    return a->degree - b->degree;
  for (int i = 0; i < a->degree; i++)
    if (a->factor[i] != b->factor[i])
      return a->factor[i]->id - b->factor[i]->id;
  return 0;
}

static int
compare_terms (const void *left, const void *right)
{
  const struct ncx_product *a = left, *b = right;
  if (a->index != b->index)
    return (a->index ? a->index->id : -1) - (b->index ? b->index->id : -1);
  return compare_factors (a, b);
}

static struct ncx_poly *
allocate (int capacity)
{
  struct ncx_poly *poly = ncx_arena_allocate (
      sizeof *poly + (size_t)capacity * sizeof *poly->term);
  poly->term = (struct ncx_product *)(poly + 1);
  return poly;
}

static const struct ncx_poly *
canonical (struct ncx_poly *poly)
{
  qsort (poly->term, (size_t)poly->count, sizeof *poly->term, compare_terms);
  int kept = 0;
  for (int i = 0; i < poly->count;)
    {
      struct ncx_product sum = poly->term[i++];
      for (; i < poly->count && !compare_terms (&sum, &poly->term[i]); i++)
        if (__builtin_add_overflow (sum.constant, poly->term[i].constant,
                                    &sum.constant))
          return NULL;
      if (sum.constant == INT64_MIN)
        return NULL;
      if (sum.constant)
        poly->term[kept++] = sum;
    }
  poly->count = kept;
  return kept <= MAX_TERMS ? poly : NULL;
}

const struct ncx_poly *
ncx_poly_term (struct ncx_product term)
{
  struct ncx_poly *poly = allocate (1);
  poly->term[poly->count++] = term;
  return canonical (poly);
}

const struct ncx_poly *
ncx_poly_constant (int64_t constant)
{
  return ncx_poly_term ((struct ncx_product){ .constant = constant });
}

const struct ncx_poly *
ncx_poly_invariant (struct ncx_value *value)
{
  if (value->kind == NCX_VALUE_CONSTANT)
    return ncx_poly_constant (value->constant);
  return ncx_poly_term (
      (struct ncx_product){ .constant = 1, .degree = 1, .factor = { value } });
}

const struct ncx_poly *
ncx_poly_index (struct ncx_index *index)
{
  return ncx_poly_term ((struct ncx_product){ .constant = 1, .index = index });
}

const struct ncx_poly *
ncx_poly_add (const struct ncx_poly *a, const struct ncx_poly *b)
{
  if (!a || !b)
    return NULL;
  struct ncx_poly *sum = allocate (a->count + b->count);
  for (int i = 0; i < a->count; i++)
    sum->term[sum->count++] = a->term[i];
  for (int i = 0; i < b->count; i++)
    sum->term[sum->count++] = b->term[i];
  return canonical (sum);
}

const struct ncx_poly *
ncx_poly_subtract (const struct ncx_poly *a, const struct ncx_poly *b)
{
  return ncx_poly_add (a, ncx_poly_scale (b, -1));
}

static bool
multiply_terms (const struct ncx_product *a, const struct ncx_product *b,
                struct ncx_product *product)
{
  if ((a->index && b->index) || a->degree + b->degree > NCX_MAX_FACTORS)
    return false;
  product->index = a->index ? a->index : b->index;
  for (int i = 0, j = 0; i < a->degree || j < b->degree;)
    if (j == b->degree
        || (i < a->degree && a->factor[i]->id < b->factor[j]->id))
      product->factor[product->degree++] = a->factor[i++];
    else
      product->factor[product->degree++] = b->factor[j++];
  return !__builtin_mul_overflow (a->constant, b->constant,
                                  &product->constant);
}

const struct ncx_poly *
ncx_poly_multiply (const struct ncx_poly *a, const struct ncx_poly *b)
{
  if (!a || !b)
    return NULL;
  struct ncx_poly *product = allocate (a->count * b->count);
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      if (!multiply_terms (&a->term[i], &b->term[j],
                           &product->term[product->count++]))
        return NULL;
  return canonical (product);
}

const struct ncx_poly *
ncx_poly_scale (const struct ncx_poly *poly, int64_t factor)
{
  return ncx_poly_multiply (poly, ncx_poly_constant (factor));
}

const struct ncx_poly *
ncx_poly_shift (const struct ncx_poly *poly, int64_t amount)
{
  return ncx_poly_add (poly, ncx_poly_constant (amount));
}

const struct ncx_poly *
ncx_poly_slope (const struct ncx_poly *poly, const struct ncx_index *index)
{
  if (!poly)
    return NULL;
  struct ncx_poly *slope = allocate (poly->count);
  for (int i = 0; i < poly->count; i++)
    if (poly->term[i].index == index)
      {
        slope->term[slope->count] = poly->term[i];
        slope->term[slope->count++].index = NULL;
      }
  return slope;
}

const struct ncx_poly *
ncx_poly_substitute (const struct ncx_poly *poly, struct ncx_index *index,
                     const struct ncx_poly *value)
{
  const struct ncx_poly *change
      = ncx_poly_subtract (value, ncx_poly_index (index));
  return ncx_poly_add (
      poly, ncx_poly_multiply (ncx_poly_slope (poly, index), change));
}

bool
ncx_polys_equal (const struct ncx_poly *a, const struct ncx_poly *b)
{
  if (!a || !b || a->count != b->count)
    return false;
  for (int i = 0; i < a->count; i++)
    if (a->term[i].constant != b->term[i].constant
        || compare_terms (&a->term[i], &b->term[i]))
      return false;
  return true;
}

bool
ncx_poly_is_constant (const struct ncx_poly *poly, int64_t *constant)
{
  if (!poly || poly->count > 1
      || (poly->count && (poly->term[0].index || poly->term[0].degree)))
    return false;
  *constant = poly->count ? poly->term[0].constant : 0;
  return true;
}

bool
ncx_poly_is_invariant (const struct ncx_poly *poly)
{
  return poly && (poly->count == 0 || !poly->term[poly->count - 1].index);
}

int
ncx_poly_count_varying (const struct ncx_poly *poly)
{
  int count = 0;
  for (int i = 0; i < poly->count; i++)
    count += poly->term[i].index != NULL;
  return count;
}

bool
ncx_poly_is_affine (const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index && poly->term[i].index->kind != NCX_AXIS_LOOP)
      return false;
  return poly != NULL;
}

bool
ncx_poly_is_never_negative (const struct ncx_poly *poly)
{
  for (int i = 0; i < poly->count; i++)
    {
      if (poly->term[i].constant < 0)
        return false;
      for (int j = 0; j < poly->term[i].degree; j++)
        if (poly->term[i].factor[j]->type.is_signed)
          return false;
    }
  return ncx_poly_is_affine (poly);
}

struct ncx_loop *
ncx_poly_varies_in (const struct ncx_poly *poly)
{
  struct ncx_loop *innermost = NULL;
  for (int i = 0; poly && i < poly->count; i++)
    {
      const struct ncx_index *index = poly->term[i].index;
      if (index && index->varies_in
          && (!innermost || ncx_loop_contains (innermost, index->varies_in)))
        innermost = index->varies_in;
    }
  return innermost;
}

static bool
index_depends_on (const struct ncx_index *index, const struct ncx_index *other)
{
  return index == other || (index->a && ncx_poly_depends_on (index->a, other))
         || (index->b && ncx_poly_depends_on (index->b, other));
}

bool
ncx_poly_depends_on (const struct ncx_poly *poly,
                     const struct ncx_index *index)
{
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index && index_depends_on (poly->term[i].index, index))
      return true;
  return poly == NULL;
}

bool
ncx_products_share_factors (const struct ncx_product *a,
                            const struct ncx_product *b)
{
  return compare_factors (a, b) == 0;
}

static struct ncx_value *
evaluate_term (struct ncx_body *body, const struct ncx_product *term)
{
  struct ncx_value *product = ncx_constant_new (ncx_type_long, term->constant);
  for (int i = 0; i < term->degree; i++)
    {
      struct ncx_value *factor = ncx_body_compute (
          body, NCX_OP_CONVERT, ncx_type_long, term->factor[i], NULL);
      product = ncx_body_compute (body, NCX_OP_MULTIPLY, ncx_type_long, factor,
                                  product);
    }
  return product;
}

struct ncx_value *
ncx_poly_evaluate (struct ncx_body *body, const struct ncx_poly *poly)
{
  struct ncx_value *sum = ncx_constant_new (ncx_type_long, 0);
  for (int i = 0; i < poly->count; i++)
    sum = ncx_body_compute (body, NCX_OP_ADD, ncx_type_long,
                            evaluate_term (body, &poly->term[i]), sum);
  return sum;
}

int64_t
ncx_gcd (int64_t a, int64_t b)
{
  return b ? ncx_gcd (b, a % b) : a < 0 ? -a : a;
}
