/* A loop's body cut at its bundles, so that a strip of trips, its lanes, can
   compute each bundle together.

   A stage is code with one entry and no bundle.  It is run for every lane that
   has reached it, and each lane leaves it for a later stage, or for the header
   of an inner loop.  No operation runs where the source would not.  */

#ifndef NCX_DESCRIBE_STAGES_H
#define NCX_DESCRIBE_STAGES_H

#include "analysis/plan.h"
#include "describe/bundles.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_LANE_BYTES = 16384 /* That each lane has to itself, on the stack.  */
};

/* The nodes of BLOCK from FIRST up to END, which is a bundle or its end.  */
struct ncx_stage_segment
{
  const struct ncx_listed_block *block;
  int first, end;
  struct ncx_stage *stage;
  struct ncx_stage_segment *next; /* After that bundle.  */
};

struct ncx_stage
{
  NCX_VECTOR (struct ncx_stage_segment *)
  segments;                        /* Its entry comes first.  */
  const struct ncx_bundle *bundle; /* Just before it, or NULL.  */
  /* Header phis that it passes from lane to lane.  */
  NCX_VECTOR (struct ncx_op *) carried;
  /* The header stages of the inner loops that end with it, inner ones first.
   */
  NCX_VECTOR (struct ncx_stage *) repeats;
  bool is_dense;    /* All lanes pass it, once.  */
  bool keeps_order; /* Those that pass it do so once, and in order.  */
};

/* Every lane has SIZE bytes to itself: for its copy of ARRAY from LOW, or else
   for what ALLOCATION gives.  */
struct ncx_lane_scratch
{
  const struct ncx_private_array *array;
  const struct ncx_op *allocation;
  struct ncx_value *low, *size;
};

/* An array of large structures, one for each trip, from FIRST.  */
struct ncx_lane_stream
{
  struct ncx_value *first;
  int64_t stride;
};

struct ncx_stages
{
  struct ncx_trip *trip;
  NCX_VECTOR (struct ncx_stage *) all;
  struct ncx_stage_segment *
      *entries; /* Of each block of the trip, by position.  */
  NCX_VECTOR (struct ncx_op *) inductions;
  NCX_VECTOR (struct ncx_lane_scratch *) scratch;
  NCX_VECTOR (struct ncx_lane_stream *) streams;
  int64_t lane_bytes; /* As far as they are constant.  */
  /* If not NULL, how many bytes of scratch there are beside those.  Only a
     kernel can then tell whether they fit.  */
  struct ncx_value *further_bytes;
  bool calls_libm;      /* Else all its calls are for vector clones.  */
  bool transposes;      /* Some bundle loads or stores members.  */
  int lanes;            /* Of a full strip.  */
  const char *obstacle; /* If not NULL, why trips do not go together.  */
};

/* The stages of the innermost loop of PLAN's box, or NULL if it has no
   bundle.  */
struct ncx_stages *ncx_stages_of_nest (const struct ncx_plan *plan,
                                       const struct ncx_bundler *bundler);

/* The same for TRIP, which is of PLAN's body and carries nothing to the next.
 */
struct ncx_stages *ncx_stages_of_trip (const struct ncx_plan *plan,
                                       struct ncx_trip *trip,
                                       const struct ncx_bundler *bundler);

/* The same for a trip of SLICE, which carries nothing to the next.  WAYS is as
   for ncx_trip_make.  */
struct ncx_stages *ncx_stages_of_slice (const struct ncx_slice *slice,
                                        const struct ncx_block *const *ways,
                                        const struct ncx_bundler *bundler);

/* Does OP allocate a variable-length array?  */

static inline bool
ncx_op_allocates_stack (const struct ncx_op *op)
{
  return op->code == NCX_OP_ALLOCATE && op->name
         && !strncmp (op->name, "alloca_", strlen ("alloca_"));
}

/* Does OP save or restore the stack pointer around such arrays?  A strip has
   no need to, as each lane has a place for them.  */

static inline bool
ncx_op_marks_stack (const struct ncx_op *op)
{
  return (op->code == NCX_OP_ALLOCATE || op->code == NCX_OP_RELEASE)
         && op->name && !strncmp (op->name, "stack_", strlen ("stack_"));
}

/* Do other stages compute NODE again, rather than have it passed?  */
bool ncx_stages_recompute (const struct ncx_stages *stages,
                           const struct ncx_trip_op *node);

#ifdef __cplusplus
}
#endif

#endif
