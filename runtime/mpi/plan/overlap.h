/* Which points of a series of nests some ranks must run to need no message in
   between.  They run every point that writes to their homes, and every point
   whose result another of their points reads, so neighbours repeat each
   other's work near their borders.

   The nests are taken from last to first.  All of it is arithmetic on offsets,
   and so comes out alike whichever rank does it.  */

#ifndef NCX_MPI_PLAN_OVERLAP_H
#define NCX_MPI_PLAN_OVERLAP_H

#include "mpi/plan/plan.h"

struct ncx_need;

/* It starts zeroed, and keeps its memory.  */
struct ncx_overlap
{
  struct ncx_subgrid subgrid;
  struct ncx_need *needs; /* Of the arrays met so far.  */
  int count, capacity;
};

/* Can the nest of the spread PLAN be one of a series?  */
bool ncx_overlap_admits (const struct ncx_plan *plan,
                         const struct ncx_binding *binding);

/* Can the nests of two such plans be in the same one?  */
bool ncx_overlap_joins (const struct ncx_plan *a, const struct ncx_plan *b);

/* Start after the last nest.  */
void ncx_overlap_begin (struct ncx_overlap *overlap,
                        const struct ncx_subgrid *subgrid);

/* Go back over one nest, and set PORTION to what the subgrid runs of it.  */
void ncx_overlap_step_back (struct ncx_overlap *overlap,
                            const struct ncx_plan *plan,
                            struct ncx_binding *binding,
                            struct ncx_portion *portion);

/* Does the subgrid now need, beyond its homes, more of some array than that
   FRACTION of it and SPARE bytes?  */
bool ncx_overlap_exceeds (const struct ncx_overlap *overlap, int64_t fraction,
                          int64_t spare);

#endif
