/* Integers that are affine in a nest's indices, with coefficients that are
   products of invariants.  A null polynomial is unknown, and makes unknown
   whatever is computed from it.  */

#ifndef NCX_MODEL_POLY_H
#define NCX_MODEL_POLY_H

#include "model/body.h"
#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An integer that varies within a nest: an axis of ncx-abi.h.  */
struct ncx_index
{
  int id;
  enum ncx_axis_kind kind;
  const struct ncx_poly *a, *b, *c;
  struct ncx_loop *loop;      /* Where it is computed, or what it counts.  */
  struct ncx_loop *varies_in; /* The innermost loop that changes it.  */
  struct ncx_op *definition;  /* NULL for a loop's counter.  */
  int number;                 /* Scratch for one traversal.  */
};

struct ncx_product
{
  int64_t constant;
  struct ncx_index *index; /* Or NULL.  */
  int degree;
  struct ncx_value *factor[NCX_MAX_FACTORS]; /* By id.  */
};

/* Canonical: sorted, and without zero or like terms.  */
struct ncx_poly
{
  int count;
  struct ncx_product *term;
};

const struct ncx_poly *ncx_poly_constant (int64_t constant);
const struct ncx_poly *ncx_poly_invariant (struct ncx_value *value);
const struct ncx_poly *ncx_poly_index (struct ncx_index *index);
const struct ncx_poly *ncx_poly_term (struct ncx_product term);

const struct ncx_poly *ncx_poly_add (const struct ncx_poly *a,
                                     const struct ncx_poly *b);
const struct ncx_poly *ncx_poly_subtract (const struct ncx_poly *a,
                                          const struct ncx_poly *b);
const struct ncx_poly *ncx_poly_multiply (const struct ncx_poly *a,
                                          const struct ncx_poly *b);
const struct ncx_poly *ncx_poly_scale (const struct ncx_poly *poly,
                                       int64_t factor);
const struct ncx_poly *ncx_poly_shift (const struct ncx_poly *poly,
                                       int64_t amount);

/* What INDEX is multiplied by.  */
const struct ncx_poly *ncx_poly_slope (const struct ncx_poly *poly,
                                       const struct ncx_index *index);
const struct ncx_poly *ncx_poly_substitute (const struct ncx_poly *poly,
                                            struct ncx_index *index,
                                            const struct ncx_poly *value);

/* False if either is unknown.  */
bool ncx_polys_equal (const struct ncx_poly *a, const struct ncx_poly *b);
bool ncx_poly_is_constant (const struct ncx_poly *poly, int64_t *constant);
bool ncx_poly_is_invariant (const struct ncx_poly *poly);
/* How many terms of POLY, which is known, have an index.  */
int ncx_poly_count_varying (const struct ncx_poly *poly);
/* Is it known, with no indices but loop counters?  */
bool ncx_poly_is_affine (const struct ncx_poly *poly);
/* Is that plain from the signs of its terms?  */
bool ncx_poly_is_never_negative (const struct ncx_poly *poly);
/* The innermost loop that changes POLY, or NULL.  */
struct ncx_loop *ncx_poly_varies_in (const struct ncx_poly *poly);
/* Is it unknown, or computed from INDEX, also through other indices?  */
bool ncx_poly_depends_on (const struct ncx_poly *poly,
                          const struct ncx_index *index);

/* The greatest common divisor, which is not negative.  */
int64_t ncx_gcd (int64_t a, int64_t b);

bool ncx_products_share_factors (const struct ncx_product *a,
                                 const struct ncx_product *b);

/* An invariant POLY as a value of type ncx_type_long, in BODY's prologue.  */
struct ncx_value *ncx_poly_evaluate (struct ncx_body *body,
                                     const struct ncx_poly *poly);

#ifdef __cplusplus
}
#endif

#endif
