/* Tables of row pointers.  Rows that were cut from one block, or allocated one
   after another, are evenly spaced, and then `a[i][j]' is affine after all. */

#ifndef NCX_QUEUE_ROWS_H
#define NCX_QUEUE_ROWS_H

#include "footprint/cases.h"

/* Read the tables of pointers that SCOPE's nest loads from, as far as its WORK
   pays for that, and make the even ones known to SCOPE.  PROGRESSIONS has room
   for every axis.  */
void ncx_rows_find (struct ncx_scope *scope,
                    struct ncx_progression *progressions, int64_t work);

#endif
