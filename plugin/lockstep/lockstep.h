/* How to give a lockstep nest its meaning with ordinary loops.

   The body is laid out as a line of steps in the order in which the
   processors take them.  The line is cut wherever one processor's access must
   wait for another's, and each piece becomes an emulation loop over all
   processors.  Planning changes nothing in the function.  */

#ifndef NCX_LOCKSTEP_LOCKSTEP_H
#define NCX_LOCKSTEP_LOCKSTEP_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What only the source and its directive can tell.  */
struct ncx_lockstep_source
{
  int depth;
  NCX_VECTOR (int) outer;   /* Variables declared outside the body.  */
  NCX_VECTOR (int) indices; /* Those that the nest's own loops advance.  */
  NCX_VECTOR (int) layout;  /* By a block's order, its rank in the text.  */
  NCX_VECTOR (struct ncx_summand *) clause; /* With any operator.  */
};

/* A variable that goes up, or down, by STEP on each trip of a level.  */
struct ncx_lockstep_index
{
  struct ncx_op *phi;
  struct ncx_value *step;
  bool descends;
};

/* A level goes on while MOVING, which follows INDEX, has not passed BOUND.  */
struct ncx_lockstep_limit
{
  struct ncx_lockstep_index *index;
  struct ncx_value *moving, *bound;
  bool is_floor, is_inclusive;
};

/* One of the loops whose iterations are the processors.  */
struct ncx_lockstep_level
{
  struct ncx_loop *loop;
  NCX_VECTOR (struct ncx_lockstep_index *) indices;
  NCX_VECTOR (struct ncx_lockstep_limit *) limits;
  bool is_ragged; /* Its trips depend on an outer level.  */
};

/* A shared variable that has no address.  It is modelled as an object.  */
struct ncx_lockstep_scalar
{
  struct ncx_object *object;
  struct ncx_type type;
  struct ncx_value *initial;
};

/* A value that the code after the nest uses.  */
struct ncx_lockstep_output
{
  void *native;
  struct ncx_value *value;
  struct ncx_lockstep_scalar
      *scalar; /* If not NULL, this in place of VALUE.  */
};

/* An update in which each processor sees what the others have added.  */
struct ncx_lockstep_reduction
{
  struct ncx_op *store;
  NCX_VECTOR (struct ncx_op *) loads;
  int merge;       /* As from ncx_merge_of.  */
  bool is_ordered; /* As a floating product is.  */
};

/* A loop inside the body, with the branches that leave it for good.  */
struct ncx_lockstep_cycle
{
  struct ncx_block *header, *last;
  int first, end; /* Steps.  */
};

struct ncx_lockstep_condition
{
  struct ncx_value *value;
  bool truth;
};

/* An operation or, if OP is NULL, the arrival at BLOCK.  */
struct ncx_lockstep_step
{
  struct ncx_block *block;
  struct ncx_op *op;
  struct ncx_lockstep_reduction *reduction;
  bool is_glued; /* No cut may come just before it.  */
  /* A load that a whole row of processors can make ahead, given these.  */
  bool serves_row;
  NCX_VECTOR (struct ncx_lockstep_condition *) conditions;
};

/* Two steps at which different processors may touch one place.  */
struct ncx_lockstep_conflict
{
  int first, second;
  const struct ncx_effect *effect[2];
  int rows; /* How far apart they can be in the outermost level.  */
};

enum
{
  NCX_LOCKSTEP_FAR = 1 << 20 /* As a number of rows or a level: any.  */
};

/* An emulation loop.  */
struct ncx_lockstep_segment
{
  int first, end;
  NCX_VECTOR (int) entries; /* The steps at which processors join it.  */
  bool is_masked;           /* Not all join it, or not all at one step.  */
  bool sets_mask;
  int delay; /* The rows by which it must trail the first.  */
  const struct ncx_lockstep_conflict *cause; /* Of the cut before it.  */
};

/* A cycle that the processors go round together.  */
struct ncx_lockstep_round
{
  const struct ncx_lockstep_cycle *cycle;
  const struct ncx_lockstep_conflict *cause;
};

