/* Numbering the trips of a waiting task, and running some of them.  A task is
   cut along the loop in which its largest write moves fastest, as in tiles. */

#include "queue/entry.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "ncx-abi-queue.h"
#include "queue/track.h"

void
ncx_backlog_entry_init_empty (struct ncx_backlog_entry *entry,
                              struct ncx_task *task,
                              struct ncx_numbering numbering)
{
  struct ncx_box trip = task->box;
  if (numbering.dimension != NCX_NONE)
    trip.end[numbering.dimension] = trip.first[numbering.dimension] + 1;
  *entry = (struct ncx_backlog_entry){ .task = task,
                                       .numbering = numbering,
                                       .trip_work
                                       = ncx_task_work (task, &trip) + 1 };
}

void
ncx_backlog_entry_init (struct ncx_backlog_entry *entry, struct ncx_task *task)
{
  int d = ncx_track_dimension (task);
  ncx_backlog_entry_init_empty (entry, task,
                                (struct ncx_numbering){ d, 0, 1 });
  ncx_set_add (&entry->trips, d == NCX_NONE
                                  ? (struct ncx_segment){ 0, 1 }
                                  : (struct ncx_segment){ task->box.first[d],
                                                          task->box.end[d] });
}

void
ncx_backlog_entry_release (struct ncx_backlog_entry *entry)
{
  ncx_set_release (&entry->trips);
  free (entry->trails);
}

void
ncx_backlog_entry_trace (struct ncx_backlog_entry *entry, struct ncx_view view)
{
  const struct ncx_task *task = entry->task;
  if (entry->trails)
    return;
  entry->trails
      = ncx_reallocate (NULL, task->patch_count + 1, sizeof *entry->trails);
  entry->trail_count = task->patch_count;
  for (int k = 0; k < task->patch_count; k++)
    entry->trails[k]
        = ncx_trail_of (view, task, entry->numbering, &task->patches[k]);
}

struct ncx_box
ncx_backlog_entry_box (const struct ncx_backlog_entry *entry,
                       struct ncx_segment trips)
{
  struct ncx_numbering numbering = entry->numbering;
  struct ncx_box box = entry->task->box;
  int d = numbering.dimension;
  if (d != NCX_NONE)
    {
      box.first[d] = numbering.first + numbering.step * trips.low;
      box.end[d] = numbering.first + numbering.step * (trips.high - 1) + 1;
    }
  return box;
}

void
ncx_backlog_entry_run_here (const struct ncx_backlog_entry *entry, int thread,
                            struct ncx_segment trips)
{
  const struct ncx_task *task = entry->task;
  int flags = task->binding.nest->flags;
  if (flags & NCX_NEST_INTERLEAVED
      && (task->shifts || !(flags & NCX_NEST_MOVABLE)))
    return task->kernel (
        task->args,
        &(struct ncx_piece){ .box = ncx_backlog_entry_box (entry, trips),
                             .step = entry->numbering.step,
                             .shifts = task->shifts });

  int64_t together
      = entry->numbering.step == 1 ? ncx_segment_length (trips) : 1;
  for (int64_t x = trips.low; x < trips.high; x += together)
    {
      struct ncx_piece piece
          = { .box = ncx_backlog_entry_box (
                  entry, (struct ncx_segment){ x, x + together }),
              .step = 1 };
      ncx_task_run_tile (task, thread, &piece);
    }
}

void
ncx_backlog_entry_run (const struct ncx_backlog_entry *entry,
                       const struct ncx_set *trips)
{
  for (int64_t k = 0; k < trips->count; k++)
    {
      struct ncx_box box = ncx_backlog_entry_box (entry, trips->runs[k]);
      if (entry->numbering.step == 1)
        ncx_run_boxes (entry->task->run, &box, 1);
      else
        ncx_run_strided (entry->task->run, box, entry->numbering.step);
    }
}
