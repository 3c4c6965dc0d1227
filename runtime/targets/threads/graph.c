/* What a graph's layout asks of the target (graph/layout/target.h), for a
   single process.  There is nobody to agree with or to divide a graph among,
   so every answer is trivial.  */

#include "graph/layout/target.h"
#include "targets/threads/launch.h"

int
ncx_graph_rank_count (void)
{
  return 1;
}

int
ncx_graph_rank (void)
{
  return 0;
}

bool
ncx_graph_agree (const struct ncx_graph_loop *graph_loop, uint64_t digest)
{
  (void)graph_loop, (void)digest;
  return true;
}

int64_t
ncx_graph_longest (const struct ncx_graph_loop *graph_loop, int64_t time)
{
  (void)graph_loop;
  return time;
}

struct ncx_reading
ncx_graph_meter (bool drains)
{
  return ncx_launch_meter (drains);
}

enum ncx_way
ncx_graph_choose_way (struct ncx_rhythm *rhythm, int64_t work, int64_t ahead)
{
  return ncx_ways_note (ncx_launch_meter, rhythm, work, ahead);
}

void
ncx_graph_fetch_all (void)
{
}

bool
ncx_graph_meets_field (const struct ncx_graph *graph)
{
  (void)graph;
  return false;
}

bool
ncx_graph_inspect_own (struct ncx_graph *graph,
                       const struct ncx_graph_loop_call *calls, int count)
{
  (void)graph, (void)calls, (void)count;
  return false;
}

void
ncx_graph_divide (struct ncx_graph *graph)
{
  (void)graph;
}

void
ncx_graph_plan_connect (struct ncx_graph_plan *plan)
{
  (void)plan;
}

bool
ncx_graph_begin_call (struct ncx_graph_plan *plan,
                      const struct ncx_layout_schedule *schedule)
{
  (void)plan, (void)schedule;
  return true;
}

void
ncx_graph_end_calls (const struct ncx_graph_plan *plan)
{
  (void)plan;
}

void
ncx_layout_schedule_exchange (const struct ncx_layout_schedule *schedule,
                              uint32_t pause)
{
  (void)schedule, (void)pause;
}

void
ncx_graph_meet (const struct ncx_graph *graph)
{
  (void)graph;
}

void
ncx_graph_line_up (size_t count, size_t *starts)
{
  starts[0] = 0;
  starts[1] = count;
}

void
ncx_graph_share (void *items, const size_t *starts, size_t size)
{
  (void)items, (void)starts, (void)size;
}

void
ncx_graph_reduce (void *part, size_t size,
                  void (*fold) (const void *, void *, const void *),
                  const void *context)
{
  (void)part, (void)size, (void)fold, (void)context;
}

int64_t
ncx_graph_merge_errors (int64_t error)
{
  return error;
}

void
ncx_graph_plan_gather (const struct ncx_graph_plan *plan,
                       struct ncx_extent bytes, bool is_unsure)
{
  (void)plan, (void)bytes, (void)is_unsure;
}

uint64_t
ncx_graph_digest_home (const struct ncx_graph *graph, struct ncx_extent bytes)
{
  (void)graph, (void)bytes;
  return 0;
}
