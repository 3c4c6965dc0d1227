/* A loop's body cut at chosen calls, so that a strip of trips, its lanes, can
   make each call together.

   A stage is code with one entry and no such call.  It is run for every lane
   that has reached it, and each lane leaves it for a later stage, or for the
   header of an inner loop.  No operation runs where the source would not.  */

#ifndef NCX_DESCRIBE_STAGES_H
#define NCX_DESCRIBE_STAGES_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The operations of BLOCK from FIRST up to END, which is a call or its end. */
struct ncx_stretch
{
  const struct ncx_block *block;
  int first, end;
  struct ncx_stage *stage;
  struct ncx_stretch *next; /* After that call.  */
};

struct ncx_stage
{
  NCX_VECTOR (struct ncx_stretch *) stretches; /* Its entry comes first.  */
  const struct ncx_op *call;                   /* Just before it, or NULL.  */
  NCX_VECTOR (struct ncx_value *) inputs;      /* From other stages.  */
  /* Header phis that it passes from lane to lane.  */
  NCX_VECTOR (struct ncx_op *) carried;
  /* The header stages of the inner loops that end with it, inner ones first.
   */
  NCX_VECTOR (struct ncx_stage *) repeats;
  bool is_dense; /* All lanes pass it, once.  */
};

/* Every lane has its own copy of these SIZE bytes from LOW.  */
struct ncx_lane_scratch
{
  const struct ncx_private_array *array;
  struct ncx_value *low;
  int64_t size;
};

/* An array of large structures, one for each trip, from FIRST.  Stages visit
   it in an order that the processor does not foresee.  */
struct ncx_lane_stream
{
  struct ncx_value *first;
  int64_t stride;
};

struct ncx_stages
{
  const struct ncx_loop *loop; /* The innermost of the box.  */
  NCX_VECTOR (struct ncx_stage *) all;
  struct ncx_stretch **entries; /* Of each block of LOOP, by order.  */
  NCX_VECTOR (struct ncx_op *) inductions;
  NCX_VECTOR (struct ncx_lane_scratch *) scratch;
  NCX_VECTOR (struct ncx_lane_stream *) streams;
  const char *obstacle; /* If not NULL, why trips cannot go together.  */
};

/* The stages of PLAN's kernel, or NULL if no operation IS_CHOSEN.  */
struct ncx_stages *ncx_stages_make (const struct ncx_plan *plan,
                                    bool (*is_chosen) (const struct ncx_op *));

/* Does an operation of STAGE give VALUE?  The header's phis do not count.  */
bool ncx_stage_defines (const struct ncx_stages *stages,
                        const struct ncx_stage *stage,
                        const struct ncx_value *value);

#ifdef __cplusplus
}
#endif

#endif
