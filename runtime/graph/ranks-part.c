/* A rank's trips and messages.

   A trip's phase is no earlier than that of any earlier trip it conflicts
   with, and later if it reads from another rank what that trip wrote.  Within
   a phase trips keep their order.  A value is sent as soon as it is final,
   once to each rank that reads it.  A trip that runs on several ranks spoils
   their copies of foreign elements, but no later read comes before the next
   message.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "graph/ranks-system.h"
#include "mpi/world.h"

enum
{
  /* In operations.  */
  PHASE_COST = 2000,
  VALUE_COST = 8
};

/* One more than the last phase that wrote an element, and that touched it.  */
struct history
{
  uint32_t written, touched;
};

/* Bytes that pass between this rank and PEER.  */
struct value
{
  uint32_t phase;
  int peer;
  bool is_sent;
  int size;
  int64_t order; /* Alike on all ranks, as addresses are not.  */
  uintptr_t address;
};

/* A run of bytes, with one home, that the present trip touches.  */
struct use
{
  const struct ncx_homes *homes;
  uintptr_t address;
  int64_t element;
  int size, owner;
  bool writes, conflicts;
};

#define LIST(type)                                                            \
  struct                                                                      \
  {                                                                           \
    __typeof__ (type) *at;                                                    \
    int64_t count, capacity;                                                  \
  }

#define PUSH(list, ...)                                                       \
  ((list).at = (list).count < (list).capacity                                 \
                   ? (list).at                                                \
                   : ncx_reallocate ((list).at,                               \
                                     (list).capacity = 2 * (list).count + 64, \
                                     sizeof *(list).at),                      \
   (list).at[(list).count++] = (__VA_ARGS__))

struct planner
{
  const struct ncx_rank_system *system;
  const struct ncx_sweep_trace *trace;
  struct ncx_rank_part *part;
  bool *conflicts;           /* By track: the sweep itself may write there.  */
  struct history *histories; /* By element; NULL if nothing is read back.  */
  LIST (struct use) uses;
  LIST (int) ranks; /* That run the present trip.  */
  LIST (struct value) values;
  LIST (uint32_t) trips, phases; /* Of this rank.  */
  LIST (int64_t) loads;          /* Trips, by phase and rank.  */
  int64_t crossed;
};

static void
add_rank (struct planner *planner, int rank)
{
  for (int64_t i = 0; i < planner->ranks.count; i++)
    if (planner->ranks.at[i] == rank)
      return;
  PUSH (planner->ranks, rank);
}

static void
add_uses (struct planner *planner, const struct ncx_track *track,
          uintptr_t address)
{
  const struct ncx_homes *homes
      = ncx_rank_system_homes (planner->system, track, address);
  if (!homes)
    return;
  uintptr_t end = address + track->size < homes->extent.high
                      ? address + track->size
                      : homes->extent.high;
  for (int64_t element = ncx_homes_element (homes, address); address < end;
       element++)
    {
      uintptr_t next = homes->extent.low + (element + 1) * homes->unit;
      struct use use = { homes,
                         address,
                         homes->first + element,
                         (int)((next < end ? next : end) - address),
                         homes->owners[element],
                         ncx_track_writes (track),
                         planner->conflicts[track - planner->trace->tracks] };
      if (use.owner != NCX_NONE)
        PUSH (planner->uses, use);
      if (use.writes)
        add_rank (planner, use.owner);
      address = next;
    }
}

static void
list_uses (struct planner *planner, int64_t trip)
{
  planner->uses.count = planner->ranks.count = 0;
  NCX_FOR_EACH_TRACK (track, planner->trace)
  if (track->travels)
    for (int64_t k = ncx_track_start (track, trip);
         k < ncx_track_start (track, trip + 1); k++)
      add_uses (planner, track, ncx_track_address (track, k));
  if (planner->ranks.count == 0)
    add_rank (planner, (int)(trip % ncx_world.size));
}

static bool
crosses (const struct planner *planner, const struct use *use)
{
  return planner->ranks.count > 1 || planner->ranks.at[0] != use->owner;
}

/* The first phase in which other ranks can have what USE reads.  */

