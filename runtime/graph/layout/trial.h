/* Timing the steps of a plan against those before it, and on one thread
   against many.  */

#ifndef NCX_GRAPH_LAYOUT_TRIAL_H
#define NCX_GRAPH_LAYOUT_TRIAL_H

#include "graph/layout/call-history.h"

/* Times are in nanoseconds.  */
struct ncx_trial
{
  const struct ncx_call_record *leader; /* Its calls start the steps.  */
  int64_t mean_before, fastest_before;
  int64_t steps, step_start;
  /* Of the present round of steps.  SPENT is in the plan's code.  */
  int64_t start, spent, fastest;
  /* While the other number of threads is tried, the step to beat; else 0.  */
  int64_t rival;
  bool is_solitary; /* The plan is to run on one thread.  */
};

enum ncx_verdict
{
  NCX_VERDICT_NONE,
  NCX_VERDICT_PAID, /* Comes once, when the plan has earned its cost.  */
  NCX_VERDICT_LOSING
};

/* A trial of the plan that is about to be made for the steps of LEADER.  */
struct ncx_trial ncx_trial_start (const struct ncx_call_record *leader);

/* A step begins.  Collective.  */
enum ncx_verdict ncx_trial_step (struct ncx_trial *trial);

#endif
