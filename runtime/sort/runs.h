/* Stable sorting and merging on the threads of this process, if they are free.
   SPARE has as much room as DATA.  */

#ifndef NCX_SORT_RUNS_H
#define NCX_SORT_RUNS_H

#include "sort/order.h"

/* Is a sort of COUNT elements long enough to share among PARTS?  */
bool ncx_runs_are_worth_sharing (int64_t count, int parts);

/* Sort COUNT elements at DATA.  */
void ncx_runs_sort (const struct ncx_order *order, char *data, char *spare,
                    int64_t count);

/* Merge COUNT sorted runs, of which run K lies at DATA from STARTS[K] up to
   STARTS[K + 1].  Return where the result is: DATA or SPARE.  */
char *ncx_runs_merge (const struct ncx_order *order, char *data, char *spare,
                      const int64_t *starts, int count);

/* Room for COUNT elements of SIZE bytes, to be given to free.  Untouched room
   costs nothing.  Running out ends the program.  */
void *ncx_runs_allocate (int64_t count, size_t size);

#endif
