/* The order in which the trips of an inspector-executor loop can run, and the
   wiring that it was worked out from.  */

#ifndef NCX_GRAPH_INSPECTOR_SCHEDULE_H
#define NCX_GRAPH_INSPECTOR_SCHEDULE_H

#include "profile/profile.h"
#include "storage/storage.h"
#include "ncx-abi-graph.h"

/* The arguments of ncx_inspected_run.  */
struct ncx_inspected_call
{
  const struct ncx_inspected_loop *inspected;
  ncx_inspected_kernel *inspect, *execute;
  const int64_t *args;
  int64_t count;
};

static inline const struct ncx_inspected_access *
ncx_inspected_accesses (const struct ncx_inspected_loop *inspected)
{
  return (const struct ncx_inspected_access *)(inspected + 1);
}

/* What the inspector found.  The arrays are malloc'd.  */
struct ncx_inspection
{
  struct ncx_extent *hulls; /* Of each access.  */
  /* Of each trip, from 0: above that of any earlier trip it conflicts with. */
  uint32_t *levels;
  uint32_t level_count;
  int lines[2]; /* To blame for a failure.  */
};

/* Fill in FOUND, which starts as zeros and must be released in any case.  */
enum ncx_fallback ncx_inspected_inspect (const struct ncx_inspected_call *call,
                                         struct ncx_inspection *found);
void ncx_inspection_release (struct ncx_inspection *found);

/* Trips up to END, from where the phase before ended.  */
struct ncx_phase
{
  uint32_t end;
  bool is_shared; /* Otherwise it is several thin levels, for one thread.  */
};

struct ncx_wiring_copy
{
  struct ncx_extent extent;
  void *bytes;
};

struct ncx_schedule
{
  uint32_t *trips; /* By level; NULL if there is only one.  */
  struct ncx_phase *phases;
  uint32_t phase_count;
  struct ncx_wiring_copy *wiring;
  int wiring_count;
};

/* Make SCHEDULE, which starts as zeros and must be released in any case.  It
   fails if threads would gain nothing.  */
enum ncx_fallback ncx_schedule_make (struct ncx_schedule *schedule,
                                     const struct ncx_inspected_call *call,
                                     int lines[2]);
/* Inspect the first few trips, and store in FORECAST the nanoseconds that all
   would take.  Returns whether nearly each needs the one before.  */
bool ncx_inspected_run_pilot (const struct ncx_inspected_call *call,
                              int64_t *forecast);
/* Leaves zeros.  */
void ncx_schedule_release (struct ncx_schedule *schedule);

/* These need the pool.  */

/* Is the wiring what it was?  */
bool ncx_schedule_holds (const struct ncx_schedule *schedule);
void ncx_schedule_run (const struct ncx_schedule *schedule,
                       const struct ncx_inspected_call *call);
/* Run a CALL whose schedule holds as the source would.  */
void ncx_inspected_run_in_order (const struct ncx_inspected_call *call);

#endif
