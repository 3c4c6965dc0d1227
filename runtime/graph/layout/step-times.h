/* Timing the steps of a time loop on its layout, for two governors: one holds
   them against the steps before the layout, and one holds all threads against
   one.  */

#ifndef NCX_GRAPH_LAYOUT_STEP_TIMES_H
#define NCX_GRAPH_LAYOUT_STEP_TIMES_H

#include "core/governor.h"
#include "graph/layout/call-history.h"

/* Times are in nanoseconds.  */
struct ncx_step_times
{
  const struct ncx_call_record *leader; /* Its calls start the steps.  */
  int64_t mean_before, fastest_before;
  int64_t steps, step_start;
  /* Of the present round of steps.  SPENT is in the layout's code.  */
  int64_t start, spent, fastest;
  /* The fastest step of the last round on each number of threads, or 0.  */
  int64_t on_all, on_one;
  bool is_solitary; /* This round runs on one thread.  */
  struct ncx_governor layout, sharing;
};

enum ncx_layout_outcome
{
  NCX_LAYOUT_UNDECIDED,
  NCX_LAYOUT_PAID, /* Comes once, when it has earned its cost.  */
  NCX_LAYOUT_LOSING
};

/* Before a layout is made for the steps of LEADER, which have CALLS calls.  */
void ncx_step_times_start (struct ncx_step_times *times,
                           const struct ncx_call_record *leader, int calls);

/* A step begins.  Collective, and the answer is the same on all ranks.  */
enum ncx_layout_outcome ncx_step_times_next (struct ncx_step_times *times);

#endif
