/* The targets of a loop's scatters: the arrays that its terms are added to.
   Likewise those of a tail's logged stores.  */

#ifndef NCX_ORDERED_RANKS_TARGETS_H
#define NCX_ORDERED_RANKS_TARGETS_H

#include "mpi/plan/reach.h"

struct ncx_targets
{
  struct ncx_reach *reaches; /* Of the writes.  */
  /* The addresses that those span.  None overlap, and they have the same order
     and sizes on all ranks.  */
  struct ncx_segment *spans;
  int reach_count, span_count;
  int64_t bytes;
};

/* Fill TARGETS, which must be released in any case.  False if one is not known
   to lie in an object.  */
bool ncx_targets_find (struct ncx_targets *targets,
                       struct ncx_binding *binding);
bool ncx_targets_find_logged (struct ncx_targets *targets,
                              struct ncx_binding *binding);
void ncx_targets_release (struct ncx_targets *targets);

/* Deal out in blocks the ADDRESSES that are in no array yet.  */
void ncx_targets_give_homes (struct ncx_segment addresses);

#endif
