/* Which branches of a member go the same way at every step.  */

#ifndef NCX_GRAPH_FORMULAS_H
#define NCX_GRAPH_FORMULAS_H

#include "graph/member.h"

/* Add such branches to MEMBER's inspector, and fill in its choices and its
   formulas.  It is a guess: the runtime checks that what they read is never
   written.  */
void ncx_member_find_formulas (struct ncx_member_plan *member);

#endif
