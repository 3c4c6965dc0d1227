/* What is added around the user's own loops, as ncx-abi-launch.h shows.  */

#ifndef NCX_GCC_HOOKS_USER_LOOPS_H
#define NCX_GCC_HOOKS_USER_LOOPS_H

#include "gcc/launch/launch.h"
#include "select/select.h"

/* Needs: all launches, and the hooks of queues and layouts, which have nothing
   to say about this code.  SSA form must be updated afterwards.  */
void ncx_user_loops_finish (const ncx_decisions &decisions);

#endif
