/* Finding the statement that each directive marks, and lowering the two.  */

#ifndef NCX_GCC_DIRECTIVES_PLACEMENT_H
#define NCX_GCC_DIRECTIVES_PLACEMENT_H

#include "gcc/directives/clauses.h"

void ncx_placement_register (const char *plugin_name);

/* REQUEST marks the statement that the parser reads next.  */
void ncx_placement_mark_next (ncx_request request);

/* REQUEST marks all from here to the next ncx_placement_end_range.  */
void ncx_placement_begin_range (ncx_request request);
void ncx_placement_end_range (location_t where);

#endif
