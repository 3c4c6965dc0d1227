/* Giving back the pages of a field that hold nothing current.  Local: which
   pages go depends on addresses, but never changes a message.  */

#ifndef NCX_MPI_PAGES_H
#define NCX_MPI_PAGES_H

#include "mpi/array.h"

/* Ask for huge pages in the first run of this rank's part of FIELD, if that is
   long.  Elsewhere one would pin megabytes of foreign parts.  */
void ncx_pages_prepare (const struct ncx_array *field);

/* Ask for them in all of a large ARRAY that is no field.  A rank first touches
   much of one when it is sent that, while the others wait.  */
void ncx_pages_enlarge (const struct ncx_array *array);

/* Give back the pages that meet NEAR, if this rank has no use for them.  */
void ncx_pages_give_back (struct ncx_array *field, const struct ncx_set *near);

/* Do so for FIELD's litter, once that far outweighs the current copies.  */
void ncx_pages_reclaim (struct ncx_array *field);

/* FIELD's homes have moved, from those with the hash OLD_HOMES.  */
void ncx_pages_follow_homes (struct ncx_array *field, uint64_t old_homes);

#endif
