/* Points of a nest as integer sets.  A problem has two sides, so that two
   points can be compared: it has a variable per index and side, and one per
   product of invariants, a parameter.  Both are numbered as they are met.

   What is not linear is left out, so sets are too large, never too small.  */

#ifndef NCX_ANALYSIS_MEMORY_DOMAIN_H
#define NCX_ANALYSIS_MEMORY_DOMAIN_H

#include "analysis/plan.h"
#include "analysis/memory/sets.h"

struct ncx_problem
{
  struct ncx_plan *plan;
  /* Describe what the user probably means, such as a remainder that wraps at
     most once.  Such sets prove nothing.  */
  bool is_typical;
  bool is_vague; /* The bound of a tile had to be left out.  */
  NCX_VECTOR (struct ncx_index *) indices;
  NCX_VECTOR (struct ncx_product *) parameters;
};

/* Can POLY be written in its variables?  */
bool ncx_problem_admits (struct ncx_problem *problem,
                         const struct ncx_poly *poly);

/* Where A, on side A_SIDE, is at most B on B_SIDE.  */
const struct ncx_set *
ncx_problem_at_most (struct ncx_problem *problem, const struct ncx_poly *a,
                     int a_side, const struct ncx_poly *b, int b_side);

/* Where FIRST on side 0 equals SECOND on side 1.  */
const struct ncx_set *ncx_problem_equal (struct ncx_problem *problem,
                                         const struct ncx_poly *first,
                                         const struct ncx_poly *second);

/* The points of SIDE at which BLOCK, within LOOP, runs and computes POLY.  */
const struct ncx_set *ncx_problem_domain (struct ncx_problem *problem,
                                          int side,
                                          const struct ncx_block *block,
                                          const struct ncx_loop *loop,
                                          const struct ncx_poly *poly);

/* Where the two sides are in the same trip of LOOP and of all around it, as
   far as the indices met so far show.  */
const struct ncx_set *ncx_problem_same_trip (struct ncx_problem *problem,
                                             const struct ncx_loop *loop);

/* Keep only what SET says of side 0.  */
const struct ncx_set *ncx_problem_forget_second (const struct ncx_set *set);

/* Keep only what SET says of the parameters.  */
const struct ncx_set *ncx_problem_forget_both (const struct ncx_set *set);

#endif
