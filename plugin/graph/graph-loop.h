/* A loop of a `graph' region as ncx-abi-layout.h has it: its operands, and a
   formula for each way through the branches that the wiring decides.  */

#ifndef NCX_GRAPH_GRAPH_LOOP_H
#define NCX_GRAPH_GRAPH_LOOP_H

#include "ncx-abi-layout.h"
#include "describe/decision.h"
#include "graph/inspected.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The loads and stores of one address, of which the first dominates the
   others; or the one operation that gives an output.  */
struct ncx_graph_loop_operand
{
  int number;
  int uses; /* A set of enum ncx_operand_use.  */
  NCX_VECTOR (const struct ncx_op *) ops;
  struct ncx_value *table; /* The start of a lookup table, else NULL.  */
  const struct ncx_carried *result; /* Of an output, else NULL.  */
};

/* A branch that tells formulas apart.  Taking its Kth way adds K times WEIGHT
   to their code.  */
struct ncx_choice
{
  const struct ncx_block *block;
  int64_t weight;
};

struct ncx_formula
{
  int64_t code;
  bool *reaches; /* By order.  */
};

struct ncx_graph_loop_plan
{
  struct ncx_decision *decision; /* On the loop's other launch.  */
  struct ncx_inspected_plan
      *inspected; /* Its body, its slices and its work.  */
  const struct ncx_loop *time_loop;
  /* The time loop's counter and its bound, or NULL.  */
  struct ncx_value *step, *last_step;
  NCX_VECTOR (struct ncx_graph_loop_operand *) operands;
  NCX_VECTOR (struct ncx_choice *) choices;
  NCX_VECTOR (struct ncx_formula *) formulas;
  /* If not NULL, a formula whose code is not 0 passes this loop's header that
     many times.  */
  const struct ncx_loop *unrolled;
  struct ncx_graph_loop_plan *outer; /* The graph loop around it, or NULL.  */
  bool has_inner, is_wired;
  struct ncx_graph_loop *description;
  size_t description_size;
};

/* The plan for the loop of DECISION, or NULL if it cannot take part.  */
struct ncx_graph_loop_plan *
ncx_graph_loop_plan_make (struct ncx_decision *decision,
                          const struct ncx_loop *time_loop);

struct ncx_graph_loop_operand *
ncx_graph_loop_add_operand (struct ncx_graph_loop_plan *graph_loop);

/* The operand that OP touches, or NULL.  */
struct ncx_graph_loop_operand *
ncx_graph_loop_operand_of (const struct ncx_graph_loop_plan *graph_loop,
                           const struct ncx_op *op);

/* The choice that ends BLOCK, or NULL.  */
const struct ncx_choice *
ncx_graph_loop_choice_at (const struct ncx_graph_loop_plan *graph_loop,
                          const struct ncx_block *block);

/* Where the formula with CODE goes from CHOICE.  */
const struct ncx_block *ncx_choice_way (const struct ncx_choice *choice,
                                        int64_t code);

#ifdef __cplusplus
}
#endif

#endif
