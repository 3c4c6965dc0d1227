/* The loop runs in rounds, each with a chunk for every thread of every rank:

   1. Every rank runs all the lead-ins.
   2. Each does the work of its own chunks.
   3. They exchange the logs for the tails, and the bytes that the work stored.
   4. Every rank applies those, and runs all the tails.

   So the ranks stay alike, and make their output together.  A store travels as
   an offset from its array, whose address may differ between ranks.  Every
   decision rests on figures that were exchanged.

   Tests: testsuite/ncx.dg/ordered.  */

#include "ordered/ranks-rounds.h"

#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "mpi/gains.h"
#include "mpi/plan/reach.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "ordered/chunk.h"
#include "threads/pool.h"

enum
{
  /* A chunk should take this many nanoseconds, and for each rank many times
     the latency of a message; but its logs should stay in the cache.  */
  CHUNK_TIME = 1000000,
  TIME_PER_RANK = 50000,
  CHUNK_BYTES = 256 << 10,
  LEAST_LOSS = 5000000 /* Nanoseconds that must be lost, to give up.  */
};

/* SIZE bytes at OFFSET from the anchor of ACCESS.  */
struct stored_run
{
  int64_t access, offset, size;
};

/* What a chunk's owner tells the others first.  */
struct header
{
  int64_t is_void;
  int64_t trips_next; /* The size that it suggests for the next chunks.  */
  int64_t work_time, exchange_time; /* The latter of the round before.  */
  int64_t list_time;                /* Of listing the stores.  */
  int64_t error, error_trip, exceptions;
  int64_t log_bytes, run_count, stored_bytes;
};

struct chunk
{
  struct ncx_chunk_record record;
  /* The stores of its work: the runs, and then all their bytes.  */
  struct stored_run *runs;
  size_t capacity;
};

struct rounds
{
  struct ncx_ordered_call *call;
  int per_rank, count; /* Chunks in a round; of all ranks.  */
  int opened;          /* Those that the present one has.  */
  struct chunk *chunks;
  struct header *headers;
  struct ncx_message *messages; /* One from each rank.  */
  int64_t chunk_trips, exchange_time;
  int64_t balance; /* Nanoseconds won so far.  */
};

static bool
is_own (const struct rounds *rounds, int number)
{
  return number / rounds->per_rank == ncx_world.rank;
}

static struct ncx_log *
tail_log (struct chunk *chunk)
{
  return &chunk->record.chunk.logs[NCX_WORK + NCX_TAIL - 1];
}

static char *
anchor_of (const struct rounds *rounds, int64_t access)
{
  const struct ncx_binding *binding = &rounds->call->binding;
  return (char *)ncx_binding_constant (
      binding, ncx_nest_access (binding->nest, (int)access)->anchor);
}

/* Make CHUNK's runs hold SIZE bytes.  */

static void
reserve (struct chunk *chunk, size_t size)
{
  if (size <= chunk->capacity)
    return;
  chunk->capacity = 2 * size;
  chunk->runs = ncx_reallocate (chunk->runs, chunk->capacity, 1);
}

/* Run the lead-ins of a round, up to one in which the loop ends.  */

static void
open_chunks (struct rounds *rounds)
{
  static const int64_t never = INT64_MAX;
  struct ncx_ordered_call *call = rounds->call;
  int64_t first = call->totals.trips, end = call->binding.points;
  int64_t trips
      = ncx_least (rounds->chunk_trips, (end - first - 1) / rounds->count + 1);
  for (rounds->opened = 0; rounds->opened < rounds->count && first < end;
       first += trips)
    {
      struct ncx_chunk_record *record
          = &rounds->chunks[rounds->opened++].record;
      record->chunk.void_from = &never;
      ncx_chunk_prepare (record, call);
      ncx_chunk_begin (record, first, ncx_least (first + trips, end));
      ncx_chunk_run (record, NCX_LEAD_IN);
      if (record->chunk.outcome != NCX_CHUNK_WHOLE)
        break;
    }
}

/* Join RUN to LAST, of the same access, if they touch.  */

static bool
join (struct stored_run *last, struct stored_run run)
{
  int64_t end = last->offset + last->size, run_end = run.offset + run.size;
  if (run.offset > end || run_end < last->offset)
    return false;
  last->offset = ncx_least (last->offset, run.offset);
  last->size = (end > run_end ? end : run_end) - last->offset;
  return true;
}

/* List in CHUNK what its undo log has from byte FROM on, with the values that
   are there now.  Neighbours are joined, so a sweep is one run.  */