enum ncx_lockstep_shape
{
  NCX_LOCKSTEP_WHOLE,  /* Vectors have an element for each processor.  */
  NCX_LOCKSTEP_BY_ROW, /* Each row runs all the segments before the next.  */
  NCX_LOCKSTEP_ROLLING /* Each segment trails the first by its delay.  */
};

struct ncx_lockstep_schedule
{
  NCX_VECTOR (struct ncx_lockstep_conflict *) conflicts;
  NCX_VECTOR (struct ncx_lockstep_segment *) segments;
  NCX_VECTOR (struct ncx_lockstep_round *) rounds; /* Outer ones first.  */
  NCX_VECTOR (struct ncx_op *) row_loads;
  /* Results, and the addresses of private objects.  */
  NCX_VECTOR (struct ncx_value *) vectors;
  bool has_mask;
  bool order_matters; /* A place may have writers in several rows.  */
  enum ncx_lockstep_shape shape;
  int delay; /* Of the last segment.  */

  /* What it assumes: that these invariants are true, and so is
     ncx_blocks_differ of each four anchors.  */
  NCX_VECTOR (struct ncx_value *) guards;
  NCX_VECTOR (struct ncx_value *) anchors;
};

struct ncx_lockstep_slip
{
  struct ncx_place place;
  const char *text, *advice;
};

struct ncx_lockstep_fact
{
  int level, step; /* One more than the truth; 0 if not known yet.  */
  bool is_address; /* An address is computed from it.  */
};

struct ncx_lockstep
{
  struct ncx_lockstep_source source;
  struct ncx_plan plan; /* Its refusal says why there is no schedule.  */
  struct ncx_body *body;
  NCX_VECTOR (struct ncx_lockstep_output *) outputs;
  bool is_naive; /* --ncx-disable=scalarise.  */

  NCX_VECTOR (struct ncx_lockstep_level *) levels;
  struct ncx_block *entry; /* Where a processor starts.  */
  NCX_VECTOR (struct ncx_lockstep_scalar *) scalars;
  NCX_VECTOR (struct ncx_lockstep_reduction *) reductions;
  NCX_VECTOR (struct ncx_lockstep_cycle *) cycles; /* Outer ones first.  */
  NCX_VECTOR (struct ncx_lockstep_step *) steps;
  NCX_VECTOR (int) arrivals; /* By a block's order, its first step.  */
  /* Loads in the bounds of inner levels that the body may overwrite.  */
  NCX_VECTOR (struct ncx_value *) saved;
  NCX_VECTOR (struct ncx_lockstep_fact *) facts; /* By id, from FIRST_ID.  */
  int first_id;
  NCX_VECTOR (struct ncx_lockstep_slip *) slips;

  /* FALLBACK is NULL if BEST assumes nothing.  */
  struct ncx_lockstep_schedule *best, *fallback;
};

/* Begin to plan LOOP.  The caller then fills in the source and the outputs;
   until it goes on, the shadow of each value of LOOP is its copy.  */
struct ncx_lockstep *ncx_lockstep_new (const struct ncx_function *function,
                                       struct ncx_loop *loop);
bool ncx_lockstep_plan (struct ncx_lockstep *lockstep);

/* How many levels' indices VALUE is a function of, or NCX_LOCKSTEP_FAR if it
   takes more than them to compute it.  */
int ncx_lockstep_level_of (struct ncx_lockstep *lockstep,
                           struct ncx_value *value);

/* The step that computes VALUE, or NCX_NONE if none does.  */
int ncx_lockstep_step_of (struct ncx_lockstep *lockstep,
                          const struct ncx_value *value);

/* The step at which a jump to BLOCK arrives; past the last if it is done.  */
int ncx_lockstep_arrival (const struct ncx_lockstep *lockstep,
                          const struct ncx_block *block);

/* The shared scalar that OP loads or stores, or NULL.  */
struct ncx_lockstep_scalar *
ncx_lockstep_scalar_of (const struct ncx_lockstep *lockstep,
                        const struct ncx_op *op);

/* Does a processor at step FROM of SEGMENT reach step TO without waiting?  */
bool ncx_lockstep_goes_on (const struct ncx_lockstep_schedule *schedule,
                           const struct ncx_lockstep_segment *segment,
                           int from, int to);

#ifdef __cplusplus
}
#endif

#endif
