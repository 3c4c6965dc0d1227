/* The executor of an inspector-executor loop: checking that the wiring is
   unchanged, and running the schedule's phases on the pool.  */

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "graph/errors.h"
#include "graph/inspector/schedule.h"
#include "threads/pool.h"

enum
{
  COMPARED_AT_ONCE = 1 << 16,
  LISTED_AT_ONCE = 1024
};

struct comparison
{
  const struct ncx_wiring_copy *snapshot;
  atomic_bool differs;
};

static void
compare_blocks (void *data, int worker, int64_t first, int64_t end)
{
  (void)worker;
  struct comparison *comparison = data;
  struct ncx_extent extent = comparison->snapshot->extent;
  size_t low = (size_t)first * COMPARED_AT_ONCE;
  size_t high = (size_t)end * COMPARED_AT_ONCE;
  if (high > extent.high - extent.low)
    high = extent.high - extent.low;
  if (memcmp ((const char *)comparison->snapshot->bytes + low,
              (const char *)extent.low + low, high - low)
      != 0)
    comparison->differs = true;
}

/* The ends may have been read only by the inspector, and since been freed.  */

static bool
is_unchanged (const struct ncx_wiring_copy *snapshot)
{
  struct ncx_extent extent = snapshot->extent;
  if (!ncx_storage_is_accessible (extent.low, 1, false)
      || !ncx_storage_is_accessible (extent.high - 1, 1, false))
    return false;
  struct comparison comparison = { .snapshot = snapshot };
  int64_t blocks
      = (int64_t)(extent.high - extent.low - 1) / COMPARED_AT_ONCE + 1;
  if (blocks > 1)
    ncx_pool_share (blocks, false, compare_blocks, &comparison);
  else
    compare_blocks (&comparison, 0, 0, 1);
  return !comparison.differs;
}

bool
ncx_schedule_holds (const struct ncx_schedule *schedule)
{
  for (int i = 0; i < schedule->wiring_count; i++)
    if (!is_unchanged (&schedule->wiring[i]))
      return false;
  return true;
}

struct execution
{
  const struct ncx_inspected_call *call;
  struct ncx_batch phase;
  _Atomic int64_t error;
};

static void
run_trips (void *data, int worker, int64_t first, int64_t end)
{
  (void)worker;
  struct execution *run = data;
  struct ncx_batch batch = run->phase;
  batch.first += first;
  batch.end = run->phase.first + end;
  if (batch.trips || !batch.is_free)
    return ncx_batch_run (run->call->execute, run->call->args, &batch,
                          &run->error);

  uint32_t trips[LISTED_AT_ONCE];
  batch.trips = trips;
  for (int64_t next = batch.first, stop = batch.end; next < stop;)
    {
      batch.first = batch.end = 0;
      while (batch.end < LISTED_AT_ONCE && next < stop)
        trips[batch.end++] = (uint32_t)next++;
      ncx_batch_run (run->call->execute, run->call->args, &batch, &run->error);
    }
}

void
ncx_schedule_run (const struct ncx_schedule *schedule,
                  const struct ncx_inspected_call *call)
{
  int before = errno;
  struct execution run = { .call = call, .phase.trips = schedule->trips };
  for (uint32_t i = 0; i < schedule->phase_count; i++)
    {
      run.phase.is_free = schedule->phases[i].is_shared;
      int64_t width = schedule->phases[i].end - run.phase.first;
      if (schedule->phases[i].is_shared)
        ncx_pool_share (width, false, run_trips, &run);
      else
        run_trips (&run, 0, 0, width);
      run.phase.first += width;
    }
  errno = ncx_error_value (run.error, before);
}

void
ncx_inspected_run_in_order (const struct ncx_inspected_call *call)
{
  int before = errno;
  struct execution run = { .call = call };
  run_trips (&run, 0, 0, call->count);
  errno = ncx_error_value (run.error, before);
}
