/* Guessing what in-order code will want next from the misses so far.  */

#ifndef NCX_MPI_READAHEAD_H
#define NCX_MPI_READAHEAD_H

#include "mpi/array.h"

enum
{
  NCX_MAX_READAHEAD = 256 << 10
};

/* Record a miss on the offsets MISSED of ARRAY, and set WANTED to what should
   be fetched: those alone at first, and more as a pattern goes on.  */
void ncx_readahead_choose (struct ncx_array *array, struct ncx_segment missed,
                           struct ncx_set *wanted);

/* Count a fetch from ARRAY.  True, once, when the messages since it was last
   written have taken as long as sending all of it would.  */
bool ncx_readahead_is_losing (struct ncx_array *array);

#endif
