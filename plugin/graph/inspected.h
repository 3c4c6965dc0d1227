/* A loop of a `graph' region whose dependences are known only at run time.  An
   inspector reports its accesses, and an executor runs any list of its trips.
 */

#ifndef NCX_GRAPH_INSPECTED_H
#define NCX_GRAPH_INSPECTED_H

#include "analysis/plan.h"
#include "analysis/slice.h"
#include "ncx-abi-graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `place += term'.  */
struct ncx_scatter
{
  const struct ncx_op *load, *store;
  const struct ncx_op *operation; /* An addition or a subtraction.  */
  struct ncx_value *term;
};

struct ncx_inspected_plan
{
  struct ncx_plan *plan; /* Its body, trips and work.  */
  struct ncx_slice *inspector, *executor;
  /* Ends a full trip.  Its operands are the inductions' next values.  */
  const struct ncx_op *trip_end;
  NCX_VECTOR (const struct ncx_op *) accesses; /* Hoisted loads first.  */
  struct ncx_inspected_loop *description;
  size_t description_size;
};

/* NULL unless LOOP is counted, carries nothing but its counters, and has an
   indirect subscript.  */
struct ncx_inspected_plan *
ncx_inspected_plan_make (const struct ncx_function *function,
                         struct ncx_loop *loop);

/* The steps of that which graph loops take too.  */

/* An inspector-executor loop with only a plan whose trips are counted, or
   NULL.  */
struct ncx_inspected_plan *
ncx_inspected_plan_begin (const struct ncx_function *function,
                          struct ncx_loop *loop);
/* False if the inspector could not follow them.  */
bool ncx_inspected_find_accesses (struct ncx_inspected_plan *inspected);
/* Does the address of ACCESS depend on a counter of BODY's root?  */
bool ncx_inspected_access_moves (const struct ncx_body *body,
                                 const struct ncx_op *access);
void ncx_inspected_add_trip_end (struct ncx_inspected_plan *inspected);
/* The `+=' that ends in STORE, or NULL.  Other stores may come within it.  */
struct ncx_scatter *ncx_inspected_scatter_at (const struct ncx_body *body,
                                              const struct ncx_op *store);
int ncx_inspected_trip_cost (const struct ncx_body *body);
void ncx_inspected_prepare_launch (struct ncx_inspected_plan *inspected,
                                   int cost);

#ifdef __cplusplus
}
#endif

#endif
