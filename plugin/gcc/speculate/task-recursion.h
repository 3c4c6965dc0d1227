/* A function that calls itself from a `tasks' block or a `speculate' loop has
   a plain copy, for the calls that have no thread to offer their tasks to:

       f (x) { if (ncx_task_group_rests (&state)) return f.ncx_plain (x); ... }
 */

#ifndef NCX_GCC_SPECULATE_TASK_RECURSION_H
#define NCX_GCC_SPECULATE_TASK_RECURSION_H

#include "gcc/compat.h"

/* Copy the current function if it is such a one.  It must not have been
   rewritten.  GCC drops a copy that is never used.  */
void ncx_recursion_copy ();

/* Have it call its copy, if any, while the group with STATE rests.  */
void ncx_recursion_bypass (tree state);

bool ncx_recursion_has_copy ();

/* Have it always call its copy, so that no region is entered from within
   itself, where it would find the outer one's window.  */
void ncx_recursion_cut_off ();

#endif
