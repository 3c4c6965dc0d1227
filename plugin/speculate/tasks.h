/* The slices of a `tasks' block as macrotasks, with their conditions.  */

#ifndef NCX_SPECULATE_TASKS_H
#define NCX_SPECULATE_TASKS_H

#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A task is reached only if BRANCH goes one way.  */
struct ncx_guard_of_task
{
  const struct ncx_op *branch;
  bool truth;
};

struct ncx_task
{
  int number; /* From 1.  */
  const struct ncx_guessed_slice *slice;
  NCX_VECTOR (struct ncx_guard_of_task *) guards;
};

struct ncx_tasks
{
  struct ncx_place place;
  NCX_VECTOR (struct ncx_task *) all;
  const char *obstacle; /* NULL if two tasks can run at once.  */
};

struct ncx_tasks *ncx_tasks_derive (const struct ncx_guesses *guesses,
                                    struct ncx_place place);

/* One line with its start, confirm and stop conditions.  */
const char *ncx_task_summary (const struct ncx_task *task);

/* Keep TASKS, of FUNCTION, for the JSON report and the drawing.  */
void ncx_tasks_record (const char *function, const struct ncx_tasks *tasks);

/* Write all that was kept to PATH, for Graphviz.  False sets errno.  */
bool ncx_tasks_draw (const char *path);

#ifdef __cplusplus
}
#endif

#endif