static uint32_t
arrival (const struct planner *planner, const struct use *use)
{
  return planner->histories && use->conflicts
             ? planner->histories[use->element].written
             : 0;
}

static uint32_t
find_phase (const struct planner *planner)
{
  uint32_t after = 1;
  for (int64_t i = 0; planner->histories && i < planner->uses.count; i++)
    {
      const struct use *use = &planner->uses.at[i];
      uint32_t least = use->writes
                           ? planner->histories[use->element].touched
                           : arrival (planner, use) + crosses (planner, use);
      after = least > after ? least : after;
    }
  return after - 1;
}

static void
record (struct planner *planner, const struct use *use, uint32_t phase)
{
  struct history *history = &planner->histories[use->element];
  if (use->conflicts && history->touched <= phase)
    history->touched = phase + 1;
  if (use->writes)
    history->written = phase + 1;
}

static void
digest (struct planner *planner, int64_t number)
{
  planner->part->digest
      = (planner->part->digest + (uint64_t)number + 1) * 0x9e3779b97f4a7c15u;
}

/* Have what USE reads, as far as any sweep writes it, sent to READER.  */

static void
fetch (struct planner *planner, const struct use *use, int reader)
{
  const struct ncx_homes *homes = use->homes;
  int64_t at = (int64_t)(use->address - homes->extent.low), end;
  bool is_sent = use->owner == ncx_world.rank;
  for (int64_t stop = at + use->size; at < stop; at = end)
    {
      if (ncx_homes_find (homes, at, &end) == NCX_NONE)
        continue;
      struct value value = { arrival (planner, use),
                             is_sent ? reader : use->owner,
                             is_sent,
                             (int)(ncx_least (end, stop) - at),
                             use->element << 32 | at % homes->unit,
                             homes->extent.low + at };
      digest (planner, value.order + value.phase + reader);
      planner->crossed++;
      if (is_sent || reader == ncx_world.rank)
        PUSH (planner->values, value);
    }
}

static void
assign (struct planner *planner, int64_t trip, uint32_t phase, int rank)
{
  while (planner->loads.count < ((int64_t)phase + 1) * ncx_world.size)
    PUSH (planner->loads, 0);
  planner->loads.at[(int64_t)phase * ncx_world.size + rank]++;
  digest (planner, (int64_t)phase * ncx_world.size + rank);
  if (rank != ncx_world.rank)
    return;
  PUSH (planner->trips, (uint32_t)trip);
  PUSH (planner->phases, phase);
}

static void
plan_trip (struct planner *planner, int64_t trip)
{
  list_uses (planner, trip);
  const struct use *first = planner->uses.at, *use;
  const struct use *end = first + planner->uses.count;
  uint32_t phase = find_phase (planner);
  bool is_cut = false;
  for (int64_t i = 0; i < planner->ranks.count; i++)
    {
      int rank = planner->ranks.at[i];
      assign (planner, trip, phase, rank);
      for (use = first; use != end; use++)
        if (use->owner != rank)
          {
            is_cut = true;
            if (!use->writes)
              fetch (planner, use, rank);
          }
    }
  planner->part->cut += is_cut;
  for (use = first; planner->histories && use != end; use++)
    record (planner, use, phase);
}

static void
sort_trips (const struct planner *planner)
{
  struct ncx_rank_part *part = planner->part;
  part->trips
      = ncx_allocate ((size_t)planner->trips.count + 1, sizeof *part->trips);
  part->ends = ncx_allocate (part->phase_count, sizeof *part->ends);
  for (uint32_t phase = 1; phase < part->phase_count; phase++)
    part->ends[phase]
        = part->ends[phase - 1]
          + (uint32_t)planner->loads
                .at[(int64_t)(phase - 1) * ncx_world.size + ncx_world.rank];
  for (int64_t i = 0; i < planner->trips.count; i++)
    part->trips[part->ends[planner->phases.at[i]]++] = planner->trips.at[i];
}

static int
compare_messages (const struct value *a, const struct value *b)
{
  if (a->phase != b->phase)
    return a->phase < b->phase ? -1 : 1;
  return a->is_sent != b->is_sent ? a->is_sent - b->is_sent
                                  : a->peer - b->peer;
}

