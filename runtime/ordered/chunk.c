/* Running the stages of one chunk of an ordered loop, and undoing it.  A chunk
   keeps the logs that pass values from stage to stage, and its own errno and
   exception flags, so that those can be committed in order.  Undoing replays
   its undo log backwards, and restores the random generators and the lead-in's
   variables.  */

#include "ordered/chunk.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/range.h"
#include "ordered/scratch.h"
#include "profile/profile.h"

enum
{
  LEAST_LOG = 4096,
  HUGE_LOG = 4 << 20, /* From this size on it asks for huge pages.  */
  GROWTH = 4,         /* The most by which chunks grow at a time.  */
  /* The bytes that a record keeps for later calls, and that all keep beside
     that.  Fresh pages cost about as much as filling them many times.  */
  KEPT_BY_EACH = 1 << 20,
  KEPT_BY_ALL = 64 << 20
};

_Static_assert((int)NCX_ORDERED_RANDOM == NCX_GENERATOR_RANDOM
                   && (int)NCX_ORDERED_RAND48 == NCX_GENERATOR_RAND48,
               "the flags of a call name its generators");

void
ncx_log_enlarge (struct ncx_log *log, size_t size)
{
  int users_errno = errno;
  size_t capacity = 2 * size + LEAST_LOG;
  log->start = log->next = ncx_reallocate (log->start, capacity, 1);
  log->limit = log->start + capacity;
  char *page = log->start - (uintptr_t)log->start % getpagesize ();
  if (capacity >= HUGE_LOG)
    madvise (page, log->limit - page, MADV_HUGEPAGE);
  errno = users_errno;
}

void *
ncx_log_reserve (struct ncx_log *log, size_t size)
{
  if ((uintptr_t)log->limit - (uintptr_t)log->start < size)
    ncx_log_enlarge (log, size);
  return log->start;
}

char *
ncx_chunk_grow (struct ncx_chunk *chunk, int number, char *next, size_t size)
{
  const struct ncx_chunk_record *record = (struct ncx_chunk_record *)chunk;
  const struct ncx_ordered_call *call = record->call;
  struct ncx_log *log = &chunk->logs[number];
  size_t used = (uintptr_t)next - (uintptr_t)log->start;
  if (call->flags & NCX_ORDERED_UNDOES && record->stage != NCX_TAIL
      && used + size > call->most_logged)
    return NULL;
  ncx_log_enlarge (log, used + size);
  return log->start + used;
}

/* Within a trip, a later stage counts as setting errno later.  */

void
ncx_chunk_note_errno (struct ncx_chunk *chunk, int64_t trip)
{
  struct ncx_chunk_record *record = (struct ncx_chunk_record *)chunk;
  if (trip >= record->error_trip)
    {
      record->error_trip = trip;
      record->error = errno;
    }
  errno = 0;
}

static void
save_lead_state (struct ncx_chunk_record *record)
{
  const struct ncx_ordered_call *call = record->call;
  ncx_seeds_read (&record->seeds, call->flags & NCX_ORDERED_GENERATORS);
  memcpy (record->old_results, call->results,
          call->lead_results * sizeof *call->results);
}

void
ncx_chunk_prepare (struct ncx_chunk_record *record,
                   const struct ncx_ordered_call *call)
{
  if (record->call)
    return;
  struct ncx_chunk *chunk = &record->chunk;
  int logs = NCX_FIRST_TERM_LOG + call->binding.nest->term_buffer_count;
  if (logs > record->log_count)
    chunk->logs = ncx_reallocate (chunk->logs, logs, sizeof *chunk->logs);
  while (record->log_count < logs)
    chunk->logs[record->log_count++] = (struct ncx_log){ 0 };
  record->call = call;
  record->old_results
      = ncx_allocate (call->lead_results + 1, sizeof *call->results);
  chunk->results = call->results;
  chunk->valid = call->valid;
  if (call->scratch)
    chunk->shifts = ncx_scratch_copy (
        call->scratch,
        ncx_log_reserve (&record->scratch, ncx_scratch_size (call->scratch)));
}

void
ncx_chunk_begin (struct ncx_chunk_record *record, int64_t first, int64_t end)
{
  struct ncx_chunk *chunk = &record->chunk;
  chunk->first = first;
  chunk->end = end;
  chunk->outcome = NCX_CHUNK_WHOLE;
  chunk->early = (struct ncx_early_terms){ 0 };
  for (int k = 0; k < record->log_count; k++)
    chunk->logs[k].next = chunk->logs[k].start;
  record->error = record->exceptions = 0;
  record->error_trip = first;
  memset (record->times, 0, sizeof record->times);
  if (record->call->flags & NCX_ORDERED_UNDOES)
    save_lead_state (record);
}

