/* Calls of the file's own functions within slices.  A clone makes such a call
   in one of two ways:

   - Directly, if all that the function reads is stable or in a copy, and all
     that it writes is a few bytes of a copy.  It runs at full speed.
   - Through a clone of the function, whose accesses are mirrored.  */

#ifndef NCX_SPECULATE_CALLS_H
#define NCX_SPECULATE_CALLS_H

#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_user_call
{
  const struct ncx_op *op;
  /* If it can be cloned: its callee, and all that this calls in turn.  */
  NCX_VECTOR (const struct ncx_callee_model *) callees;
  bool only_reads;   /* And does no harm on wrong arguments.  */
  bool takes_copies; /* Its arguments may be moved into copies.  */
};

#define NCX_FOR_EACH_CALLED_OP(op, callee, call)                              \
  NCX_FOR_EACH (callee, (call)->callees)                                      \
    NCX_FOR_EACH (block, (callee)->function->blocks)                          \
      NCX_FOR_EACH (op, block->ops)

/* List the region's calls whose effects are known.  One that takes copies is
   given an effect for each argument that points into a variable.  */
void ncx_guesses_find_calls (struct ncx_guesses *guesses);

/* OP's entry in that list, or NULL.  */
const struct ncx_user_call *
ncx_user_call_of (const struct ncx_guesses *guesses, const struct ncx_op *op);

/* May the call OP be in a slice?  */
bool ncx_call_may_be_guessed (const struct ncx_guesses *guesses,
                              const struct ncx_op *op);

/* Decide how SLICE, which has its copies and spans, makes its calls.  Those
   that a call might pass by are dropped.  False if there is no way.  */
bool ncx_slice_choose_calls (const struct ncx_guesses *guesses,
                             struct ncx_guessed_slice *slice);

/* Does a slice call the function that the region is in?  */
bool ncx_guesses_recur (const struct ncx_guesses *guesses);

/* What the clone of a function does with one of its operations.  */
enum ncx_cloning
{
  NCX_CLONING_FAILS,
  NCX_CLONING_KEEPS,
  NCX_CLONING_MIRRORS,
  NCX_CLONING_IMITATES,
  NCX_CLONING_CALLS, /* Another clone.  */
  NCX_CLONING_ENDS,  /* It prints or exits, which is left to the real loop.  */
  NCX_CLONING_SKIPS
};

enum ncx_cloning ncx_op_cloning (const struct ncx_guesses *guesses,
                                 const struct ncx_callee_model *callee,
                                 const struct ncx_op *op);

/* May the clone of a function make LOAD without the mirror?  */
bool ncx_cloned_load_is_stable (const struct ncx_guesses *guesses,
                                const struct ncx_op *load);

#ifdef __cplusplus
}
#endif

#endif
