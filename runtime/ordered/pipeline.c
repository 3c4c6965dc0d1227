/* Each thread opens the next chunk by running its lead-in, under a lock, and
   then does its work.  Chunks are closed in order, by running their tails:

       thread 0:  L0 WWWWWW T0 L2 WWWWWW T2
       thread 1:     L1 WWWWWW T1 L3 WWWWWW T3

   So threads fall into step, and logs stay in the cache that they were written
   to.  A thread whose turn is slow to come leaves its chunk for whoever closes
   the one before, and opens another.  Output is the calling thread's alone.

   Tests: testsuite/ncx.dg/ordered.  */

#include "ordered/pipeline.h"

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "ordered/chunk.h"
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
  SHORT_LOG = 4096,        /* Not worth waiting for, to keep it local.  */
  /* The serial share is judged after so many nanoseconds.  */
  EVIDENCE_TIME = 4000000
};

struct pipeline
{
  const struct ncx_ordered_call *call;
  int threads, capacity;
  struct ncx_chunk_record *records; /* CHUNKS_PER_THREAD for each thread.  */
  /* By number, modulo CAPACITY: the open chunks whose work is done.  */
  struct ncx_chunk_record *_Atomic *ready;

  _Alignas(64) _Atomic int64_t void_from;
  atomic_bool is_over; /* No more chunks are opened.  */

  _Alignas(64) atomic_bool is_opening;
  int64_t opened, next_trip;
  _Atomic int64_t chunk_trips;

  _Alignas(64) atomic_bool is_closing;
  _Atomic int64_t closed, closed_trips;
  struct ncx_ordered_totals totals;
};

static bool
try_lock (atomic_bool *lock)
{
  return !*lock && !atomic_exchange (lock, true);
}

static struct ncx_chunk_record *_Atomic *
place_of (const struct pipeline *pipeline, int64_t number)
{
  return &pipeline->ready[number % pipeline->capacity];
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

/* Make RECORD the next chunk, run its lead-in, and return its number; or -1 if
   that cannot be done now.  Chunks shrink at the end, to finish together.  */

static int64_t
open_chunk (struct pipeline *pipeline, struct ncx_chunk_record *record)
{
  if (!try_lock (&pipeline->is_opening))
    return -1;
  int64_t number = pipeline->is_over ? -1 : pipeline->opened++;
  if (number >= 0)
    {
      int64_t first = pipeline->next_trip;
      int64_t left = pipeline->call->binding.points - first;
      pipeline->next_trip += (int64_t)ncx_min (
          pipeline->chunk_trips, (left - 1) / pipeline->threads / 2 + 1);
      record->is_in_use = true;
      record->chunk.void_from = (const int64_t *)&pipeline->void_from;
      ncx_chunk_begin (record, pipeline->call, first, pipeline->next_trip);
      run_stage (pipeline, record, NCX_LEAD_IN);
      if (pipeline->next_trip == pipeline->call->binding.points)
        pipeline->is_over = true;
    }
  pipeline->is_opening = false;
  return number;
}

/* Add RECORD, which is closed, to the totals.  */

static void
commit (struct pipeline *pipeline, const struct ncx_chunk_record *record)
{
  struct ncx_ordered_totals *totals = &pipeline->totals;
  ncx_chunk_commit (record, totals);
  pipeline->closed_trips = totals->trips;
  if (ncx_settings.min_work && totals->serial > 4 * totals->parallel
      && totals->serial > EVIDENCE_TIME)
    pipeline->is_over = true;
}

/* The chunk whose turn it is, if its work is done and it is not void.  */

static struct ncx_chunk_record *
next_to_close (const struct pipeline *pipeline)
{
  struct ncx_chunk_record *record = *place_of (pipeline, pipeline->closed);
  return record && record->chunk.first < pipeline->void_from ? record : NULL;
}

/* Close all chunks that can be, unless another thread is doing so.  That one
   looks again after it has let go of the lock.  */

static void
close_chunks (struct pipeline *pipeline)
{
  while (pipeline->closed_trips != pipeline->void_from
         && *place_of (pipeline, pipeline->closed)
         && try_lock (&pipeline->is_closing))
    {
      struct ncx_chunk_record *record = next_to_close (pipeline);
      if (record)
        run_stage (pipeline, record, NCX_TAIL);
      if (record && record->chunk.outcome != NCX_CHUNK_VOID)
        {
          commit (pipeline, record);
          *place_of (pipeline, pipeline->closed) = NULL;
          pipeline->closed++;
          record->is_in_use = false;
        }
      pipeline->is_closing = false;
    }
}

/* Give the chunks before NUMBER a little time to close.  */

static void
await_turn (const struct pipeline *pipeline,
            const struct ncx_chunk_record *record, int64_t number)
{
  if (ncx_chunk_logged (record) < SHORT_LOG
      || pipeline->call->flags & NCX_ORDERED_PRINTS)
    return;
  int64_t deadline = ncx_clock () + record->times[NCX_WORK] / 4;
  while (pipeline->closed != number && ncx_clock () < deadline)
    continue;
}

/* All that THREAD does.  No thread returns before the loop is over, and the
   pool has an item for each, so the caller always gets one.  */

static void
take_part (void *data, int thread, int64_t first_item, int64_t end_item)
{
  (void)first_item;
  (void)end_item;
  struct pipeline *pipeline = data;
  bool closes = thread == 0 || !(pipeline->call->flags & NCX_ORDERED_PRINTS);
  for (int spins = 0; !pipeline->is_over;)
    {
      struct ncx_chunk_record *record = find_free_record (pipeline, thread);
      int64_t number = record ? open_chunk (pipeline, record) : -1;
      if (number >= 0)
        {
          run_stage (pipeline, record, NCX_WORK);
          pipeline->chunk_trips = ncx_chunk_fitting_trips (
              record, CHUNK_TIME + (int64_t)HANDOVER_TIME * pipeline->threads,
              CHUNK_BYTES);
          await_turn (pipeline, record, number);
          *place_of (pipeline, number) = record;
        }
      int64_t closed = pipeline->closed;
      if (closes)
        close_chunks (pipeline);
      if (number >= 0 || (closes && closed != pipeline->closed))
        spins = 0;
      else
        ncx_wait_step (&spins, NCX_USUAL_SPINS);
    }
}

struct ncx_ordered_totals
ncx_ordered_share (const struct ncx_ordered_call *call)
{
  int threads = ncx_pool_size (), capacity = threads * CHUNKS_PER_THREAD;
  struct pipeline pipeline
      = { .call = call,
          .threads = threads,
          .capacity = capacity,
          .records = ncx_allocate (capacity, sizeof *pipeline.records),
          .ready = ncx_allocate (capacity, sizeof *pipeline.ready),
          .void_from = INT64_MAX,
          .chunk_trips = ncx_ordered_first_trips (call, CHUNK_TIME) };
  ncx_pool_share (threads, true, take_part, &pipeline);
  close_chunks (&pipeline);

  while (pipeline.opened > pipeline.closed)
    ncx_chunk_undo (*place_of (&pipeline, --pipeline.opened));
  for (int k = 0; k < capacity; k++)
    ncx_chunk_release (&pipeline.records[k]);
  free (pipeline.records);
  free (pipeline.ready);
  return pipeline.totals;
}
