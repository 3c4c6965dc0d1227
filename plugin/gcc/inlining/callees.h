/* Seeing into the functions that a region calls.  */

#ifndef NCX_GCC_INLINING_CALLEES_H
#define NCX_GCC_INLINING_CALLEES_H

#include "gcc/compat.h"

/* Inline into the current function the calls in its regions and time loops,
   and the calls in those, as far as a loop may gain from it.  */
void ncx_inline_callees ();

/* Inline all that the current function calls, as far as that is possible.  */
void ncx_inline_all_callees ();

/* Inline just CALL, of the current function, if that can be done.  */
bool ncx_inline_call (gcall *call);

#endif
