/* A loop of a `graph' region whose dependences are known only at run time.  An
   inspector reports its accesses, and an executor runs any list of its trips.
 */

#ifndef NCX_GRAPH_SWEEP_H
#define NCX_GRAPH_SWEEP_H

#include "analysis/plan.h"
#include "analysis/slice.h"
#include "ncx-abi-graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `place += term', once in every trip.  */
struct ncx_scatter
{
  const struct ncx_op *load, *store;
  const struct ncx_op *operation; /* An addition or a subtraction.  */
  struct ncx_value *term;
};

struct ncx_sweep_plan
{
  struct ncx_plan *plan; /* Its body, trips and work.  */
  struct ncx_slice *inspector, *executor;
  /* Ends a full trip.  Its operands are the inductions' next values.  */
  const struct ncx_op *trip_end;
  NCX_VECTOR (const struct ncx_op *) accesses; /* Hoisted loads first.  */
  NCX_VECTOR (struct ncx_scatter *) scatters;  /* All of one type.  */
  struct ncx_sweep *description;
  size_t description_size;
};

/* NULL unless LOOP is counted, carries nothing but its counters, and has an
   indirect subscript.  */
struct ncx_sweep_plan *
ncx_sweep_plan_make (const struct ncx_function *function,
                     struct ncx_loop *loop);

/* The steps of that which members take too.  */

/* A sweep with only its plan and its accesses, or NULL.  */
struct ncx_sweep_plan *
ncx_sweep_plan_begin (const struct ncx_function *function,
                      struct ncx_loop *loop);
void ncx_sweep_add_trip_end (struct ncx_sweep_plan *sweep);
/* The `+=' that ends in STORE, or NULL.  */
struct ncx_scatter *ncx_sweep_scatter_at (const struct ncx_body *body,
                                          const struct ncx_op *store);
int ncx_sweep_trip_cost (const struct ncx_body *body);
void ncx_sweep_prepare_launch (struct ncx_sweep_plan *sweep, int cost);

#ifdef __cplusplus
}
#endif

#endif
