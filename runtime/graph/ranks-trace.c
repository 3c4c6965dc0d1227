/* Recording a sweep's addresses.  An access that moves evenly takes no
   memory.  */

#include "graph/ranks-trace.h"

#include <stdlib.h>
#include <string.h>

#include "graph/mapped.h"
#include "graph/schedule.h"
#include "mpi/array.h"

struct tracer
{
  struct ncx_listener listener; /* First, for ncx_sweep_note.  */
  struct ncx_sweep_trace *trace;
  enum ncx_fallback failure;
  int64_t trip;
  int64_t reads, next_check; /* Of wiring.  */
  struct ncx_mapped mapped;
};

static int64_t
common_divisor (int64_t a, int64_t b)
{
  while (b)
    {
      int64_t rest = a % b;
      a = b;
      b = rest;
    }
  return llabs (a);
}

bool
ncx_tracks_may_meet (const struct ncx_track *a, const struct ncx_track *b)
{
  if (!ncx_extent_overlaps (a->hull, b->hull))
    return false;
  int64_t period = common_divisor (a->stride, b->stride);
  if (period == 0)
    return true;
  int64_t ahead = ncx_floor_modulo ((int64_t)(b->origin - a->origin), period);
  return ahead < a->size || period - ahead < b->size;
}

const struct ncx_track *
ncx_sweep_trace_find_writer (const struct ncx_sweep_trace *trace,
                             const struct ncx_track *track)
{
  NCX_FOR_EACH_TRACK (writer, trace)
  if (ncx_track_writes (writer) && ncx_tracks_may_meet (writer, track))
    return writer;
  return NULL;
}

static bool
fail (struct tracer *tracer, enum ncx_fallback why)
{
  tracer->failure = why;
  return false;
}

/* Give TRACK room for one more address.  */

static bool
grow (struct ncx_track *track)
{
  int64_t capacity = 2 * track->count + 64;
  uintptr_t *more
      = capacity > UINT32_MAX
            ? NULL
            : reallocarray (track->addresses, (size_t)capacity, sizeof *more);
  if (!more)
    return false;
  for (int64_t k = 0; !track->addresses && k < track->count; k++)
    more[k] = ncx_track_address (track, k);
  track->addresses = more;
  track->capacity = capacity;
  return true;
}

static bool
append_unevenly (struct ncx_track *track, uintptr_t address)
{
  if (track->count >= track->capacity && !grow (track))
    return false;
  int64_t distance = (int64_t)(address - track->origin);
  int64_t stride = llabs (track->stride);
  if (!stride
      || (stride & (stride - 1) ? distance % stride : distance & (stride - 1)))
    track->stride = common_divisor (distance, stride);
  track->addresses[track->count] = address;
  return true;
}

static bool
append (struct ncx_track *track, uintptr_t address)
{
  if (track->count == 0)
    track->hull.low = track->origin = address;
  else if (track->count == 1)
    track->stride = (int64_t)(address - track->origin);
  else if ((track->addresses
            || address != ncx_track_address (track, track->count))
           && !append_unevenly (track, address))
    return false;
  if (address < track->hull.low)
    track->hull.low = address;
  if (address + track->size > track->hull.high)
    track->hull.high = address + track->size;
  track->count++;
  return true;
}

static bool
end_trip (struct tracer *tracer)
{
  int64_t done = ++tracer->trip;
  NCX_FOR_EACH_TRACK (track, tracer->trace)
  {
    if (track->role == NCX_SWEEP_FIXED || track->role == NCX_SWEEP_SUM
        || (!track->starts && track->count == done))
      continue;
    if (!track->starts)
      {
        track->starts
            = calloc ((size_t)tracer->trace->trips + 1, sizeof (uint32_t));
        for (int64_t trip = 0; track->starts && trip < done; trip++)
          track->starts[trip] = (uint32_t)trip;
      }
    if (!track->starts || track->count > UINT32_MAX)
      return fail (tracer, NCX_FALLBACK_MEMORY);
    track->starts[done] = (uint32_t)track->count;
  }
  return true;
}