static int
compare_values (const void *first, const void *second)
{
  const struct value *a = first, *b = second;
  int order = compare_messages (a, b);
  return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* Add VALUE, which follows BEFORE, without the bytes that are there already.
 */

static void
add_value (struct ncx_parcel *parcel, const struct value *value,
           const struct value *before)
{
  if (parcel->count && before->order >> 32 == value->order >> 32)
    {
      struct iovec *last = &parcel->parts[parcel->count - 1];
      uintptr_t end = (uintptr_t)last->iov_base + last->iov_len;
      if (value->address <= end)
        {
          int64_t more
              = ncx_most ((int64_t)(value->address + value->size - end), 0);
          last->iov_len += (size_t)more;
          parcel->bytes += more;
          return;
        }
    }
  ncx_parcel_add (parcel, value->address, value->size);
}

static void
make_crossings (const struct planner *planner)
{
  struct value *values = planner->values.at;
  LIST (struct ncx_crossing) all = { 0 };
  if (values)
    qsort (values, (size_t)planner->values.count, sizeof *values,
           compare_values);
  for (int64_t i = 0; i < planner->values.count; i++)
    {
      const struct value *value = &values[i], *before = value - (i > 0);
      if (i == 0 || compare_messages (before, value))
        PUSH (all, (struct ncx_crossing){ .phase = value->phase,
                                          .peer = value->peer,
                                          .is_sent = value->is_sent });
      add_value (&all.at[all.count - 1].parcel, value, before);
    }
  planner->part->crossings = all.at;
  planner->part->crossing_count = all.count;
}

static int64_t
find_span (const struct planner *planner, int64_t trip_cost)
{
  int64_t span = planner->crossed * VALUE_COST / ncx_world.size;
  for (int64_t at = 0; at < planner->loads.count; at += ncx_world.size)
    {
      int64_t most = 0;
      for (int rank = 0; rank < ncx_world.size; rank++)
        most = ncx_most (most, planner->loads.at[at + rank]);
      span += most * trip_cost + (planner->crossed ? PHASE_COST : 0);
    }
  return span;
}

static void
find_conflicts (struct planner *planner)
{
  const struct ncx_sweep_trace *trace = planner->trace;
  planner->conflicts = ncx_allocate ((size_t)trace->count, sizeof (bool));
  NCX_FOR_EACH_TRACK (track, trace)
  {
    bool conflicts = ncx_sweep_trace_find_writer (trace, track) != NULL;
    planner->conflicts[track - trace->tracks] = conflicts;
    if (conflicts && !ncx_track_writes (track) && !planner->histories
        && !planner->part->is_independent)
      planner->histories = ncx_allocate ((size_t)planner->system->elements,
                                         sizeof (struct history));
  }
}

void
ncx_rank_part_make (const struct ncx_rank_system *system,
                    struct ncx_rank_sweep *member)
{
  struct ncx_rank_part *part = &member->part;
  struct planner planner
      = { .system = system, .trace = &member->trace, .part = part };
  part->is_independent = ncx_sweep_trace_is_independent (&member->trace);
  find_conflicts (&planner);
  for (int64_t trip = 0; trip < member->trace.trips; trip++)
    plan_trip (&planner, trip);
  part->phase_count = (uint32_t)(planner.loads.count / ncx_world.size);
  part->span = find_span (&planner, member->sweep->cost);
  sort_trips (&planner);
  make_crossings (&planner);
  free (planner.conflicts);
  free (planner.histories);
  free (planner.uses.at);
  free (planner.ranks.at);
  free (planner.values.at);
  free (planner.trips.at);
  free (planner.phases.at);
  free (planner.loads.at);
}

void
ncx_rank_part_release (struct ncx_rank_part *part)
{
  for (int64_t i = 0; i < part->crossing_count; i++)
    free (part->crossings[i].parcel.parts);
  free (part->crossings);
  free (part->trips);
  free (part->ends);
  *part = (struct ncx_rank_part){ 0 };
}
