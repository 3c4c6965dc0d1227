/* What kind of C statement a tree of the front end came from.  */

#ifndef NCX_GCC_DIRECTIVES_STATEMENT_SHAPE_H
#define NCX_GCC_DIRECTIVES_STATEMENT_SHAPE_H

#include "gcc/compat.h"

/* STATEMENT without the scope that C99 puts around a loop, an if or a switch,
   and without the markers of other directives.  A block is a BIND_EXPR.  */
tree ncx_statement_core (tree statement);

bool ncx_statement_is_loop (tree core);

/* Is STATEMENT the first clause of LOOP?  The front end puts that before the
   FOR_STMT, like any other statement.  */
bool ncx_statement_initialises (tree statement, tree loop);

/* How many for loops are perfectly nested, counting from the FOR_STMT LOOP?
   Store the last of them in *INNERMOST.  */
int ncx_statement_nest_depth (tree loop, tree *innermost);

#endif
