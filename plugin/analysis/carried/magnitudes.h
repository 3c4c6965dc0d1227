/* The largest magnitude, as in a convergence test.  GCC vectorises no floating
   maximum, but magnitudes are ordered as their bits are, so the kernel can
   take an integer one.  Equal magnitudes have equal bits: no stamp is needed.
 */

#ifndef NCX_ANALYSIS_CARRIED_MAGNITUDES_H
#define NCX_ANALYSIS_CARRIED_MAGNITUDES_H

#include "analysis/carried/web.h"

/* A point where the variable meets a candidate.  */
struct ncx_meeting
{
  struct ncx_value *candidate;
  struct ncx_op
      *choice; /* The selection, or the branch with two plain arms.  */
};

/* Settle the maximum WEB, whose update number i is MEETINGS[i], if all
   candidates are magnitudes.  CARRIED already says how ties go.  */
bool ncx_settle_magnitude (struct ncx_plan *plan, struct ncx_carried *carried,
                           const struct ncx_web *web,
                           const struct ncx_meeting *meetings);

#endif
