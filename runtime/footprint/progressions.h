/* Tables of row pointers.  Rows that were cut from one block, or allocated one
   after another, are evenly spaced, and then `a[i][j]' is affine after all. */

#ifndef NCX_FOOTPRINT_PROGRESSIONS_H
#define NCX_FOOTPRINT_PROGRESSIONS_H

#include "footprint/cases.h"

/* Fit PROGRESSION to the COUNT pointers from TABLE on, which lie STRIDE bytes
   apart.  False if they are not evenly spaced.  */
bool ncx_progression_fit (struct ncx_progression *progression, uintptr_t table,
                          int64_t stride, int64_t count);

/* Read the tables of pointers that SCOPE's nest loads from, as far as its WORK
   pays for that, and make the even ones known to SCOPE.  PROGRESSIONS has room
   for every axis.  */
void ncx_progressions_find (struct ncx_scope *scope,
                            struct ncx_progression *progressions,
                            int64_t work);

#endif
