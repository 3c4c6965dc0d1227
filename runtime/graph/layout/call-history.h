/* The calls that one time loop has made lately.  */

#ifndef NCX_GRAPH_LAYOUT_CALL_HISTORY_H
#define NCX_GRAPH_LAYOUT_CALL_HISTORY_H

#include "graph/layout/plan.h"

enum
{
  NCX_CALL_HISTORY_BUCKETS = 256,
  NCX_MAX_CALL_RECORDS = 4096
};

/* The calls of a graph loop that have the same count and keys.  */
struct ncx_call_record
{
  struct ncx_call_record *next;         /* In its bucket.  */
  struct ncx_graph_loop_call call;      /* Its members up to COUNT.  */
  struct ncx_layout_schedule *schedule; /* In the present plan, or NULL.  */
  /* Since the last plan was made or dropped.  */
  int64_t count, first_time, first_work;
  int64_t last_time, fastest; /* Between two of the first calls.  */
  int64_t agreed; /* The last hold in which all ranks found it alike.  */
  int64_t tick, tick_before; /* Of its last two calls.  */
  ncx_inspected_kernel *kernels[NCX_MAX_FORMULAS + 1];
  int64_t keys[];
};

/* Starts as zeros.  */
struct ncx_call_history
{
  struct ncx_call_record *buckets[NCX_CALL_HISTORY_BUCKETS];
  int count;
  int64_t tick, last_full;
  int64_t work;    /* Operations in all calls.  */
  int64_t untimed; /* Nanoseconds that are left out of the times.  */
  bool is_overrun; /* Most calls have been new ones.  */
};

/* Count CALL.  NULL if there is no memory.  When the table is full, calls
   without a schedule are forgotten.  */
struct ncx_call_record *
ncx_call_history_add (struct ncx_call_history *all,
                      const struct ncx_graph_loop_call *call);

/* Store in STEP the calls from the last call but one of LEADER on, in order,
   and return how many they are.  */
int ncx_call_history_list (const struct ncx_call_history *all,
                           const struct ncx_call_record *leader,
                           struct ncx_call_record **step);

/* Clear all counts and schedules.  */
void ncx_call_history_restart (struct ncx_call_history *all);

/* After that, forget all calls.  */
void ncx_call_history_clear (struct ncx_call_history *all);

#endif
