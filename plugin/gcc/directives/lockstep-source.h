/* What only the front end can tell of a lockstep nest.  */

#ifndef NCX_GCC_DIRECTIVES_LOCKSTEP_SOURCE_H
#define NCX_GCC_DIRECTIVES_LOCKSTEP_SOURCE_H

#include "gcc/directives/directive.h"

struct ncx_lockstep_source;

/* In the front end: remember what GIMPLE will not show of the nest that starts
   with the FOR_STMT LOOP.  False after an error.  */
bool ncx_lockstep_note (const ncx_directive *directive, tree loop);

/* In the front end: remember whether FUNCTION has a loop with no condition.
   GIMPLE does not show where the body of such a loop ends.  */
void ncx_lockstep_note_function (tree function);

/* Was STMT inlined from such a function?  */
bool ncx_lockstep_is_open_ended (const gimple *stmt);

/* Copy what was noted of a nest into SOURCE.  */
void ncx_lockstep_recall (const ncx_directive *directive,
                          ncx_lockstep_source *source);

#endif
