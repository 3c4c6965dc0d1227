/* The collective steps that a graph's layout asks of the mpi target
   (graph/layout/target.h): checking that all ranks have made the same
   decision, and making memory current first.  Dividing a graph is in
   graph/ranks.  */

#include "graph/layout/target.h"
#include "mpi/world/collective.h"
#include "mpi/gains.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/world/world.h"
#include "targets/threads/launch.h"

int
ncx_graph_rank_count (void)
{
  return ncx_world.size == 1 || ncx_region_is_spreading () ? ncx_world.size
                                                           : 0;
}

int
ncx_graph_rank (void)
{
  return ncx_world.rank;
}

static void
fold_greatest (const void *context, void *into, const void *later)
{
  (void)context;
  uint64_t *pair = into;
  const uint64_t *other = later;
  for (int i = 0; i < 2; i++)
    pair[i] = pair[i] > other[i] ? pair[i] : other[i];
}

static void
compare (const struct ncx_graph_loop *graph_loop, uint64_t pair[2])
{
  ncx_world_step (graph_loop->line, ncx_graph_loop_file (graph_loop),
                  graph_loop->line);
  ncx_collective_reduce (pair, 2 * sizeof *pair, fold_greatest, NULL);
}

/* Replace each of PAIR by the greatest of all ranks'.  If they have diverged,
   rank 0 is then alone.  */

static void
find_greatest (const struct ncx_graph_loop *graph_loop, uint64_t pair[2])
{
  if (ncx_world.size == 1)
    return;
  ncx_message_blame (ncx_graph_loop_file (graph_loop),
                     graph_loop->region_line);
  NCX_RESCUABLE (compare (graph_loop, pair));
}

/* A rank that is left alone finds that the ranks disagreed.  */

bool
ncx_graph_agree (const struct ncx_graph_loop *graph_loop, uint64_t digest)
{
  uint64_t pair[2] = { digest, ~digest };
  int ranks = ncx_world.size;
  find_greatest (graph_loop, pair);
  return ncx_world.size == ranks && pair[0] == ~pair[1];
}

int64_t
ncx_graph_longest (const struct ncx_graph_loop *graph_loop, int64_t time)
{
  uint64_t pair[2] = { time };
  find_greatest (graph_loop, pair);
  return (int64_t)pair[0];
}

struct ncx_reading
ncx_graph_meter (bool drains)
{
  return ncx_world.size == 1 ? ncx_launch_meter (drains)
                             : ncx_gains_meter (drains);
}

enum ncx_way
ncx_graph_choose_way (struct ncx_rhythm *rhythm, int64_t work, int64_t ahead)
{
  return ncx_world.size == 1
             ? ncx_ways_note (ncx_launch_meter, rhythm, work, ahead)
             : ncx_gains_choose_way (rhythm, work, ahead);
}

/* The digest of a finished plan is odd, and that of a failed one is 0.  */

void
ncx_graph_meet (const struct ncx_graph *graph)
{
  if (ncx_graph_agree (graph->calls->graph_loop, 2))
    return;
  graph->arena->is_failure_known = true;
  ncx_arena_fail (graph->arena, NCX_FALLBACK_MEMORY, 0, 0);
}

static void
fold_counts (const void *context, void *into, const void *later)
{
  (void)context;
  for (int rank = 0; rank < ncx_world.size; rank++)
    ((size_t *)into)[rank] += ((const size_t *)later)[rank];
}

void
ncx_graph_line_up (size_t count, size_t *starts)
{
  memset (starts, 0, (ncx_world.size + 1) * sizeof *starts);
  starts[ncx_world.rank + 1] = count;
  ncx_collective_reduce (starts + 1, ncx_world.size * sizeof *starts,
                         fold_counts, NULL);
  for (int rank = 0; rank < ncx_world.size; rank++)
    starts[rank + 1] += starts[rank];
}

void
ncx_graph_share (void *items, const size_t *starts, size_t size)
{
  struct iovec iovecs[ncx_world.size];
  struct ncx_message messages[ncx_world.size];
  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      size_t first = starts[rank], bytes = (starts[rank + 1] - first) * size;
      iovecs[rank] = (struct iovec){ (char *)items + first * size, bytes };
      messages[rank] = (struct ncx_message){ .iovecs = &iovecs[rank],
                                             .count = bytes > 0,
                                             .bytes = (int64_t)bytes };
    }
  ncx_collective_gather (messages);
}

void
ncx_graph_reduce (void *part, size_t size, ncx_folder *fold,
                  const void *context)
{
  ncx_collective_reduce (part, size, fold, context);
}

int64_t
ncx_graph_merge_errors (int64_t error)
{
  uint64_t pair[2] = { error };
  ncx_collective_reduce (pair, sizeof pair, fold_greatest, NULL);
  return (int64_t)pair[0];
}

void
ncx_graph_fetch_all (void)
{
  if (ncx_world.size == 1)
    return;
  ncx_pending_flush ();
  ncx_share_all (false);
}

bool
ncx_graph_meets_field (const struct ncx_graph *graph)
{
  for (int i = 0; i < graph->area_count; i++)
    {
      struct ncx_extent extent = graph->areas[i].extent;
      struct ncx_segment addresses = ncx_addresses (extent.low, extent.high);
      for (const struct ncx_array *array = ncx_array_find (addresses); array;
           array = ncx_array_find_next (array, addresses))
        if (array->is_field)
          return true;
    }
  return false;
}
