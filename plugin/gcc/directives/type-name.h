/* The type names that a clause may use in a cast or with sizeof: a basic
   type, a typedef or a tag, and any number of stars.  */

#ifndef NCX_GCC_DIRECTIVES_TYPE_NAME_H
#define NCX_GCC_DIRECTIVES_TYPE_NAME_H

#include "gcc/directives/tokens.h"

bool ncx_type_name_starts (const ncx_token &token);

/* The type, or error_mark_node after an error.  */
tree ncx_type_name_parse (ncx_tokens &tokens);

#endif
