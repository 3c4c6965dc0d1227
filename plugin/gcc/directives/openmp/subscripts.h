/* Proving that two accesses in the source touch one place.  The passes ask the
   opposite, whether they may, and by then the names in clauses are gone.  */

#ifndef NCX_GCC_DIRECTIVES_OPENMP_SUBSCRIPTS_H
#define NCX_GCC_DIRECTIVES_OPENMP_SUBSCRIPTS_H

#include "gcc/compat.h"

/* For each counter, what to add to its value at one access to get that at the
   other.  */
typedef std::map<tree, HOST_WIDE_INT> ncx_shifts;

/* What may stand in an access.  */
struct ncx_access_scope
{
  std::set<tree> counters;
  std::function<bool (tree)> is_fixed; /* Is a variable the same for both?  */
};

/* Are FIRST and SECOND the same lvalue once the counters are shifted?  Add the
   shifts of the counters that they use to *SHIFTS.  */
bool ncx_accesses_coincide (const ncx_access_scope &scope, tree first,
                            tree second, ncx_shifts *shifts);

#endif
