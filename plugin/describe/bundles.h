/* Bundles: calls of libm, and the floating-point arithmetic around them, that
   are gathered in one place to be computed on vectors of lanes.

       a = exp (c->v * 2);              v = c->v;           early
       c->x = 1 / (1 + a);       =>     s = v * 2, t = -v;  bundle, level 0
       c->y = exp (-c->v);              a = exp (s), b = exp (t);
                                        q = 1 / (1 + a);    bundle, level 1
                                        c->x = q; c->y = b; in place

   The members of a wide structure need no rows: the bundle loads and stores
   them itself, several adjacent ones at a time.

   A call into another file is a bundle by itself, for its callee's vector
   clone.

   An operation moves only to a place that the same trips pass, and never past
   a store that it depends on, an inner loop or an assertion.  */

#ifndef NCX_DESCRIBE_BUNDLES_H
#define NCX_DESCRIBE_BUNDLES_H

#include "describe/trip.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a kernel can do with an operation on vectors.  */
enum ncx_vector_form
{
  NCX_VECTOR_NONE,
  NCX_VECTOR_ARITHMETIC, /* Operands that are not real must be invariant.  */
  NCX_VECTOR_DIVISION,
  NCX_VECTOR_LIGHT_CALL, /* This and the rest are calls.  */
  NCX_VECTOR_ROOT,       /* This and the rest are worth a bundle.  */
  NCX_VECTOR_CALL,
  NCX_VECTOR_POWER
};

struct ncx_bundler
{
  enum ncx_vector_form (*form_of) (const struct ncx_op *);
  /* May its callee have a vector clone?  */
  bool (*may_have_clone) (const struct ncx_op *);
  /* Calls have libm's bits, so bundles are made only for speed.  */
  bool is_exact;
  bool spares_inner_loops;
  int width; /* The doubles in a vector.  */
};

struct ncx_bundle
{
  /* In the source's order.  The arithmetic of a level comes before its calls,
     and uses those of earlier levels.  */
  NCX_VECTOR (struct ncx_trip_op *) nodes;
  NCX_VECTOR (struct ncx_value *) inputs; /* Those that differ by lane.  */
  /* Further inputs, which it reads from the rows of earlier bundles.  */
  NCX_VECTOR (struct ncx_value *) borrowed;
  bool is_dense; /* All lanes pass it, once.  */
  /* If not NULL, all that the bundle does; its inputs are the arguments.  */
  const struct ncx_trip_op *cloned;
  struct ncx_value *summary; /* As ncx_strip_call_clone takes it.  */
  int levels;
  int rows;     /* About how many values it keeps for each lane.  */
  int64_t gain; /* For each lane, in the unit below.  */
};

/* What staging costs for each lane, in about a tenth of a cycle.  */
enum
{
  NCX_PRICE_ROW = 7,     /* Storing a value in a row, or loading it.  */
  NCX_PRICE_DENSE = 10,  /* A stage that all lanes pass.  */
  NCX_PRICE_LISTED = 35, /* Any other.  */
};

/* Make TRIP's bundles, and move their nodes.  Returns whether one calls
   libm.  */
bool ncx_trip_bundle (struct ncx_trip *trip,
                      const struct ncx_bundler *bundler);

/* After that, give a bundle to each call whose callee may have a vector clone.
   Returns whether there is one.  */
bool ncx_trip_bundle_clones (struct ncx_trip *trip,
                             const struct ncx_bundler *bundler);

/* Has VALUE, which a node of a bundle uses, the same value in every lane?  */
bool ncx_trip_is_uniform (const struct ncx_trip *trip,
                          const struct ncx_value *value);

#ifdef __cplusplus
}
#endif

#endif
