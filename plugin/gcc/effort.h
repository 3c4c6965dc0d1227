/* How hard GCC works on the code that NCX adds.  */

#ifndef NCX_GCC_EFFORT_H
#define NCX_GCC_EFFORT_H

#include "gcc/compat.h"

/* The options for a new function of so many STATEMENTS.  */
tree ncx_kernel_optimisation (int statements);

/* Does CALL offer a nest or a task to the runtime?  */
bool ncx_is_launch (const gcall *call);

/* Lower the current function's options, once it has all its launches.  */
void ncx_effort_limit ();

#endif