static void
list_stores (const struct rounds *rounds, struct chunk *chunk, size_t from,
             struct header *header)
{
  const struct ncx_log *log = &chunk->record.chunk.logs[NCX_UNDO_LOG];
  struct open_run
  {
    char *anchor;
    int64_t end; /* One past its number, or 0.  */
  } *open = ncx_allocate (rounds->call->binding.nest->accesses.count + 1,
                          sizeof *open);
  reserve (chunk, (size_t)(log->next - log->start) - from);
  for (const char *end = log->next; (size_t)(end - log->start) != from;)
    {
      const struct ncx_undo *undo = ncx_undo_pop (&end);
      struct open_run *own = &open[undo->access];
      if (!own->end)
        own->anchor = anchor_of (rounds, undo->access);
      struct stored_run run
          = { undo->access, (char *)undo->address - own->anchor, undo->size };
      if (own->end && join (&chunk->runs[own->end - 1], run))
        continue;
      chunk->runs[header->run_count++] = run;
      own->end = header->run_count;
    }

  char *values = (char *)(chunk->runs + header->run_count);
  for (int64_t k = 0; k < header->run_count; k++)
    {
      struct stored_run run = chunk->runs[k];
      memcpy (values + header->stored_bytes,
              open[run.access].anchor + run.offset, run.size);
      header->stored_bytes += run.size;
    }
  free (open);
}

/* Do the work of this rank's chunk number OWN, and fill in its header.  */

static void
work_on (void *data, int64_t own)
{
  struct rounds *rounds = data;
  int64_t number = (int64_t)ncx_world.rank * rounds->per_rank + own;
  if (number >= rounds->opened)
    return;
  struct chunk *chunk = &rounds->chunks[number];
  struct ncx_chunk_record *record = &chunk->record;
  const struct ncx_log *undo = &record->chunk.logs[NCX_UNDO_LOG];
  size_t from = undo->next - undo->start;
  ncx_chunk_run (record, NCX_WORK);

  struct header *header = &rounds->headers[number];
  *header = (struct header){
    .is_void = record->chunk.outcome == NCX_CHUNK_VOID,
    .trips_next = ncx_chunk_fitting_trips (
        record, CHUNK_TIME + (int64_t)TIME_PER_RANK * ncx_world.size,
        CHUNK_BYTES),
    .work_time = record->times[NCX_WORK],
    .exchange_time = rounds->exchange_time,
    .error = record->error,
    .error_trip = record->error_trip,
    .exceptions = record->exceptions
  };
  if (header->is_void)
    return;
  header->log_bytes = tail_log (chunk)->next - tail_log (chunk)->start;
  int64_t start = ncx_clock ();
  list_stores (rounds, chunk, from, header);
  header->list_time = ncx_clock () - start;
}

/* Give all ranks the bytes that ADD lists for each chunk.  */

static void
gather (struct rounds *rounds,
        void (*add) (struct ncx_message *, struct chunk *, struct header *))
{
  const struct ncx_nest *nest = rounds->call->binding.nest;
  for (int rank = 0; rank < ncx_world.size; rank++)
    ncx_message_clear (&rounds->messages[rank]);
  for (int k = 0; k < rounds->opened; k++)
    add (&rounds->messages[k / rounds->per_rank], &rounds->chunks[k],
         &rounds->headers[k]);
  ncx_world_step (rounds->opened, ncx_nest_file (nest), nest->line);
  ncx_collective_gather (rounds->messages);
}

static void
add_header (struct ncx_message *message, struct chunk *chunk,
            struct header *header)
{
  (void)chunk;
  ncx_message_add (message, (uintptr_t)header, sizeof *header);
}

/* Where the chunk is another rank's, this makes room too.  */

static void
add_contents (struct ncx_message *message, struct chunk *chunk,
              struct header *header)
{
  struct ncx_log *log = tail_log (chunk);
  int64_t stores = header->run_count * (int64_t)sizeof *chunk->runs
                   + header->stored_bytes;
  reserve (chunk, stores);
  if (log->limit - log->start < header->log_bytes)
    ncx_log_enlarge (log, header->log_bytes);
  if (header->log_bytes)
    ncx_message_add (message, (uintptr_t)log->start, header->log_bytes);
  if (stores)
    ncx_message_add (message, (uintptr_t)chunk->runs, stores);
}

/* Make it as if this rank had done the work of chunk NUMBER.  */

static void
adopt (const struct rounds *rounds, int number)
{
  struct chunk *chunk = &rounds->chunks[number];
  const struct header *header = &rounds->headers[number];
  const char *values = (const char *)(chunk->runs + header->run_count);
  for (int64_t k = 0; k < header->run_count; k++)
    {
      struct stored_run run = chunk->runs[k];
      ncx_chunk_store (&chunk->record,
                       anchor_of (rounds, run.access) + run.offset, values,
                       run.size);
      values += run.size;
    }
  chunk->record.error = (int)header->error;
  chunk->record.error_trip = header->error_trip;
  chunk->record.exceptions = (int)header->exceptions;
}

