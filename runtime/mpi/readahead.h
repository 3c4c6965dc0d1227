/* Guessing what in-order code will want next from the misses so far.  */

#ifndef NCX_MPI_READAHEAD_H
#define NCX_MPI_READAHEAD_H

#include "footprint/binding.h"
#include "mpi/array.h"

enum
{
  NCX_MAX_READAHEAD = 256 << 10
};

/* Record that OFFSETS of ARRAY are about to be used, stale or not.  */
void ncx_readahead_note (struct ncx_array *array, struct ncx_segment offsets);

/* Record a miss on the offsets MISSED of ARRAY, and set WANTED to what should
   be fetched: those alone at first, and more as a pattern goes on.  */
void ncx_readahead_choose (struct ncx_array *array, struct ncx_segment missed,
                           struct ncx_set *wanted);

/* Count a fetch from ARRAY.  True, once, when the messages since it was last
   written have taken as long as sending all of it would.  */
bool ncx_readahead_is_losing (struct ncx_array *array);

/* A nest has written ARRAY, so start a new history.  */
void ncx_readahead_restart (struct ncx_array *array);

/* Is a nest of WORK better left to the user's loop, since it would bring far
   more stale bytes to every rank than it can use?  Collective.  */
bool ncx_readahead_suits (struct ncx_binding *binding, int64_t work);

struct ncx_reach;

/* Are more than LIMIT of the bytes that REACH may touch stale?  */
bool ncx_readahead_exceeds (const struct ncx_reach *reach, int64_t limit);

#endif
