/* Classes of references that differ only in the branch that they stand in.  In
   a large nest one comparison can then speak for many.  */

#ifndef NCX_ANALYSIS_MEMORY_EQUIVALENTS_H
#define NCX_ANALYSIS_MEMORY_EQUIVALENTS_H

#include "analysis/plan.h"

/* Of a plan's references, by their positions.  */
struct ncx_equivalents
{
  int *first; /* The first that is alike; itself if there is none before.  */
  bool *has_others;
};

struct ncx_equivalents ncx_equivalents_find (const struct ncx_plan *plan);

/* A copy of REFERENCE that runs in every trip of its loop.  */
struct ncx_reference *
ncx_reference_widen (const struct ncx_reference *reference);

#endif
