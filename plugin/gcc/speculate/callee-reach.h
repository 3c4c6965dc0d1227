/* What the functions that `speculate' and `tasks' call do to memory.  */

#ifndef NCX_GCC_SPECULATE_CALLEE_REACH_H
#define NCX_GCC_SPECULATE_CALLEE_REACH_H

#include "gcc/compat.h"

#include "speculate/slices.h"

/* A summary, as struct ncx_guesses asks for it.  */
ncx_call_freedom ncx_call_freedom_of (const ncx_op *call);
ncx_call_reach ncx_call_reach_of (const ncx_op *call);
bool ncx_call_find_reads (const ncx_op *call, ncx_call_reads *reads);

#endif
