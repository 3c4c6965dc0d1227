/* Which loops of a nest are free of conflicts in memory, and under which
   run-time tests.  */

#ifndef NCX_ANALYSIS_MEMORY_CONFLICTS_H
#define NCX_ANALYSIS_MEMORY_CONFLICTS_H

#include "analysis/memory/dependence.h"

/* Fill in the tests that the root needs, making arrays private where that
   removes a conflict; or refuse.  */
bool ncx_plan_test_root (struct ncx_plan *plan);

/* Extend the tests to the counted inner LOOP, if it is likely to pass them.
   IS_SPLIT says that it would be cut into pieces, not just vectorised.  */
bool ncx_plan_test_inner (struct ncx_plan *plan, struct ncx_loop *loop,
                          bool is_split);

/* The steps of that for one pair, which ordered stages take too.  */

/* Does one of A and B write, and may they name the same memory?  */
bool ncx_references_can_conflict (const struct ncx_plan *plan,
                                  const struct ncx_reference *a,
                                  const struct ncx_reference *b);
bool ncx_reference_stands_apart (const struct ncx_reference *reference);
/* As ncx_dependence_find, for any references.  *PROOFS counts the questions
   that isl was asked, of which there is a limit.  */
enum ncx_dependence ncx_test_judge (struct ncx_plan *plan,
                                    struct ncx_test *test,
                                    const struct ncx_loop *level, int *proofs);
/* Would TEST, which was judged so, be likely to fail at run time?  */
bool ncx_test_is_in_doubt (const struct ncx_test *test,
                           enum ncx_dependence dependence);
/* Have the runtime make TEST at LEVEL, unless DEPENDENCE settles it.  */
void ncx_test_record (struct ncx_plan *plan, struct ncx_test *test,
                      struct ncx_loop *level, enum ncx_dependence dependence);

#endif
