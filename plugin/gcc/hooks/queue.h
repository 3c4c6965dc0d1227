/* Letting the nests of a function wait in the queue, on the threads target. */

#ifndef NCX_GCC_HOOKS_QUEUE_H
#define NCX_GCC_HOOKS_QUEUE_H

#include "gcc/launch/launch.h"
#include "select/select.h"

using ncx_launch_list = std::vector<std::pair<ncx_decision *, ncx_launch>>;

/* May nests wait in the current function?  */
bool ncx_hook_is_queueing ();

/* Before any launch is inserted: flag the nests that temporaries may outlive
   by a little, so that their kernels can be pointed at buffers.  */
void ncx_hook_mark_movable (const ncx_decisions &decisions);

/* After all are inserted, and before the markers go: let those wait that
   another may follow, and hook the code that they are waiting through.  */
void ncx_hook_queue (const ncx_launch_list &launches);

#endif
