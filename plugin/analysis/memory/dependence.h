/* Questions about pairs of points, answered with isl.  */

#ifndef NCX_ANALYSIS_MEMORY_DEPENDENCE_H
#define NCX_ANALYSIS_MEMORY_DEPENDENCE_H

#include "analysis/plan.h"

enum ncx_dependence
{
  NCX_INDEPENDENT,
  NCX_INDEPENDENT_IN_BOUNDS, /* Provided that the test's bounds hold.  */
  NCX_MAYBE_DEPENDENT,       /* Only the run-time values can tell.  */
  NCX_DEPENDENT /* For all values that make the loops worth sharing.  */
};

/* Do the related references of TEST, whose addresses are known, meet in two
   different trips of LEVEL; or at all, if LEVEL is NULL?  May fill in TEST's
   bounds.  NCX_DEPENDENT is only given at the root.  There a wavefront ignores
   the meetings that it keeps in order, and its skew is raised if that helps.
 */
enum ncx_dependence ncx_dependence_find (struct ncx_plan *plan,
                                         struct ncx_test *test,
                                         const struct ncx_loop *level);

/* Within one trip of the root, or one point of a wavefront, is every byte that
   REFERENCE touches written first, by one of the COUNT WRITES?  One under a
   branch counts only for what is under that branch too.  */
bool ncx_dependence_is_covered (struct ncx_plan *plan,
                                const struct ncx_reference *reference,
                                struct ncx_reference *const *writes,
                                int count);

/* Does FIRST come no later than SECOND in a trip of the loop around both?  */
bool ncx_op_comes_first (const struct ncx_op *first,
                         const struct ncx_op *second);

/* Do the branches around BOUND's operation keep it above its low end?  The
   runtime knows nothing of branches.  */
bool ncx_bound_low_is_implied (struct ncx_plan *plan,
                               const struct ncx_bound *bound);

#endif
