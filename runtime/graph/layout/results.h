/* The scalars that a graph loop computes, from the outputs of its trips.  */

#ifndef NCX_GRAPH_LAYOUT_RESULTS_H
#define NCX_GRAPH_LAYOUT_RESULTS_H

#include "graph/layout/plan.h"
#include "reduce/sum.h"

/* What some trips contribute to one result.  */
struct ncx_contribution
{
  struct ncx_result result;
  struct ncx_sum sum;
  int64_t restart; /* One more than the last trip that restarted, or 0.  */
};

/* Where the terms of an ordered sum are in the log, in the source's order. */
struct ncx_term_list
{
  uint32_t *positions;
  uint32_t count;
};

/* What a schedule keeps for its results.  */
struct ncx_tally
{
  struct ncx_contribution *contributions; /* By worker, then by result.  */
  int worker_count;
  size_t stride; /* From one worker's to the next's.  */
  /* Among the schedule's trips: those that count in another tile.  NULL if
     there are no tiles.  */
  bool *is_repeat;
  /* The outputs that are needed again once all trips have run.  LOG is this
     rank's among those of all, which begin at STARTS in LOGS.  */
  bool *is_logged; /* By operand.  */
  uint64_t *log, *logs;
  size_t *starts;
  struct ncx_term_list *terms; /* By result; empty unless it is ordered.  */
  bool has_ordered_sum;
};

/* results-plan.c.  */

/* Give SCHEDULE its tally, while its table still has scalars.  */
void ncx_tally_plan (struct ncx_graph_plan *plan,
                     struct ncx_layout_schedule *schedule);

/* The terms that one run of CALL must add in order.  */
int64_t ncx_tally_count_ordered (const struct ncx_graph_loop_call *call);

/* Then, once all schedules are built, put its terms in order.  Collective if
   the graph is divided.  */
void ncx_tally_order (struct ncx_graph_plan *plan,
                      struct ncx_layout_schedule *schedule);

/* results.c: the steps of one run.  */

void ncx_tally_begin (const struct ncx_layout_schedule *schedule);

/* WORKER has run BLOCK, which had these COLUMNS.  */
void ncx_tally_add (const struct ncx_layout_schedule *schedule, int worker,
                    const struct ncx_trip_block *block, void *const *columns);

/* Update RESULTS.  Collective if the graph IS_DIVIDED.  */
void ncx_tally_end (const struct ncx_layout_schedule *schedule,
                    bool is_divided, struct ncx_result *results);

#endif
