/* The GCC side of splitting a `tasks' block into macrotasks.  */

#ifndef NCX_GCC_SPECULATE_TASK_BLOCKS_H
#define NCX_GCC_SPECULATE_TASK_BLOCKS_H

#include "gcc/regions.h"
#include "speculate/tasks.h"

/* Give each statement of REGION that is outside its loops a basic block.  */
void ncx_tasks_separate (const ncx_region &region);

/* Report and record TASKS, of REGION, or warn that they gain nothing.  BLOCKS
   are the model's, by their order.  */
void ncx_tasks_announce (const ncx_tasks *tasks, const ncx_region &region,
                         const std::vector<basic_block> &blocks);

#endif
