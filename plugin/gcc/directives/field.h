/* #pragma ncx field.  */

#ifndef NCX_GCC_DIRECTIVES_FIELD_H
#define NCX_GCC_DIRECTIVES_FIELD_H

#include "gcc/directives/tokens.h"

/* Parse the rest of the directive at WHERE, and have the program tell the
   runtime: here in a function, and before main at file scope.  */
void ncx_field_directive (ncx_tokens &tokens, location_t where);

#endif
