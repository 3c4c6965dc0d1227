/* The front end's part of `graph unordered'.  The body of the time loop
   becomes

       for (; step_marker (id); ) body

   so that the step is a loop of its own until unordered.cc replaces it.  */

#ifndef NCX_GCC_DIRECTIVES_STEP_MARKER_H
#define NCX_GCC_DIRECTIVES_STEP_MARKER_H

#include "gcc/compat.h"

/* Mark the step of STATEMENT, the loop of directive number ID, and keep the
   variables that it has equations for in memory.  */
void ncx_step_mark (tree statement, int id, location_t where);

/* Is CALL the step marker of the directive that BEGIN begins?  */
bool ncx_step_is_marked_by (const gcall *call, const gcall *begin);

/* Remove those of CALLS that only kept a variable in memory, or the step in
   shape.  */
void ncx_step_remove_keepers (const std::vector<gcall *> &calls);

/* Is DECL declared in a step, but not in one of its loops?  */
bool ncx_step_declares (tree decl);

#endif
