/* Each thread opens the next chunk by running its lead-in, under a lock, and
   then does its work.  The chunks then pass a row of stations, each in order.
   At the first they run their tails and add to their sums:

       thread 0:  L0 WWWWWW T0 L2 WWWWWW T2
       thread 1:     L1 WWWWWW T1 L3 WWWWWW T3

   Each further station owns a share of the cache lines that scatters add to
   (terms.c), so as many chunks can be adding as there are owners:

       thread 0:  WWWWWW T A0 A1 A2
       thread 1:   WWWWWW T   A0 A1 A2
       thread 2:    WWWWWW T     A0 A1 A2

   So threads fall into step, and logs stay in the cache that they were written
   to.  A thread whose turn is slow to come parks its chunk for whoever finds
   that it has come, and opens another.  Output is the calling thread's alone.

   Tests: testsuite/ncx.dg/ordered.  */

#include "ordered/pipeline.h"

#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "ordered/terms.h"
#include "profile/profile.h"
#include "threads/pool.h"
#include "threads/wait.h"

enum
{
  CHUNKS_PER_THREAD = 8, /* That may be open together.  */
  /* A chunk should take this many nanoseconds, and for each thread the time in
     which the two locks pass from core to core many times.  */
  CHUNK_TIME = 100000,
  HANDOVER_TIME = 4000,
  CHUNK_BYTES = 256 << 10, /* Of logs, which should stay in the cache.  */
  LAST_SHRINKING = 16, /* The most by which the last chunks are smaller.  */
  SHORT_LOG = 4096,    /* Not worth waiting for, to keep it local.  */
  /* The serial share is judged after so many nanoseconds.  */
  EVIDENCE_TIME = 4000000
};

struct station
{
  _Alignas(
      64) _Atomic int64_t turn; /* The number of the next chunk to pass. */
  int64_t terms;                /* That have been added here.  */
};

struct pipeline
{
  const struct ncx_ordered_call *call;
  ncx_chunk_observer *observer;
  void *data;
  int threads, capacity, owners;
  bool is_brief;                    /* Each thread gets one chunk.  */
  struct station *stations;         /* One more than there are owners.  */
  struct ncx_chunk_record *records; /* CHUNKS_PER_THREAD for each thread.  */
  /* By number, modulo CAPACITY: the chunks that wait with no thread.  */
  struct ncx_chunk_record *_Atomic *parked;

  _Alignas(64) _Atomic int64_t void_from;
  atomic_bool is_over; /* No more chunks are opened.  */

  _Alignas(64) atomic_bool is_opening;
  int64_t opened, next_trip;
  _Atomic int64_t chunk_trips;

  _Alignas(64) struct ncx_ordered_totals totals;
};

static bool
try_lock (atomic_bool *lock)
{
  return !*lock && !atomic_exchange (lock, true);
}

static struct ncx_chunk_record *_Atomic *
place_of (const struct pipeline *pipeline, int64_t number)
{
  return &pipeline->parked[number % pipeline->capacity];
}

/* Run a STAGE of RECORD, and tell the other threads if the loop ends in it. */

static void
run_stage (struct pipeline *pipeline, struct ncx_chunk_record *record,
           enum ncx_ordered_stage stage)
{
  const struct ncx_chunk *chunk = &record->chunk;
  ncx_chunk_run (record, stage);
  if (chunk->outcome != NCX_CHUNK_WHOLE)
    pipeline->is_over = true;
  int64_t known = pipeline->void_from;
  while (chunk->outcome == NCX_CHUNK_VOID && chunk->first < known
         && !atomic_compare_exchange_weak (&pipeline->void_from, &known,
                                           chunk->first))
    continue;
}

static struct ncx_chunk_record *
find_free_record (const struct pipeline *pipeline, int thread)
{
  struct ncx_chunk_record *own
      = &pipeline->records[(size_t)thread * CHUNKS_PER_THREAD];
  for (int k = 0; k < CHUNKS_PER_THREAD; k++)
    if (!own[k].is_in_use)
      return &own[k];
  return NULL;
}

/* The trips of the next chunk, when so many are LEFT.  Chunks shrink at the
   end, to finish together.  */

static int64_t
next_trips (const struct pipeline *pipeline, int64_t left)
{
  int64_t usual = pipeline->chunk_trips;
  if (pipeline->is_brief)
    return ncx_least (usual, left);
  int64_t fair = (left - 1) / pipeline->threads + 1;
  return ncx_least (
      usual,
      ncx_most ((fair + 1) / 2, ncx_least (fair, usual / LAST_SHRINKING)));
}

/* Make RECORD the next chunk and run its lead-in, if that can be done now.  */

