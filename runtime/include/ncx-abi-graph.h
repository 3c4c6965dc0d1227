/* The part of the contract in ncx-abi.h that `graph' regions use.  Any thread
   may call these functions, and none of them communicates.  */

#ifndef NCX_ABI_GRAPH_H
#define NCX_ABI_GRAPH_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One step of `graph unordered'.  */
struct ncx_step;

enum
{
  NCX_STEP_SLOT = 16 /* Bytes that hold any scalar.  */
};

struct ncx_state_variable
{
  const void *address;
  size_t size;
};

/* Calls ncx_step_add for every equation that may apply, in loop order.  */
typedef void ncx_step_lister (const int64_t *args, struct ncx_step *step);

/* Calls ncx_step_assign, last of all, if the equation applies.  */
typedef void ncx_step_evaluator (const int64_t *args, struct ncx_step *step,
                                 const void *given);

/* Solve the equations and store their values.  A cycle or a double assignment
   ends the program.  */
void ncx_step_run (ncx_step_lister *list, const int64_t *args,
                   const struct ncx_state_variable *state, int state_count);

/* For listers.  Returns GIVEN_COUNT slots to fill in for EVALUATE.  */
void *ncx_step_add (struct ncx_step *step, ncx_step_evaluator *evaluate,
                    void *address, size_t size, bool is_term, int given_count,
                    const char *file, int line);

/* For listers: where to read in place of ADDRESS, which need not be mapped. */
const void *ncx_step_wiring (struct ncx_step *step, const void *address,
                             size_t size, const char *file, int line);

/* For evaluators: where to read in place of ADDRESS.  On NULL the evaluator
   must return, and is called again later.  */
const void *ncx_step_read (struct ncx_step *step, const void *address,
                           size_t size);

/* For evaluators: where the sum so far is, and where the value goes.  */
const void *ncx_step_sum (struct ncx_step *step);
void *ncx_step_assign (struct ncx_step *step);

#ifdef __cplusplus
}
#endif

#endif