static bool
wiring_is_fixed (struct tracer *tracer)
{
  struct ncx_sweep_trace *trace = tracer->trace;
  NCX_FOR_EACH_TRACK (track, trace)
  {
    const struct ncx_track *writer
        = track->role <= NCX_SWEEP_WIRING
              ? ncx_sweep_trace_find_writer (trace, track)
              : NULL;
    if (writer)
      {
        trace->lines[0] = writer->line;
        trace->lines[1] = track->line;
        return fail (tracer, NCX_FALLBACK_OVERLAP);
      }
  }
  return true;
}

/* An inspector that reads what earlier trips would have changed may never
   end, so that is looked for at growing intervals.  */

static bool
may_read (struct tracer *tracer, uintptr_t address, int size)
{
  if (!ncx_mapped_has (&tracer->mapped, address, (size_t)size))
    return fail (tracer, NCX_FALLBACK_UNBOUNDED);
  if (++tracer->reads < tracer->next_check)
    return true;
  tracer->next_check *= 2;
  return wiring_is_fixed (tracer);
}

/* The read of a `+=' is left out: only the home of its place needs it.  */

static bool
note (struct ncx_listener *listener, int access, uintptr_t address)
{
  struct tracer *tracer = (struct tracer *)listener;
  if (access == NCX_NONE)
    return end_trip (tracer);
  struct ncx_track *track = &tracer->trace->tracks[access];
  if (track->role == NCX_SWEEP_SUM)
    return true;
  if (address >= NCX_FAR)
    return fail (tracer, NCX_FALLBACK_UNBOUNDED);
  if (!append (track, address))
    return fail (tracer, NCX_FALLBACK_MEMORY);
  return track->role != NCX_SWEEP_WIRING
         || may_read (tracer, address, track->size);
}

static bool
is_even (const struct ncx_track *track)
{
  return !track->addresses && !track->starts;
}

/* Let TRACK stand for OTHER too, if their bytes make one run in each trip.  */

static bool
absorb (struct ncx_track *track, const struct ncx_track *other)
{
  struct ncx_extent mine = { track->origin, track->origin + track->size };
  struct ncx_extent theirs = { other->origin, other->origin + other->size };
  struct ncx_extent both = ncx_extent_join (mine, theirs);
  if (!is_even (track) || !is_even (other) || track->role != other->role
      || track->stride != other->stride || mine.low > theirs.high
      || theirs.low > mine.high
      || both.high - both.low > (uintptr_t)llabs (track->stride))
    return false;
  track->origin = both.low;
  track->size = (int)(both.high - both.low);
  track->hull = ncx_extent_join (track->hull, other->hull);
  return true;
}

static void
drop (struct ncx_sweep_trace *trace, int number)
{
  struct ncx_track *track = &trace->tracks[number];
  free (track->addresses);
  free (track->starts);
  free (track->values);
  memmove (track, track + 1,
           (size_t)(--trace->count - number) * sizeof *track);
}

/* The caller itself makes the fixed reads, afresh each time.  */

static void
condense (struct ncx_sweep_trace *trace)
{
  struct ncx_track *tracks = trace->tracks;
  for (int i = trace->count - 1; i >= 0; i--)
    if (tracks[i].count == 0 || tracks[i].role == NCX_SWEEP_FIXED)
      drop (trace, i);
  for (int i = 0; i < trace->count; i++)
    for (int j = i + 1; j < trace->count; j++)
      if (absorb (&tracks[i], &tracks[j]))
        {
          drop (trace, j);
          j = i;
        }
}

static bool
is_contained (struct ncx_extent hull)
{
  struct ncx_extent block;
  if (ncx_storage_find (hull.low, &block))
    return hull.high <= block.high;
  return ncx_address_is_on_stack (hull.low)
         || (ncx_address_is_static (hull.low)
             && ncx_address_is_static (hull.high - 1));
}

