/* A clone can try both ways of a test, but not the many of a `switch'.  So a
   small one between the tasks of a block becomes a chain of tests.  */

#ifndef NCX_GCC_SPECULATE_TASK_SWITCHES_H
#define NCX_GCC_SPECULATE_TASK_SWITCHES_H

#include "gcc/regions.h"

/* Blocks are added to the function, but not to REGION.  The caller cleans up
   its loops.  */
void ncx_tasks_lower_switches (const ncx_region &region);

#endif
