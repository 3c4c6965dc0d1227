/* A gather is an access that one of its loops moves only through its last
   load: the loop over k in x[col[k]], or that over j in u[i][j][k].  A walk
   need not pin that loop, since one pass through the table does the same in a
   tenth of the time.  */

#ifndef NCX_FOOTPRINT_GATHER_H
#define NCX_FOOTPRINT_GATHER_H

#include "footprint/footprint.h"
#include "footprint/walk.h"

struct ncx_gather
{
  const struct ncx_forms *forms;
  const struct ncx_bound_access *access;
  int load, loop; /* Axes.  */
  struct ncx_extent object, readable;
  int64_t trip; /* Of LOOP, while an extent is being visited.  */
};

/* Is ACCESS, which stays in OBJECT, a gather?  If so, fill in GATHER; its
   access and object are set either way.  */
bool ncx_gather_find (struct ncx_gather *gather, struct ncx_binding *binding,
                      int access, struct ncx_extent object);

/* Have WALK leave the load and the loop of GATHER to its visitor.  */
void ncx_gather_adapt (const struct ncx_gather *gather, struct ncx_walk *walk);

/* VISIT what each trip touches at the VALUES of such a walk.  False if that
   has no bounds.  */
bool ncx_gather_visit (struct ncx_gather *gather,
                       const struct ncx_interval *values,
                       ncx_extent_visitor *visit, void *data);

/* The hull of those extents, or NCX_ALL_MEMORY.  It is far quicker to find. */
struct ncx_extent ncx_gather_hull (struct ncx_gather *gather,
                                   const struct ncx_interval *values);

#endif