void
ncx_chunk_charge (struct ncx_chunk_record *record,
                  enum ncx_ordered_stage stage, int64_t start)
{
  record->exceptions |= ncx_ordered_take_exceptions (record->call);
  record->times[stage] += ncx_clock () - start;
}

void
ncx_chunk_run (struct ncx_chunk_record *record, enum ncx_ordered_stage stage)
{
  const struct ncx_ordered_call *call = record->call;
  if (!call->stages[stage] || record->chunk.outcome == NCX_CHUNK_VOID)
    return;

  int64_t start = ncx_clock ();
  record->chunk.errno_place = &errno;
  record->stage = stage;
  errno = 0;
  call->stages[record->chunk.early.run ? NCX_ORDERED_STAGES : stage](
      call->binding.args, &record->chunk);
  ncx_chunk_charge (record, stage, start);
}

int64_t
ncx_chunk_logged (const struct ncx_chunk_record *record)
{
  int64_t bytes = 0;
  for (int k = 0; k < record->log_count; k++)
    bytes += (uintptr_t)record->chunk.logs[k].next
             - (uintptr_t)record->chunk.logs[k].start;
  return bytes;
}

int64_t
ncx_chunk_fitting_trips (const struct ncx_chunk_record *record, int64_t time,
                         int64_t bytes)
{
  ncx_wide trips = record->chunk.end - record->chunk.first;
  ncx_wide fitting = ncx_min (trips * time / (record->times[NCX_WORK] + 1),
                              trips * bytes / (ncx_chunk_logged (record) + 1));
  return (int64_t)ncx_min (fitting, trips * GROWTH) + 1;
}

void
ncx_chunk_commit (const struct ncx_chunk_record *record,
                  struct ncx_ordered_totals *totals)
{
  totals->trips = record->chunk.end;
  totals->parallel += record->times[NCX_WORK];
  totals->serial += record->times[NCX_LEAD_IN] + record->times[NCX_TAIL];
  totals->logged += ncx_chunk_logged (record);
  totals->exceptions |= record->exceptions;
  if (record->error)
    {
      totals->error = record->error;
      totals->error_trip = record->error_trip;
    }
  if (record->call->scratch && record->chunk.end > record->chunk.first)
    ncx_scratch_commit (record->call->scratch, record->chunk.shifts);
}

void
ncx_chunk_undo (const struct ncx_chunk_record *record)
{
  const struct ncx_log *log = &record->chunk.logs[NCX_UNDO_LOG];
  for (const char *end = log->next; end != log->start;)
    {
      const struct ncx_undo *undo = (const struct ncx_undo *)end - 1;
      end = ncx_undo_bytes (undo);
      memcpy (undo->address, end, undo->size);
    }
  ncx_seeds_write (&record->seeds);
  memcpy (record->call->results, record->old_results,
          record->call->lead_results * sizeof *record->old_results);
}

void
ncx_chunk_take_back (const struct ncx_chunk_record *record)
{
  if (record->call->flags & NCX_ORDERED_UNDOES)
    ncx_chunk_undo (record);
}

static struct ncx_chunk_record *records;
static int64_t record_count;

struct ncx_chunk_record *
ncx_chunks_take (int64_t count)
{
  if (count > record_count)
    {
      records = ncx_reallocate (records, count, sizeof *records);
      memset (records + record_count, 0,
              (count - record_count) * sizeof *records);
      record_count = count;
    }
  return records;
}

/* Free LOG unless it fits in *ROOM, from which it then takes its size.  */

static void
trim (struct ncx_log *log, int64_t *room)
{
  int64_t size = (uintptr_t)log->limit - (uintptr_t)log->start;
  if (size <= *room)
    *room -= size;
  else
    {
      free (log->start);
      *log = (struct ncx_log){ 0 };
    }
}

void
ncx_chunks_give_back (void)
{
  int64_t room = KEPT_BY_ALL;
  for (struct ncx_chunk_record *record = records;
       record < records + record_count; record++)
    {
      if (record->call)
        room += KEPT_BY_EACH;
      for (int k = 0; k < record->log_count; k++)
        trim (&record->chunk.logs[k], &room);
      trim (&record->scratch, &room);
      trim (&record->sorted, &room);
      trim (&record->saved, &room);
      free (record->old_results);
      record->old_results = NULL;
      record->call = NULL;
      record->is_in_use = false;
    }
}
