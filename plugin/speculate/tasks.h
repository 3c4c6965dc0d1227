/* The costly macrotasks of a `tasks' block: how each runs, and its conditions.
 */

#ifndef NCX_SPECULATE_TASKS_H
#define NCX_SPECULATE_TASKS_H

#include "speculate/task-groups.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_task
{
  int number; /* From 1.  */
  struct ncx_guessed_slice *code;
  /* If it is one of a group: that, and which of its units.  */
  const struct ncx_task_group_plan *group;
  int unit;
  const char *why_left; /* NULL if it may run beside others.  */
  /* The tasks that it needs, and those that it waits for if they touch the
     same memory.  */
  NCX_VECTOR (const struct ncx_task *) needs, may_need;
  /* If its inputs depend on a branch, it has a copy for each way to JOIN.  */
  const struct ncx_block *join;
  int copies;
};

struct ncx_tasks
{
  const struct ncx_guesses *guesses;
  struct ncx_place place;
  struct ncx_task_groups groups;
  NCX_VECTOR (struct ncx_task *) all;
  bool uses_clone;
  const char *obstacle; /* NULL if two tasks can run at once.  */
};

/* Decide which tasks run in place and which on guesses, and finish the plan of
   GUESSES.  */
struct ncx_tasks *ncx_tasks_derive (struct ncx_guesses *guesses,
                                    struct ncx_place place);

/* One line with the conditions of TASK, or if COPY is not 0 of that copy.  */
const char *ncx_task_summary (const struct ncx_tasks *tasks,
                              const struct ncx_task *task, int copy);

/* Keep TASKS, of FUNCTION, for the JSON report and the drawing.  */
void ncx_tasks_record (const char *function, const struct ncx_tasks *tasks);

/* Write all that was kept to PATH, for Graphviz.  False sets errno.  */
bool ncx_tasks_draw (const char *path);

#ifdef __cplusplus
}
#endif

#endif
