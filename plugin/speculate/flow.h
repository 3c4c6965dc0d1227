/* Where the results of slices go, and what that means for guessing.  */

#ifndef NCX_SPECULATE_FLOW_H
#define NCX_SPECULATE_FLOW_H

#include "speculate/classify.h"
#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

enum ncx_flow
{
  NCX_FLOW_VALUES, /* From operands to results, within one trip.  */
  NCX_FLOW_MEMORY, /* Also from a store to the later loads it may reach.  */
  /* Also round the loop, from a test to what it chooses, and from a store to
     the loads from the same array.  */
  NCX_FLOW_TRIPS
};

/* Give MARK to all in the region that depends on a value that has it.  */
void ncx_mark_spread (const struct ncx_guesses *guesses, int mark,
                      enum ncx_flow flow);

/* List the values that both come from a variable of the loop and make its next
   one.  */
void ncx_guesses_find_recurrences (struct ncx_guesses *guesses);

/* Do the accesses A and B seem to be to one array?  */
bool ncx_ops_share_array (const struct ncx_op *a, const struct ncx_op *b);

/* A new mark, on all that SLICE computes.  */
int ncx_slice_mark_results (const struct ncx_guessed_slice *slice);

bool ncx_slice_has_nest (const struct ncx_guesses *guesses,
                         const struct ncx_guessed_slice *slice);

/* Fill in what each slice needs, and in a block the open branches.  */
void ncx_guesses_find_needs (struct ncx_guesses *guesses);

/* Fill in the rest of the plan.  LOOP_CLASS is NULL for a block.  */
void ncx_guesses_plan (struct ncx_guesses *guesses,
                       const struct ncx_class *loop_class);

#ifdef __cplusplus
}
#endif

#endif