/* Run the tails of a round, and undo from the first void chunk on.  Returns
   whether the loop goes on.  Output is collective.  */

static bool
close_chunks (struct rounds *rounds)
{
  struct ncx_ordered_call *call = rounds->call;
  int closed = 0;
  ncx_gains_switch (NCX_TIME_REPEATED);
  for (; closed < rounds->opened && !rounds->headers[closed].is_void; closed++)
    {
      struct ncx_chunk_record *record = &rounds->chunks[closed].record;
      if (!is_own (rounds, closed))
        adopt (rounds, closed);
      ncx_chunk_run (record, NCX_TAIL);
      if (record->chunk.outcome == NCX_CHUNK_VOID)
        break;
      ncx_chunk_commit (record, &call->totals);
    }
  for (int k = rounds->opened - 1; k >= closed; k--)
    ncx_chunk_undo (&rounds->chunks[k].record);
  ncx_gains_switch (NCX_TIME_OVERHEAD);
  return closed == rounds->opened
         && rounds->chunks[closed - 1].record.chunk.outcome == NCX_CHUNK_WHOLE
         && call->totals.trips < call->binding.points;
}

/* Size the next chunks, and book what this round saved.  The rank that came
   last to an exchange has spent the least in it, and did not wait.  The user's
   loop would not log its stores, which takes about as long as listing them. */

static void
take_stock (struct rounds *rounds)
{
  int64_t longest = 0, exchange = INT64_MAX, trips = 0;
  for (int k = 0; k < rounds->opened; k++)
    {
      const struct header *header = &rounds->headers[k];
      rounds->balance += header->work_time - header->list_time;
      longest = ncx_most (longest, header->work_time + header->list_time);
      exchange = ncx_least (exchange, header->exchange_time);
      trips += header->trips_next;
    }
  rounds->balance -= longest + exchange;
  rounds->chunk_trips = trips / rounds->opened;
}

/* Only the work may overflow an undo log, which differs from rank to rank.  */

static bool
run_round (struct rounds *rounds)
{
  struct ncx_ordered_call *call = rounds->call;
  ncx_gains_separate (NCX_TIME_REPEATED);
  open_chunks (rounds);
  ncx_gains_switch (NCX_TIME_SPREAD);
  call->most_undone = call->most_logged;
  ncx_pool_for (rounds->per_rank, work_on, rounds);
  call->most_undone = SIZE_MAX;
  ncx_gains_rejoin ();

  int64_t start = ncx_clock () - ncx_world_overtime;
  gather (rounds, add_header);
  gather (rounds, add_contents);
  rounds->exchange_time = ncx_clock () - ncx_world_overtime - start;
  take_stock (rounds);
  return close_chunks (rounds);
}

static void
fold_least (const void *context, void *into, const void *later)
{
  (void)context;
  *(int *)into = (int)ncx_least (*(int *)into, *(const int *)later);
}

bool
ncx_rounds_run (struct ncx_ordered_call *call)
{
  int per_rank = ncx_pool_size ();
  ncx_collective_reduce (&per_rank, sizeof per_rank, fold_least, NULL);
  int count = per_rank * ncx_world.size;
  struct rounds rounds
      = { .call = call,
          .per_rank = per_rank,
          .count = count,
          .chunks = ncx_allocate (count, sizeof *rounds.chunks),
          .headers = ncx_allocate (count, sizeof *rounds.headers),
          .messages = ncx_allocate (ncx_world.size, sizeof *rounds.messages),
          .chunk_trips = ncx_ordered_first_trips (call, CHUNK_TIME) };
  ncx_ordered_limit_logs (call, count);
  call->most_undone = SIZE_MAX;
  while (run_round (&rounds)
         && (rounds.balance > -LEAST_LOSS || !ncx_settings.min_work))
    continue;

  for (int k = 0; k < count; k++)
    {
      for (int log = 0; log < rounds.chunks[k].record.log_count; log++)
        free (rounds.chunks[k].record.chunk.logs[log].start);
      free (rounds.chunks[k].record.chunk.logs);
      free (rounds.chunks[k].record.old_results);
      free (rounds.chunks[k].runs);
    }
  for (int rank = 0; rank < ncx_world.size; rank++)
    free (rounds.messages[rank].iovecs);
  free (rounds.chunks);
  free (rounds.headers);
  free (rounds.messages);
  return rounds.balance >= 0;
}
