/* Scratch arrays that are redirected as a whole, whatever their subscripts.
   Each worker's copy starts with the array's contents, and the user's loop
   runs the last trip, unless nothing can read what that leaves.  */

#ifndef NCX_ANALYSIS_MEMORY_REDIRECT_H
#define NCX_ANALYSIS_MEMORY_REDIRECT_H

#include "analysis/plan.h"

/* Accesses, and the arrays that they may go to.  */
struct ncx_scratch
{
  NCX_VECTOR (struct ncx_reference *) members;
  /* An access for each array, with the home that its accesses have.  */
  NCX_VECTOR (struct ncx_reference *) arrays;
};

/* May OP return or store an address that it is given?  One in a worker's copy
   must not get out.  */
bool ncx_op_hands_back_pointer (const struct ncx_op *op);

/* Find the accesses to SAMPLE's array, and to all that a pointer into it is
   swapped with.  False if they cannot all be redirected.  */
bool ncx_scratch_find (const struct ncx_plan *plan,
                       const struct ncx_reference *sample,
                       struct ncx_scratch *scratch);

/* Make private the arrays of SCRATCH, which come last in the plan's list, in
   their order.  Array K spans SIZES[K] bytes from LOWS[K].  */
void ncx_scratch_redirect (struct ncx_plan *plan,
                           const struct ncx_scratch *scratch,
                           struct ncx_value *const *lows,
                           struct ncx_value *const *sizes);

#endif