static bool
open_chunk (struct pipeline *pipeline, struct ncx_chunk_record *record)
{
  ncx_chunk_prepare (record, pipeline->call);
  if (!try_lock (&pipeline->is_opening))
    return false;
  bool opens = !pipeline->is_over;
  if (opens)
    {
      record->number = pipeline->opened++;
      record->station = 0;
      int64_t first = pipeline->next_trip;
      int64_t left = pipeline->call->binding.points - first;
      pipeline->next_trip += next_trips (pipeline, left);
      record->is_in_use = true;
      record->chunk.void_from = (const int64_t *)&pipeline->void_from;
      ncx_chunk_begin (record, first, pipeline->next_trip);
      run_stage (pipeline, record, NCX_LEAD_IN);
      if (pipeline->next_trip == pipeline->call->binding.points)
        pipeline->is_over = true;
    }
  pipeline->is_opening = false;
  return opens;
}

/* Add RECORD, which is at the last station, to the totals.  */

static void
commit (struct pipeline *pipeline, const struct ncx_chunk_record *record)
{
  struct ncx_ordered_totals *totals = &pipeline->totals;
  ncx_chunk_commit (record, totals);
  if (ncx_settings.min_work && totals->serial > 4 * totals->parallel
      && totals->serial > EVIDENCE_TIME)
    pipeline->is_over = true;
}

static bool
has_turn (const struct pipeline *pipeline,
          const struct ncx_chunk_record *record)
{
  return pipeline->stations[record->station].turn == record->number;
}

/* May THREAD take RECORD through its next station, once it has the turn?  */

static bool
may_serve (const struct pipeline *pipeline,
           const struct ncx_chunk_record *record, int thread)
{
  return thread == 0 || record->station > 0
         || !(pipeline->call->flags & NCX_ORDERED_PRINTS);
}

/* Do what RECORD has to do at its station.  The time of adding terms counts as
   serial only if one owner has them all.  False if the chunk is void.  */

static bool
pass_station (struct pipeline *pipeline, struct ncx_chunk_record *record)
{
  int station = record->station;
  if (station == 0)
    run_stage (pipeline, record, NCX_TAIL);
  if (record->chunk.outcome == NCX_CHUNK_VOID)
    return false;

  int64_t start = ncx_clock ();
  if (station == 0)
    ncx_sums_add (record);
  else
    pipeline->stations[station].terms
        += ncx_scatters_add (record, station - 1, pipeline->owners);
  ncx_chunk_charge (
      record, station && pipeline->owners > 1 ? NCX_WORK : NCX_TAIL, start);
  if (station == pipeline->owners)
    commit (pipeline, record);
  pipeline->stations[station].turn++;
  return true;
}

/* Give the chunks before RECORD up to PATIENCE nanoseconds to pass its
   station.  */

static bool
await_turn (const struct pipeline *pipeline,
            const struct ncx_chunk_record *record, int64_t patience)
{
  if (has_turn (pipeline, record))
    return true;
  for (int64_t deadline = ncx_clock () + patience; ncx_clock () < deadline;)
    if (has_turn (pipeline, record))
      return true;
  return false;
}

/* Take RECORD, which THREAD holds, through as many stations as it can pass,
   and then free it or park it.  Return whether it has passed any.  */

static bool
advance (struct pipeline *pipeline, struct ncx_chunk_record *record,
         int thread, int64_t patience)
{
  int first = record->station;
  while (may_serve (pipeline, record, thread)
         && await_turn (pipeline, record, patience)
         && pass_station (pipeline, record))
    {
      if (record->station == pipeline->owners)
        {
          record->is_in_use = false;
          return true;
        }
      /* Only now, since the tail may have logged terms too.  */
      if (record->station++ == 0)
        ncx_scatters_sort (record, pipeline->owners);
    }
  bool has_moved = record->station != first;
  *place_of (pipeline, record->number) = record;
  return has_moved;
}

/* Advance the parked chunks from NUMBER on, for as long as each can move.  */

static bool
resume (struct pipeline *pipeline, int64_t number, int thread)
{
  for (int64_t next = number;; next++)
    {
      struct ncx_chunk_record *_Atomic *place = place_of (pipeline, next);
      struct ncx_chunk_record *record = *place;
      if (!record || !has_turn (pipeline, record)
          || !may_serve (pipeline, record, thread)
          || !atomic_compare_exchange_strong (place, &record, NULL)
          || !advance (pipeline, record, thread, 0))
        return next > number;
    }
}

static int64_t
chunk_time (const struct pipeline *pipeline)
{
  return CHUNK_TIME + (int64_t)HANDOVER_TIME * pipeline->threads;
}

/* Do the work of RECORD, which THREAD has opened, and see it on its way.  */

