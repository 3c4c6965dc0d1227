/* Making the markers that directive.h describes.  */

#ifndef NCX_GCC_DIRECTIVES_MARKERS_H
#define NCX_GCC_DIRECTIVES_MARKERS_H

#include "gcc/directives/clauses.h"

void ncx_markers_register (const char *plugin_name);

/* STATEMENT between the markers of REQUEST, whose directive is taken.  */
tree ncx_markers_wrap (ncx_request *request, tree statement);

#endif
