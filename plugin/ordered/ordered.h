/* A loop whose trips depend on each other only in a small part of the body.

       for (i = 0; i < n; i++)
         {
           u = drand48 ();             lead-in: in order, ahead of the work
           y[i] = costly (u);          work:    in parallel
           sum += y[i];                tail:    in order, behind it
         }

   Every operation gets the operands that it has in the source, so no bit
   changes.  ncx-abi-ordered.h says how the stages run.  */

#ifndef NCX_ORDERED_ORDERED_H
#define NCX_ORDERED_ORDERED_H

#include "describe/describe.h"
#include "ncx-abi-ordered.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An operation or a phi in the dependence graph of the body.  */
struct ncx_node
{
  struct ncx_op *op;
  NCX_VECTOR (struct ncx_node *) sources, users;
  /* Those of them that may touch the same memory, and whether in other trips.
   */
  NCX_VECTOR (struct ncx_node *) rivals;
  bool meets_other_trips;
  int64_t cost;    /* In one trip of the root.  */
  bool is_ordered; /* It depends on an earlier trip, or a later one on it.  */
  bool is_exit;    /* A branch that may end the loop before its count does.  */
  enum ncx_ordered_stage stage;
  /* Its own stage, and later ones that repeat it to save a log entry.  */
  bool runs_in[NCX_ORDERED_STAGES];
  /* Past an exit it might fault, so its addresses or its divisor are checked
     first.  */
  bool is_checked;
  int mark;
};

/* A block as part of one trip in which no exit is taken.  */
struct ncx_trip_block
{
  struct ncx_block *block;
  NCX_VECTOR (struct ncx_node *) phis, ops;
  /* Only the latch has none: the trip ends there.  */
  NCX_VECTOR (struct ncx_trip_block *) successors;
  struct ncx_trip_block *postdominator; /* The immediate one, or NULL.  */
  /* The branches that decide whether it runs.  */
  NCX_VECTOR (struct ncx_node *) controls;
  int64_t frequency; /* How often it runs in a trip, at a guess.  */
  bool is_reached[NCX_ORDERED_STAGES]; /* Just when the source would be.  */
  /* Written to a log at its end, and read from there at its start.  */
  NCX_VECTOR (struct ncx_transfer *) transfers;
};

struct ncx_transfer
{
  struct ncx_value *value;
  enum ncx_ordered_stage from, to;
};

/* The terms of one sum, or of the scatters to arrays of one element type.  */
struct ncx_term_log
{
  struct ncx_op *phi;                /* Of a sum.  */
  struct ncx_private_array *scatter; /* Otherwise.  */
};

/* An NCX_OP_TERM, and the operation that it stands for.  */
struct ncx_logged_term
{
  const struct ncx_op *op;
  bool is_subtracted;
  /* Only of a scatter.  */
  const struct ncx_reference *write;
  struct ncx_type element;
};

struct ncx_ordered_plan
{
  struct ncx_plan *plan; /* Its carried values are the stages' variables.  */
  struct ncx_description *description;
  NCX_VECTOR (struct ncx_trip_block *) blocks; /* By order.  */
  NCX_VECTOR (struct ncx_node *) nodes;
  NCX_VECTOR (struct ncx_term_log *) term_logs; /* By buffer.  */
  NCX_VECTOR (struct ncx_logged_term *) terms;
  int flags; /* A set of enum ncx_ordered_flag.  */
  int lead_results;
  bool has_stage[NCX_ORDERED_STAGES];
  bool logs_stores[NCX_ORDERED_STAGES]; /* In the undo log.  */
  bool swaps_scratch;   /* An access may go to one of several such arrays.  */
  bool speculates;      /* The lead-in and the work may run past an exit.  */
  bool ends_in_lead_in; /* Whose exits come before all of its effects.  */
  int64_t parallel_cost, serial_cost;
  int64_t logging_cost; /* Parallel too, but not in the user's loop.  */
};

/* NULL unless LOOP can be split so, with most of its time in the work.  */
struct ncx_ordered_plan *
ncx_ordered_plan_make (const struct ncx_function *function,
                       struct ncx_loop *loop);

/* Has it scatters for owners, and neither a lead-in nor a tail?  */
bool ncx_ordered_only_scatters (const struct ncx_ordered_plan *ordered);

/* The node of OP, which is in the loop.  */
struct ncx_node *ncx_node_of (const struct ncx_ordered_plan *ordered,
                              const struct ncx_op *op);

/* The log that takes values FROM one stage TO a later one.  */

static inline int
ncx_log_between (enum ncx_ordered_stage from, enum ncx_ordered_stage to)
{
  return (int)from + (int)to - 1;
}

/* Does EFFECT go to memory that all chunks share?  */

static inline bool
ncx_effect_is_shared (const struct ncx_effect *effect)
{
  return effect->reference && !effect->reference->private_array;
}

/* Can EFFECT, of a checked node, go astray?  */
bool ncx_effect_needs_check (const struct ncx_body *body,
                             const struct ncx_op *op,
                             const struct ncx_effect *effect);

/* Is it known, without a look at any data, how often LOOP goes round?  */
bool ncx_loop_has_plain_count (const struct ncx_loop *loop);

/* What is in the lead-in and in the tail, for the report.  */
const char *ncx_ordered_plan_phrase (const struct ncx_ordered_plan *ordered);

#ifdef __cplusplus
}
#endif

#endif
