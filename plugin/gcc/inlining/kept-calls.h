/* Giving the user's loop back the large calls that were inlined only for its
   kernel.  */

#ifndef NCX_GCC_INLINING_KEPT_CALLS_H
#define NCX_GCC_INLINING_KEPT_CALLS_H

#include "gcc/compat.h"

#include "describe/decision.h"

/* CALL is about to be inlined: remember it if that may be worth undoing, and
   say so.  */
bool ncx_call_keep (gcall *call);

/* In the current function, put each call back whose inlined body has gained
   no launch or hook.  The caller cleans up the flow graph.  */
void ncx_calls_restore (const ncx_decisions &decisions);

#endif
