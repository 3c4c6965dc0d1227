/* Which calls are worth inlining.  */

#ifndef NCX_GCC_INLINING_INLINING_CHOICE_H
#define NCX_GCC_INLINING_INLINING_CHOICE_H

#include "gcc/inlining/time-steps.h"

/* The calls of the current function to inline next.  STEPS serves it through
   all rounds.  */
std::vector<gcall *> ncx_calls_to_inline (ncx_step_finder &steps);

#endif
