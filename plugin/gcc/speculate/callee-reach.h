/* What the functions that `speculate' and `tasks' call do to memory.  */

#ifndef NCX_GCC_SPECULATE_CALLEE_REACH_H
#define NCX_GCC_SPECULATE_CALLEE_REACH_H

#include "gcc/compat.h"

#include "speculate/slices.h"

/* A summary, as struct ncx_guesses asks for it.  */
ncx_call_freedom ncx_call_freedom_of (const ncx_op *call);
ncx_call_reach ncx_call_reach_of (const ncx_op *call);
const ncx_call_ranges *ncx_call_ranges_of (const ncx_op *call);

/* Find the ranges of the function that CALL, in a `tasks' block, calls.  No
   function may have been rewritten yet.  */
void ncx_call_prepare_ranges (const gcall *call);

/* May the file's functions, or clones of them, run on guesses at all?  */
bool ncx_callees_may_be_guessed ();

#endif