static void
work_on (struct pipeline *pipeline, struct ncx_chunk_record *record,
         int thread)
{
  int64_t number = record->number;
  run_stage (pipeline, record, NCX_WORK);
  if (pipeline->observer)
    pipeline->observer (pipeline->data, record);
  if (!pipeline->is_brief)
    pipeline->chunk_trips
        = ncx_chunk_fitting_trips (record, chunk_time (pipeline), CHUNK_BYTES);
  advance (
      pipeline, record, thread,
      ncx_chunk_logged (record) < SHORT_LOG ? 0 : record->times[NCX_WORK] / 4);
  resume (pipeline, number + 1, thread);
}

/* All that THREAD does.  No thread returns before the loop is over, and the
   pool has an item for each, so the caller always gets one.  */

static void
take_part (void *data, int thread, int64_t first_item, int64_t end_item)
{
  (void)first_item;
  (void)end_item;
  struct pipeline *pipeline = data;
  for (int spins = 0; !pipeline->is_over;)
    {
      struct ncx_chunk_record *record = find_free_record (pipeline, thread);
      bool is_busy = record && open_chunk (pipeline, record);
      if (is_busy)
        work_on (pipeline, record, thread);
      is_busy |= resume (pipeline, pipeline->stations[0].turn, thread);
      is_busy |= resume (pipeline, pipeline->stations[pipeline->owners].turn,
                         thread);
      if (is_busy)
        spins = 0;
      else
        ncx_wait_step (&spins, NCX_USUAL_SPINS);
    }
}

static void
count_terms (const struct pipeline *pipeline)
{
  struct ncx_line *line = pipeline->call->site->line;
  int64_t most = 0;
  for (int k = 1; k <= pipeline->owners; k++)
    {
      ncx_profile_count (line, NCX_COUNT_SCATTERED,
                         pipeline->stations[k].terms);
      most = ncx_most (most, pipeline->stations[k].terms);
    }
  ncx_profile_count (line, NCX_COUNT_BUSIEST_OWNER, most);
}

/* An operation takes well under a nanosecond, but the estimate is rough.  */

static int64_t
first_trips (const struct ncx_ordered_call *call)
{
  if (!ncx_settings.min_work || call->binding.nest->flags & NCX_NEST_UNEVEN)
    return 1;
  return CHUNK_TIME / 2 / (call->work / call->binding.points + 1) + 1;
}

/* Up to how many trips should a thread's share go as one chunk in the next
   call?  That spares a brief loop most of its handovers, and keeps its data
   where the nests around it have them.  But nothing is balanced then, and the
   serial stages overlap nothing.  */

static int64_t
brief_trips (const struct pipeline *pipeline)
{
  const struct ncx_ordered_call *call = pipeline->call;
  const struct ncx_ordered_totals *totals = &pipeline->totals;
  if (!ncx_settings.min_work || pipeline->owners
      || call->flags & NCX_ORDERED_UNDOES
      || call->binding.nest->flags & NCX_NEST_UNEVEN
      || 2 * pipeline->threads * totals->serial > totals->parallel)
    return 0;
  ncx_wide trips = totals->trips;
  return (int64_t)ncx_min (trips * 2 * chunk_time (pipeline)
                               / (totals->parallel + 1),
                           trips * CHUNK_BYTES / (totals->logged + 1));
}

struct ncx_ordered_totals
ncx_ordered_share (const struct ncx_ordered_call *call,
                   ncx_chunk_observer *observer, void *data)
{
  int threads = ncx_pool_size (), capacity = threads * CHUNKS_PER_THREAD;
  int owners = ncx_nest_has_scatters (call->binding.nest)
                   ? threads / NCX_THREADS_PER_OWNER
                   : 0;
  int64_t share = (call->binding.points - 1) / threads + 1;
  bool is_brief = share <= call->site->brief_trips;
  struct station stations[owners + 1];
  memset (stations, 0, sizeof stations);
  struct pipeline pipeline
      = { .call = call,
          .observer = observer,
          .data = data,
          .threads = threads,
          .capacity = capacity,
          .owners = owners,
          .is_brief = is_brief,
          .stations = stations,
          .records = ncx_chunks_take (capacity),
          .parked = ncx_allocate (capacity, sizeof *pipeline.parked),
          .void_from = INT64_MAX,
          .chunk_trips = is_brief ? share : first_trips (call) };
  ncx_pool_share (threads, true, take_part, &pipeline);
  resume (&pipeline, stations[owners].turn, 0);

  while (pipeline.opened > stations[owners].turn)
    ncx_chunk_undo (*place_of (&pipeline, --pipeline.opened));
  count_terms (&pipeline);
  call->site->brief_trips = brief_trips (&pipeline);
  ncx_chunks_give_back ();
  free (pipeline.parked);
  return pipeline.totals;
}
