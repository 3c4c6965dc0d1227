/* The steps of ncx_ordered_plan_make, in their order.  Those that return false
   have found that the loop cannot be split.  */

#ifndef NCX_ORDERED_STEPS_H
#define NCX_ORDERED_STEPS_H

#include "analysis/memory/dependence.h"
#include "ordered/ordered.h"

/* calls.c.  */

/* Are all calls in BODY known?  Give each the effects of its arguments.  */
bool ncx_ordered_admit_calls (struct ncx_body *body);
/* The enum ncx_ordered_flag that names the hidden state of OP, or 0.  */
int ncx_op_ordered_state (const struct ncx_op *op);

/* scratch.c.  */

/* Give each chunk its own copy of the scratch arrays.  IS_COUNTED says that
   the loop has no exits but failed assertions.  */
bool ncx_ordered_privatise (struct ncx_ordered_plan *ordered, bool is_counted);

/* terms.c.  */

/* Replace additions by terms for the runtime: those of the sums, and once the
   references are known, those of the scatters.  */
void ncx_ordered_log_sums (struct ncx_ordered_plan *ordered);
void ncx_ordered_log_scatters (struct ncx_ordered_plan *ordered);

/* flow.c.  */

/* Make the blocks and the nodes, and find what controls each block.  */
void ncx_ordered_find_flow (struct ncx_ordered_plan *ordered);
/* The branch or switch that chooses among BLOCK's successors, or NULL.  */
struct ncx_node *ncx_trip_block_choice (const struct ncx_trip_block *block);
/* Within a trip of the root, does every run of A come before any of B?  */
bool ncx_op_precedes (const struct ncx_op *a, const struct ncx_op *b);

/* graph.c.  */

/* Add the edges for values, control, local storage and hidden state.  */
bool ncx_ordered_link (struct ncx_ordered_plan *ordered);
void ncx_node_link (struct ncx_node *source, struct ncx_node *user);
/* Keep A and B in one stage.  */
void ncx_node_tie (struct ncx_node *a, struct ncx_node *b);
/* Move START from the work to STAGE, with all that must go along.  */
void ncx_node_move (struct ncx_node *start, enum ncx_ordered_stage stage);
/* Once all edges are there: give each node its stage.  */
void ncx_ordered_assign_stages (struct ncx_ordered_plan *ordered);

/* pairs.c.  */

struct ncx_access_pairs
{
  NCX_VECTOR (struct ncx_access_pair *) all;
};

/* Add the edges for shared memory, and leave in PAIRS the accesses that may
   need a run-time test.  */
bool ncx_ordered_link_accesses (struct ncx_ordered_plan *ordered,
                                struct ncx_access_pairs *pairs);
/* Once the stages are known: add those tests to the plan.  */
void ncx_ordered_add_tests (const struct ncx_ordered_plan *ordered,
                            const struct ncx_access_pairs *pairs);

/* ranks.c.  */

/* Would ranks differ, if WRITER's rank alone stored to what OTHER touches?  */
bool ncx_store_is_needed_everywhere (const struct ncx_node *writer,
                                     const struct ncx_node *other);
/* Once the stages are assigned: move such stores to the tail, and decide
   whether all ranks repeat that.  */
void ncx_ordered_stage_for_ranks (struct ncx_ordered_plan *ordered);
/* After that: might A and B, of one stage, miss each other's stores because
   that is a tail and their trips are on different ranks?  */
bool ncx_tail_may_be_apart (const struct ncx_ordered_plan *ordered,
                            const struct ncx_node *a,
                            const struct ncx_node *b);
/* Once the exits are settled: can ranks run the stages?  */
bool ncx_ordered_suits_ranks (const struct ncx_ordered_plan *ordered);

/* exits.c.  */

/* Mark the nodes that are exits.  IS_COUNTED says that there are none but
   failed assertions.  */
bool ncx_ordered_find_exits (struct ncx_ordered_plan *ordered,
                             bool is_counted);
/* Once the slices are known: decide how the run stops short of an exit.  */
bool ncx_ordered_settle_exits (struct ncx_ordered_plan *ordered);

/* slices.c.  */

/* Find all that each stage runs, and the values that pass between them.  */
void ncx_ordered_slice (struct ncx_ordered_plan *ordered);

#endif
