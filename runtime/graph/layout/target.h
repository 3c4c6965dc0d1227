/* What layouts ask of the target.  With several ranks these are collective,
   unless they say otherwise.  */

#ifndef NCX_GRAPH_LAYOUT_TARGET_H
#define NCX_GRAPH_LAYOUT_TARGET_H

#include "core/ways.h"
#include "graph/layout/plan.h"

/* How many ranks are running the caller's code together; 0 if it can have no
   layout just now.  */
int ncx_graph_rank_count (void);
int ncx_graph_rank (void);

/* Do all ranks have this DIGEST, at a call of GRAPH_LOOP?  */
bool ncx_graph_agree (const struct ncx_graph_loop *graph_loop,
                      uint64_t digest);

/* The greatest of all ranks' TIME there.  */
int64_t ncx_graph_longest (const struct ncx_graph_loop *graph_loop,
                           int64_t time);

/* The target's ncx_meter.  */
struct ncx_reading ncx_graph_meter (bool drains);

/* As ncx_ways_note, and leave memory as that way needs it.  */
enum ncx_way ncx_graph_choose_way (struct ncx_rhythm *rhythm, int64_t work,
                                   int64_t ahead);

/* Make the program's memory current, fields aside.  */
void ncx_graph_fetch_all (void);
/* Not collective.  */
bool ncx_graph_meets_field (const struct ncx_graph *graph);

/* Make GRAPH, whose arena and rank are set, the partial graph of COUNT CALLS,
   with its border.  False, with nothing held, if the loops cannot well be
   divided without the whole graph.  */
bool ncx_graph_inspect_own (struct ncx_graph *graph,
                            const struct ncx_graph_loop_call *calls,
                            int count);

/* Not collective, since all ranks work these out alike.  Divide a graph whose
   links are known, if that is allowed and pays; and once a divided one has its
   stores, find the schedules' pauses.  */
void ncx_graph_divide (struct ncx_graph *graph);
void ncx_graph_plan_connect (struct ncx_graph_plan *plan);

/* The rest is only for divided graphs.  */

/* Before ranks communicate while they make a plan.  If one has given up, or is
   not dividing the graph, this gives up too.  */
void ncx_graph_meet (const struct ncx_graph *graph);

/* Store in STARTS where each rank's COUNT items begin if all are put together,
   and after those where they end.  */
void ncx_graph_line_up (size_t count, size_t *starts);

/* Give all ranks every rank's ITEMS of SIZE bytes.  Those of rank R are from
   STARTS[R] up to STARTS[R + 1].  */
void ncx_graph_share (void *items, const size_t *starts, size_t size);

/* As ncx_collective_reduce.  */
void ncx_graph_reduce (void *part, size_t size,
                       void (*fold) (const void *context, void *into,
                                     const void *later),
                       const void *context);

/* SCHEDULE of PLAN is to run next.  False if the ranks have diverged, and rank
   0 is alone with all values at home.  */
bool ncx_graph_begin_call (struct ncx_graph_plan *plan,
                           const struct ncx_layout_schedule *schedule);

/* PLAN is about to be freed.  Not collective.  */
void ncx_graph_end_calls (const struct ncx_graph_plan *plan);

/* Send and receive the values of one of SCHEDULE's pauses.  */
void ncx_layout_schedule_exchange (const struct ncx_layout_schedule *schedule,
                                   uint32_t pause);

/* The greatest of all ranks' ERROR, as in errors.h.  */
int64_t ncx_graph_merge_errors (int64_t error);

/* Bring BYTES, which lie in one area, up to date from the ranks' stores.  */
void ncx_graph_plan_gather (const struct ncx_graph_plan *plan,
                            struct ncx_extent bytes, bool is_unsure);

/* A hash of the variables within BYTES, as they are at home.  Not collective.
 */
uint64_t ncx_graph_digest_home (const struct ncx_graph *graph,
                                struct ncx_extent bytes);

#endif
