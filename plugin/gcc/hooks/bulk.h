/* Launched loops that need no hooks on ranks, and so only one copy.  */

#ifndef NCX_GCC_HOOKS_BULK_H
#define NCX_GCC_HOOKS_BULK_H

#include "gcc/hooks/queue.h"

/* Choose among LAUNCHES, once their loops have all their calls, and have the
   runtime fetch the data of the chosen loops before they run.  */
void ncx_hook_fetch_in_bulk (const ncx_launch_list &launches);

/* Was LOOP of the current function, or one around it, among those LAUNCHES? */
bool ncx_hook_is_behind_launch (class loop *loop);

/* In the hook pass, after the survey: return those loops of the current
   function that can indeed do without hooks, and undo the choice of others. */
std::set<class loop *> ncx_hook_settle_bulk_loops ();
/* The function's statements that are in none of those LOOPS.  */
std::vector<gimple *>
ncx_hook_statements (const std::set<class loop *> &loops);

#endif
