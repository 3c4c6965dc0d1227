/* The nine classes of loops of Yamana et al., "A Study of Adopting the
   Unlimited Speculative Execution on Multigrain Parallelizing Compilers".
   A class informs the user; no transformation's safety rests on it.  */

#ifndef NCX_SPECULATE_CLASSIFY_H
#define NCX_SPECULATE_CLASSIFY_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Something that one iteration leaves for a later one.  */
struct ncx_carry
{
  const char *name; /* Quoted.  */
  struct ncx_place source, sink;
  int64_t distance; /* 0 if it is not known.  */
  int64_t delay;    /* Operations from sink to source, over the distance.  */
};

struct ncx_class
{
  int control, body;     /* The numbers after L and B.  */
  struct ncx_place exit; /* What rules out L1.  */
  NCX_VECTOR (struct ncx_carry *) carries;
  int64_t cost;        /* Of an iteration, in operations.  */
  int64_t delay;       /* The paper's d0; unknown distances count as 1.  */
  int64_t fixed_delay; /* The same, from the known distances alone.  */
};

/* PLAN is what ncx_plan_make says of LOOP.  */
struct ncx_class *ncx_loop_classify (const struct ncx_function *function,
                                     struct ncx_loop *loop,
                                     const struct ncx_plan *plan);

/* Is the next value of PHI, in a loop's header, read at *OFFSET from it?  */
bool ncx_phi_walks_list (const struct ncx_op *phi, int64_t *offset);

#ifdef __cplusplus
}
#endif

#endif
