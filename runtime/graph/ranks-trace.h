/* What each trip of a sweep may touch, as its inspector told it.  */

#ifndef NCX_GRAPH_RANKS_TRACE_H
#define NCX_GRAPH_RANKS_TRACE_H

#include "core/profile.h"
#include "core/storage.h"
#include "ncx-abi-graph.h"

struct ncx_homes;

/* The occurrences of one access, or of several that lie side by side.  */
struct ncx_track
{
  int role, size, line;
  int64_t count;
  /* Occurrence K is at ADDRESSES[K] or, without them, at ORIGIN + K * STRIDE.
     In either case STRIDE divides all distances from ORIGIN.  */
  uintptr_t origin, *addresses;
  int64_t stride, capacity;
  uint32_t *starts; /* Each trip's first occurrence; NULL if it has one.  */
  struct ncx_extent hull;
  /* The hull lies in one heap block, in static storage or on the stack, so it
     meets the same objects on every rank.  */
  bool is_contained;
  void *values; /* Of wiring, by occurrence.  */

  /* Set by planning.  */
  bool travels;            /* It touches what a spread sweep writes.  */
  struct ncx_homes *homes; /* Of all that it touches, or NULL.  */
};

struct ncx_sweep_trace
{
  int64_t trips;
  struct ncx_track *tracks;
  int count;
  int lines[2]; /* To blame for a failure.  */
};

#define NCX_FOR_EACH_TRACK(track, trace)                                      \
  for (struct ncx_track *track = (trace)->tracks;                             \
       track != (trace)->tracks + (trace)->count; track++)

static inline bool
ncx_track_writes (const struct ncx_track *track)
{
  return track->role == NCX_SWEEP_WRITE || track->role == NCX_SWEEP_TERM;
}

/* The first occurrence in TRIP, which may be one past the last trip.  */
static inline int64_t
ncx_track_start (const struct ncx_track *track, int64_t trip)
{
  return track->starts ? track->starts[trip] : trip;
}

static inline uintptr_t
ncx_track_address (const struct ncx_track *track, int64_t occurrence)
{
  return track->addresses
             ? track->addresses[occurrence]
             : track->origin + (uintptr_t)(occurrence * track->stride);
}

/* Might A and B share a byte?  Members of one array of structures do not.  */
bool ncx_tracks_may_meet (const struct ncx_track *a,
                          const struct ncx_track *b);

/* The first track of TRACE that may write a byte of TRACK, or NULL.  */
const struct ncx_track *
ncx_sweep_trace_find_writer (const struct ncx_sweep_trace *trace,
                             const struct ncx_track *track);

/* Fill in TRACE, which must be released in any case.  */
enum ncx_fallback ncx_sweep_trace_make (struct ncx_sweep_trace *trace,
                                        const struct ncx_sweep *sweep,
                                        ncx_sweep_kernel *inspect,
                                        const int64_t *args, int64_t trips);
void ncx_sweep_trace_release (struct ncx_sweep_trace *trace);

/* Is the wiring what it was?  */
bool ncx_sweep_trace_holds (const struct ncx_sweep_trace *trace);

/* Is it plain from the strides that no two trips conflict?  */
bool ncx_sweep_trace_is_independent (const struct ncx_sweep_trace *trace);

#endif