/* The occurrences of TRACK that lie in one run of memory, from any one on.  */

static int64_t
run_length (const struct ncx_track *track)
{
  return !track->addresses && track->stride == track->size ? track->count : 1;
}

static bool
keep_values (struct ncx_track *track)
{
  char *to = track->values = malloc ((size_t)(track->count * track->size));
  int64_t run = run_length (track);
  for (int64_t k = 0; to && k < track->count; k += run)
    to = mempcpy (to, (const void *)ncx_track_address (track, k),
                  (size_t)(run * track->size));
  return to != NULL;
}

static bool
has_kept_values (const struct ncx_track *track)
{
  int64_t run = run_length (track);
  for (int64_t k = 0; k < track->count; k += run)
    if (memcmp ((const char *)track->values + k * track->size,
                (const void *)ncx_track_address (track, k),
                (size_t)(run * track->size))
        != 0)
      return false;
  return true;
}

enum ncx_fallback
ncx_sweep_trace_make (struct ncx_sweep_trace *trace,
                      const struct ncx_sweep *sweep, ncx_sweep_kernel *inspect,
                      const int64_t *args, int64_t trips)
{
  const struct ncx_sweep_access *accesses = ncx_sweep_accesses (sweep);
  *trace = (struct ncx_sweep_trace){
    .trips = trips,
    .tracks = calloc ((size_t)sweep->access_count, sizeof *trace->tracks),
    .lines = { sweep->line, sweep->line }
  };
  if (!trace->tracks)
    return NCX_FALLBACK_MEMORY;
  for (int i = 0; i < sweep->access_count; i++)
    trace->tracks[trace->count++]
        = (struct ncx_track){ .role = accesses[i].role,
                              .size = accesses[i].size,
                              .line = accesses[i].line };

  struct tracer tracer = { .listener = { .batch.end = trips, .note = note },
                           .trace = trace,
                           .next_check = 1024 };
  inspect (args, &tracer.listener.batch);
  if (tracer.failure || !wiring_is_fixed (&tracer))
    return tracer.failure;
  if (tracer.trip != trips)
    return NCX_FALLBACK_GUARD;
  condense (trace);
  NCX_FOR_EACH_TRACK (track, trace)
  {
    track->is_contained = is_contained (track->hull);
    if (track->role == NCX_SWEEP_WIRING && !keep_values (track))
      return NCX_FALLBACK_MEMORY;
  }
  return NCX_FALLBACK_NONE;
}

void
ncx_sweep_trace_release (struct ncx_sweep_trace *trace)
{
  while (trace->count > 0)
    drop (trace, trace->count - 1);
  free (trace->tracks);
  trace->tracks = NULL;
}

bool
ncx_sweep_trace_holds (const struct ncx_sweep_trace *trace)
{
  NCX_FOR_EACH_TRACK (track, trace)
  if (track->values && !has_kept_values (track))
    return false;
  return true;
}

/* Do A and B move together, within a window that no two trips share?  */

static bool
keep_to_their_trip (const struct ncx_track *a, const struct ncx_track *b)
{
  struct ncx_extent both = ncx_extent_join (
      (struct ncx_extent){ a->origin, a->origin + a->size },
      (struct ncx_extent){ b->origin, b->origin + b->size });
  return is_even (a) && is_even (b) && a->stride == b->stride
         && both.high - both.low <= (uintptr_t)llabs (a->stride);
}

bool
ncx_sweep_trace_is_independent (const struct ncx_sweep_trace *trace)
{
  NCX_FOR_EACH_TRACK (writer, trace)
  NCX_FOR_EACH_TRACK (other, trace)
  if (ncx_track_writes (writer) && ncx_tracks_may_meet (writer, other)
      && !keep_to_their_trip (writer, other))
    return false;
  return true;
}
