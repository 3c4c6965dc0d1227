/* Recognising a nest that is a rank-1 update, for the queue's register
   tiles.  */

#ifndef NCX_DESCRIBE_UPDATE_H
#define NCX_DESCRIBE_UPDATE_H

#include "describe/describe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The inner LOOP does only `target[j] = target[j] - FACTOR * source[j]', or
   likewise with a plus if it ADDS.  */
struct ncx_update_shape
{
  struct ncx_loop *loop;
  struct ncx_block *exit;
  struct ncx_op *store, *target, *source; /* The last two are loads.  */
  struct ncx_value *factor;
  /* Those in LOOP that compute it, in order.  */
  NCX_VECTOR (struct ncx_op *) factor_ops;
  bool adds;
};

/* NULL if PLAN has another shape.  */
const struct ncx_update_shape *
ncx_update_shape_find (const struct ncx_plan *plan);

/* Would the queue run repeated calls of PLAN by panels, and fast?  It need
   not have that shape.  */
bool ncx_plan_suits_panels (const struct ncx_plan *plan);

/* Is PLAN such a step whose trips each have a chain of floating operations,
   and can go through their inner loops together?  */
bool ncx_plan_interleaves (const struct ncx_plan *plan);

/* Is it one whose common vector lies outside the array that it changes?  */
bool ncx_plan_has_separate_vector (const struct ncx_plan *plan);

/* Does the loop with this HEADER carry such a chain?  */
bool ncx_block_has_chain (const struct ncx_block *header);

/* Are its trips neighbours in memory?  */
bool ncx_plan_writes_across (const struct ncx_plan *plan);

/* Set the flags of NEST that tell the runtime of SHAPE.  */
void ncx_update_shape_describe (const struct ncx_update_shape *shape,
                                const struct ncx_plan *plan,
                                struct ncx_nest *nest);

#ifdef __cplusplus
}
#endif

#endif
