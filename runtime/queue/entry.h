/* A task that waits, and what is left of it once slices have run.  */

#ifndef NCX_QUEUE_ENTRY_H
#define NCX_QUEUE_ENTRY_H

#include "core/set.h"
#include "queue/trail.h"

struct ncx_update;

struct ncx_backlog_entry
{
  struct ncx_task *task;
  struct ncx_numbering numbering;
  struct ncx_set trips; /* Those that are still to run.  */
  int64_t trip_work;
  /* One for each of the task's patches, or NULL until they are needed.  An
     update keeps only those of the heads that have yet to run.  */
  struct ncx_trail *trails;
  int trail_count;
  struct ncx_segment bytes;  /* Their hull over TRIPS; empty until needed.  */
  struct ncx_update *update; /* Or NULL.  */
};

/* Some of what is left of an entry: TRIPS, and of an update only COLUMNS.  */
struct ncx_slice
{
  struct ncx_backlog_entry *entry;
  struct ncx_set trips, columns;
  bool has_all_trips;
};

/* Begin ENTRY with all of TASK's box.  */
void ncx_backlog_entry_init (struct ncx_backlog_entry *entry,
                             struct ncx_task *task);

/* Begin it with no trips yet, for the caller to add.  */
void ncx_backlog_entry_init_empty (struct ncx_backlog_entry *entry,
                                   struct ncx_task *task,
                                   struct ncx_numbering numbering);

/* Free all that it has but its task.  */
void ncx_backlog_entry_release (struct ncx_backlog_entry *entry);

/* Give it its trails, unless it has them.  */
void ncx_backlog_entry_trace (struct ncx_backlog_entry *entry,
                              struct ncx_view view);

/* The hull of the points of TRIPS.  */
struct ncx_box ncx_backlog_entry_box (const struct ncx_backlog_entry *entry,
                                      struct ncx_segment trips);

/* Have the kernel run TRIPS on the caller, which is worker THREAD or 0.  */
void ncx_backlog_entry_run_here (const struct ncx_backlog_entry *entry,
                                 int thread, struct ncx_segment trips);

/* Have it run them on as many threads as pays.  */
void ncx_backlog_entry_run (const struct ncx_backlog_entry *entry,
                            const struct ncx_set *trips);

#endif
