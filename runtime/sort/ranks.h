/* Ranks as sorters.  All of it is collective, for a caller that is spreading.
 */

#ifndef NCX_SORT_RANKS_H
#define NCX_SORT_RANKS_H

#include "mpi/array.h"
#include "sort/sorters.h"

/* Given ORDER and TOTAL, start SORTERS with this rank's part.  */
void ncx_ranks_start (struct ncx_sorters *sorters);

/* Run METHOD and return true.  Or, if the comparator is about to read a field
   that is spread, make that whole and return false, with the parts spoilt.
   UNREAD, if not NULL, is a field that code without hooks may be taken not to
   read.  */
bool ncx_ranks_try (struct ncx_sorters *sorters, ncx_sort_method *method,
                    const struct ncx_array *unread);

/* Where each rank's part starts in the sequence, and then where that ends.
   Free the answer.  */
int64_t *ncx_ranks_starts (struct ncx_sorters *sorters);

/* Give all ranks the rows of TABLE, of which rank R has those of ROW_SIZE
   bytes from STARTS[R] up to STARTS[R + 1]; or row R, if STARTS is NULL.  */
void ncx_ranks_gather (void *table, size_t row_size, const int64_t *starts);

/* The sequence lies in FIELD from OFFSET on.  Fill the parts from its homes,
   or its homes from the parts.  */
void ncx_ranks_load (struct ncx_sorters *sorters,
                     const struct ncx_array *field, int64_t offset);
void ncx_ranks_store (struct ncx_sorters *sorters, struct ncx_array *field,
                      int64_t offset);

#endif
