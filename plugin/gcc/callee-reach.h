/* What the functions that a `tasks' block calls do to memory.  */

#ifndef NCX_GCC_CALLEE_REACH_H
#define NCX_GCC_CALLEE_REACH_H

#include "compat.h"

#include "speculate/slices.h"

/* Study what CALL calls.  That must come before any function is rewritten.  */
void ncx_callee_study (const gcall *call);

/* What was found for CALL, or NCX_REACH_UNKNOWN.  */
ncx_call_reach ncx_callee_reach (const gcall *call);

#endif
