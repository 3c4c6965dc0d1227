/* The user's side of guesses and of groups: the code that calls the runtime
   and skips what that has done.  */

#ifndef NCX_GCC_SPECULATE_REPLAY_H
#define NCX_GCC_SPECULATE_REPLAY_H

#include "gcc/speculate/clone.h"
#include "gcc/speculate/task-group-code.h"

/* BLOCKS are the model's, by their order.  Each is kept at the piece that has
   its statements.  Groups come after the guesses of their block.  */
void ncx_replay_insert (const ncx_guesses *guesses,
                        const ncx_clone_function &clone,
                        std::vector<basic_block> &blocks, location_t location);
/* Returns the variable that holds the group's state.  */
tree ncx_replay_insert (const ncx_task_group_plan *group,
                        const ncx_task_group_function &code,
                        std::vector<basic_block> &blocks, location_t location);

/* Give each loop that guesses only for tests a copy that never does, and so
   costs nothing.  It comes last.  */
void ncx_replay_unswitch ();

#endif
