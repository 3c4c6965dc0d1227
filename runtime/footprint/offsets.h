/* Tables of offsets, such as the row starts of a sparse matrix.  */

#ifndef NCX_FOOTPRINT_OFFSETS_H
#define NCX_FOOTPRINT_OFFSETS_H

#include "footprint/forms.h"

/* A load whose table, if it never falls, keeps the accesses FIRST and SECOND
   apart in different trips of the outermost loop; or NCX_NONE.  Each trip
   makes that load, of the entry after the last trip's.  */
int ncx_offsets_find (struct ncx_binding *binding, int first, int second);

/* Does none of the ENTRIES of LOAD's table fall below the one before it, nor
   the first below *LAST?  Set *LAST to the last.  */
bool ncx_offsets_ascend (const struct ncx_bound_axis *load,
                         struct ncx_extent entries, int64_t *last);

#endif
