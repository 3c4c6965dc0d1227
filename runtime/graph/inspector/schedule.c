/* Making a schedule from the levels of a loop's trips, in linear time.  The
   trips are sorted by level.  A wide level becomes a phase for all threads,
   and a series of thin ones a phase for one.  The wiring is copied, so that a
   later call can tell whether the schedule still holds.  */

#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "graph/inspector/schedule.h"

enum
{
  /* Bytes of wiring that are worth comparing, per operation of the loop.  */
  WIRING_PER_OPERATION = 16,
  PILOT_SHARE = 256,
  LEAST_PILOT = 64,
  /* A whole inspection takes this many times as long for each trip as a pilot,
     which stays in the cache and sorts and copies nothing.  */
  BEYOND_PILOT = 2
};

/* Returns where each level ends in TRIPS.  */

static uint32_t *
sort_by_level (uint32_t *trips, const struct ncx_inspection *found,
               int64_t count)
{
  uint32_t *next = calloc ((size_t)found->level_count + 1, sizeof *next);
  if (!next)
    return NULL;
  for (int64_t trip = 0; trip < count; trip++)
    next[found->levels[trip] + 1]++;
  for (uint32_t level = 1; level < found->level_count; level++)
    next[level] += next[level - 1];
  for (int64_t trip = 0; trip < count; trip++)
    trips[next[found->levels[trip]]++] = (uint32_t)trip;
  return next;
}

/* Returns how many trips are shared among threads.  */

static int64_t
merge_thin_levels (struct ncx_schedule *schedule, const uint32_t *ends,
                   uint32_t level_count, int cost)
{
  int64_t shared = 0;
  for (uint32_t level = 0; level < level_count; level++)
    {
      int64_t width = ends[level] - (level ? ends[level - 1] : 0);
      bool is_wide = width > 1 && width * cost >= ncx_settings.min_work;
      if (is_wide || !level
          || schedule->phases[schedule->phase_count - 1].is_shared)
        schedule->phase_count++;
      schedule->phases[schedule->phase_count - 1]
          = (struct ncx_phase){ ends[level], is_wide };
      shared += is_wide ? width : 0;
    }
  return shared;
}

static enum ncx_fallback
make_phases (struct ncx_schedule *schedule,
             const struct ncx_inspected_call *call,
             const struct ncx_inspection *found)
{
  schedule->trips = calloc ((size_t)call->count, sizeof *schedule->trips);
  schedule->phases = calloc (found->level_count, sizeof *schedule->phases);
  uint32_t *ends = schedule->trips && schedule->phases
                       ? sort_by_level (schedule->trips, found, call->count)
                       : NULL;
  if (!ends)
    return NCX_FALLBACK_MEMORY;
  int64_t shared = merge_thin_levels (schedule, ends, found->level_count,
                                      call->inspected->cost);
  free (ends);
  if (found->level_count == 1)
    {
      free (schedule->trips);
      schedule->trips = NULL;
    }
  return 2 * shared > call->count ? NCX_FALLBACK_NONE : NCX_FALLBACK_COSTLY;
}

static bool
is_covered (const struct ncx_schedule *schedule, struct ncx_extent extent)
{
  for (int i = 0; i < schedule->wiring_count; i++)
    if (schedule->wiring[i].extent.low <= extent.low
        && extent.high <= schedule->wiring[i].extent.high)
      return true;
  return extent.low == extent.high;
}

static enum ncx_fallback
add_snapshot (struct ncx_schedule *schedule,
              const struct ncx_inspected_call *call, struct ncx_extent extent)
{
  size_t size = extent.high - extent.low;
  if (size / WIRING_PER_OPERATION
      > (size_t)(call->count * call->inspected->cost))
    return NCX_FALLBACK_COSTLY;
  if (!ncx_storage_is_accessible (extent.low, size, false))
    return NCX_FALLBACK_UNBOUNDED;
  void *bytes = malloc (size);
  if (!bytes)
    return NCX_FALLBACK_MEMORY;
  schedule->wiring[schedule->wiring_count++] = (struct ncx_wiring_copy){
    extent, memcpy (bytes, (const void *)extent.low, size)
  };
  return NCX_FALLBACK_NONE;
}

/* In program order, so that a table is compared before those it leads to.  */

static enum ncx_fallback
copy_wiring (struct ncx_schedule *schedule,
             const struct ncx_inspected_call *call,
             const struct ncx_inspection *found)
{
  int count = call->inspected->access_count;
  schedule->wiring = calloc ((size_t)count, sizeof *schedule->wiring);
  enum ncx_fallback why
      = schedule->wiring ? NCX_FALLBACK_NONE : NCX_FALLBACK_MEMORY;
  for (int i = 0; i < count && !why; i++)
    if (ncx_inspected_accesses (call->inspected)[i].role
            == NCX_INSPECTED_WIRING
        && !is_covered (schedule, found->hulls[i]))
      why = add_snapshot (schedule, call, found->hulls[i]);
  return why;
}

enum ncx_fallback
ncx_schedule_make (struct ncx_schedule *schedule,
                   const struct ncx_inspected_call *call, int lines[2])
{
  struct ncx_inspection found = { 0 };
  enum ncx_fallback why = ncx_inspected_inspect (call, &found);
  if (!why)
    why = make_phases (schedule, call, &found);
  if (!why)
    why = copy_wiring (schedule, call, &found);
  memcpy (lines, found.lines, sizeof found.lines);
  ncx_inspection_release (&found);
  return why;
}

bool
ncx_inspected_run_pilot (const struct ncx_inspected_call *call,
                         int64_t *forecast)
{
  struct ncx_inspected_call pilot = *call;
  struct ncx_inspection found = { 0 };
  pilot.count = call->count / PILOT_SHARE + LEAST_PILOT;
  int64_t start = ncx_clock ();
  bool is_chain = pilot.count < call->count
                  && !ncx_inspected_inspect (&pilot, &found)
                  && found.level_count > pilot.count - pilot.count / 8;
  *forecast
      = BEYOND_PILOT * (ncx_clock () - start) * call->count / pilot.count + 1;
  ncx_inspection_release (&found);
  return is_chain;
}

void
ncx_schedule_release (struct ncx_schedule *schedule)
{
  for (int i = 0; i < schedule->wiring_count; i++)
    free (schedule->wiring[i].bytes);
  free (schedule->wiring);
  free (schedule->trips);
  free (schedule->phases);
  *schedule = (struct ncx_schedule){ 0 };
}
