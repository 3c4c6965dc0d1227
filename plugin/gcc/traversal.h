/* Blocks and statements as lists, which stay valid while code is added.  */

#ifndef NCX_GCC_TRAVERSAL_H
#define NCX_GCC_TRAVERSAL_H

#include "gcc/compat.h"

/* The current function's, in reverse postorder: that of the model.  */
std::vector<basic_block> ncx_ordered_blocks ();

std::vector<basic_block> ncx_loop_blocks (const class loop *loop);
/* With debug statements, but no phis.  */
std::vector<gimple *> ncx_loop_statements (const class loop *loop);

/* BODY's, without phis and debug statements.  */
std::vector<gimple *> ncx_function_statements (function *body);
std::vector<gcall *> ncx_function_calls (function *body);

#endif
