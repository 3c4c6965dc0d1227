/* Finding the statement that each directive marks, and lowering the two.  */

#ifndef NCX_GCC_DIRECTIVES_PLACEMENT_H
#define NCX_GCC_DIRECTIVES_PLACEMENT_H

#include "gcc/directives/clauses.h"

void ncx_placement_register (const char *plugin_name);

/* May the pragma NAME stand at WHERE?  That must be among a function's
   statements, unless MAY_BE_OUTSIDE.  If not, report an error.  */
bool ncx_placement_check (const std::string &name, location_t where,
                          bool may_be_outside);

/* Check that, and make *REQUEST a `parallel' with no clauses.  */
bool ncx_request_start (ncx_request *request, const std::string &name,
                        location_t where);

/* REQUEST marks the statement that the parser reads next.  */
void ncx_placement_mark_next (ncx_request request);

/* REQUEST marks the rest of the block, unless such a request already does.  */
void ncx_placement_mark_rest (ncx_request request);

/* REQUEST marks all from here to the next ncx_placement_end_range.  */
void ncx_placement_begin_range (ncx_request request);
void ncx_placement_end_range (location_t where);

#endif
