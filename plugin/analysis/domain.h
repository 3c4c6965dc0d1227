/* Points of a nest as isl sets.  A problem has two sides, so that two points
   can be compared: its space has a dimension per index and side, and a
   parameter per product of invariants.  Both are added as they are met.

   What isl cannot express is left out, so sets are too large, never too
   small.  A null result means that the operation budget is spent.  */

#ifndef NCX_ANALYSIS_DOMAIN_H
#define NCX_ANALYSIS_DOMAIN_H

#include "analysis/plan.h"

#include <isl/set.h>
#include <isl/space.h>

struct ncx_problem
{
  struct ncx_plan *plan;
  /* Describe what the user probably means, such as a remainder that wraps at
     most once.  Such sets prove nothing.  */
  bool is_typical;
  bool is_vague; /* The bound of a tile had to be left out.  */
  NCX_VECTOR (struct ncx_index *) indices;
  NCX_VECTOR (struct ncx_product *) parameters;
  isl_space *space;
};

void ncx_problem_begin (struct ncx_problem *problem, struct ncx_plan *plan,
                        bool is_typical);
void ncx_problem_end (struct ncx_problem *problem);

__isl_give isl_set *ncx_problem_universe (const struct ncx_problem *problem);

/* Can POLY be written for isl?  */
bool ncx_problem_admits (struct ncx_problem *problem,
                         const struct ncx_poly *poly);

/* Where A, on side A_SIDE, is at most B on B_SIDE.  */
__isl_give isl_set *ncx_problem_at_most (struct ncx_problem *problem,
                                         const struct ncx_poly *a, int a_side,
                                         const struct ncx_poly *b, int b_side);

/* Where FIRST on side 0 equals SECOND on side 1.  */
__isl_give isl_set *ncx_problem_equal (struct ncx_problem *problem,
                                       const struct ncx_poly *first,
                                       const struct ncx_poly *second);

/* The points of SIDE at which BLOCK, within LOOP, runs and computes POLY.  */
__isl_give isl_set *ncx_problem_domain (struct ncx_problem *problem, int side,
                                        const struct ncx_block *block,
                                        const struct ncx_loop *loop,
                                        const struct ncx_poly *poly);

/* Where the two sides are in the same trip of LOOP and of all around it, as
   far as the indices met so far show.  */
__isl_give isl_set *ncx_problem_same_trip (struct ncx_problem *problem,
                                           const struct ncx_loop *loop);

/* Keep only what SET says of side 0.  */
__isl_give isl_set *ncx_problem_forget_second (__isl_take isl_set *set);

/* Is SET known to be empty?  */
bool ncx_set_is_empty (__isl_take isl_set *set);

#endif
