/* Seeing into the functions that a region calls.  */

#ifndef NCX_GCC_READING_CALLEES_H
#define NCX_GCC_READING_CALLEES_H

#include "gcc/compat.h"

/* Inline into the current function the calls in its regions and time loops,
   and the calls in those, as far as they are to functions of this file.  */
void ncx_inline_callees ();

/* Is the result of CALLEE, which may be recursive, a function of its arguments
   and its only effect?  */
bool ncx_callee_is_self_contained (tree callee);

/* The node of CALLEE, which may be null, if its body here is the one that
 * runs.  */
cgraph_node *ncx_visible_body (tree callee);

#endif
