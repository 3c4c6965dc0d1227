/* What the summaries of other files' functions have told so far.  */

#ifndef NCX_FOOTPRINT_SUMMARIES_H
#define NCX_FOOTPRINT_SUMMARIES_H

#include <stdbool.h>

#include "ncx-abi.h"

/* Might the points of NEST fail different assertions?  Its launch must have
   asked about its callees.  */
bool ncx_nest_has_assertions (const struct ncx_nest *nest);

#endif
