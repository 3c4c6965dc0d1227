/* The function that runs the macrotasks of a group and makes their claims,
   as ncx-abi-tasks.h describes it.  */

#ifndef NCX_GCC_SPECULATE_TASK_GROUP_CODE_H
#define NCX_GCC_SPECULATE_TASK_GROUP_CODE_H

#include "gcc/compat.h"

#include "speculate/task-groups.h"

struct ncx_task_group_function
{
  tree decl;
  std::map<const ncx_value *, size_t> offsets; /* In the frame.  */
  size_t frame_size;
  /* What it reads from there: values from before the group, and those of its
     tasks.  */
  std::vector<const ncx_value *> inputs;
  std::set<const ncx_value *> passed;
};

ncx_task_group_function ncx_task_group_build (const ncx_guesses *guesses,
                                              const ncx_task_group_plan *group,
                                              location_t location);

#endif
