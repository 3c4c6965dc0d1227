/* The accesses of a nest to memory that its iterations share.  */

#ifndef NCX_ANALYSIS_REFERENCES_H
#define NCX_ANALYSIS_REFERENCES_H

#include "analysis/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fill in the plan's references, hoisted ones first.  */
void ncx_plan_find_references (struct ncx_plan *plan);

/* Might a write and another access, through pointers that derive from A and B,
   reach the same storage?  All directives go by this.  A variable IS_CONFINED
   if its address never gets into memory, a call or an integer.  */
bool ncx_anchors_may_meet (const struct ncx_value *a, bool a_is_confined,
                           const struct ncx_value *b, bool b_is_confined);

/* Could A and B be in one object, whatever their subscripts?  */
bool ncx_references_may_alias (const struct ncx_plan *plan,
                               const struct ncx_reference *a,
                               const struct ncx_reference *b);

/* Do A and B go through the same pointer, or through rows of the same table of
   pointers?  Then their subscripts can be compared.  */
bool ncx_references_related (const struct ncx_reference *a,
                             const struct ncx_reference *b);

/* Do they go to different members of the same kind of structure?  */
bool ncx_references_differ_in_member (const struct ncx_reference *a,
                                      const struct ncx_reference *b);

/* Are both in one array at an invariant address?  */
bool ncx_references_share_home (const struct ncx_reference *a,
                                const struct ncx_reference *b);

/* What the user calls the array, quoted.  */
const char *ncx_reference_describe (const struct ncx_reference *reference);

#ifdef __cplusplus
}
#endif

#endif
