/* Timing the loops of a time loop that has no layout, launched against as
   written.  */

#ifndef NCX_GRAPH_LAYOUT_LAUNCH_TIMES_H
#define NCX_GRAPH_LAYOUT_LAUNCH_TIMES_H

#include "core/governor.h"
#include "graph/layout/graph.h"

enum
{
  NCX_MAX_TIMED_LOOPS = 32
};

/* The calls of one graph loop that have its greatest count.  Times are in
   nanoseconds.  */
struct ncx_timed_loop
{
  const struct ncx_graph_loop *graph_loop;
  uint32_t count;
  int64_t calls;
  int64_t probed; /* How many those were at the last probe; 0 before it.  */
  int64_t plain;  /* Of the latest calls as written.  */
  int launches;   /* In the present round, and the fastest of them.  */
  int64_t fastest;
  struct ncx_governor launching;
};

/* Starts as zeros.  */
struct ncx_launch_times
{
  struct ncx_timed_loop loops[NCX_MAX_TIMED_LOOPS];
  struct ncx_timed_loop *running; /* Since START, or NULL.  */
  int64_t start;
  bool is_as_written;
};

/* Another call has come, which ends the one that is being timed.  */
void ncx_launch_times_stop (struct ncx_launch_times *times);

/* CALL is about to run without a layout, with AHEAD steps known to come.
   Returns whether it should run as written.  Not for several ranks.  */
bool ncx_launch_times_start (struct ncx_launch_times *times,
                             const struct ncx_graph_loop_call *call,
                             int64_t ahead);

#endif
