/* Reading the functions that `speculate' and `tasks' call.  */

#ifndef NCX_GCC_SPECULATE_CALLEE_MODELS_H
#define NCX_GCC_SPECULATE_CALLEE_MODELS_H

#include "gcc/compat.h"

#include "model/callee.h"

/* The function of the user's that CALL calls by its prototype, or null.  */
tree ncx_callee_decl (const ncx_op *call);

/* The model of FUNCTION, or null, as for ncx_callee_finder.  */
const ncx_callee_model *ncx_callee_read (tree function);
const ncx_callee_model *ncx_callee_find (const ncx_op *call);

/* Models lie in the arena, and refer to statements.  So forget them before
   that is released, or a function rewritten.  */
void ncx_callees_forget ();

#endif
