/* One step of `graph unordered', cut into equations.  */

#ifndef NCX_GRAPH_EQUATIONS_H
#define NCX_GRAPH_EQUATIONS_H

#include "analysis/slice.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_equation
{
  const struct ncx_op *store;
  const struct ncx_op *sum; /* In a `+=' term, the load of the sum so far.  */
  /* Decides whether one instance applies, and computes its value.  */
  struct ncx_slice *slice;
  /* Finds all that this may read, if the system has passes.  */
  struct ncx_slice *trace;
};

struct ncx_system
{
  bool (*is_exit) (const struct ncx_op *);
  NCX_VECTOR (struct ncx_equation *) equations;
  /* Finds every instance that may apply, and the place that it assigns.  */
  struct ncx_slice *listing;
  /* The output, the assertions and the ways out of the step; or NULL.  */
  struct ncx_slice *observer;
  bool has_passes;      /* The runtime may run it as plain loops.  */
  const char *obstacle; /* NULL if the step can be compiled.  */
  struct ncx_place obstacle_place;
};

/* Is OP a load of shared memory that EQUATION makes, other than of its sum? */
bool ncx_equation_reads (const struct ncx_equation *equation,
                         const struct ncx_op *op);

/* One trip of BODY's root is the step.  Its header holds nothing else.  A
   call that IS_EXIT stands before each jump out of it.  */
struct ncx_system *ncx_system_make (struct ncx_body *body,
                                    bool (*is_exit) (const struct ncx_op *));

#ifdef __cplusplus
}
#endif

#endif
