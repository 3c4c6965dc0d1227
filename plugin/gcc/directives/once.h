/* #pragma ncx once.  */

#ifndef NCX_GCC_DIRECTIVES_ONCE_H
#define NCX_GCC_DIRECTIVES_ONCE_H

#include "gcc/directives/clauses.h"

/* Note the jumps of FUNCTION, before any of its directives is lowered.  */
void ncx_once_survey (tree function);

/* What runs STATEMENT on one rank and shares the operands of REQUEST.  */
tree ncx_once_lower (const ncx_request &request, tree statement);

#endif
