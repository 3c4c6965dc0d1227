/* Where neighbouring trips add to neighbouring elements, as on a mesh or in a
   cell list, each thread takes one block of trips, and adds most of its terms
   at once (early.c).  The owners then add the few that were logged:

       thread 0:  WWWWWWWWWWWW A
       thread 1:  WWWWWWWWWWWW S       S: the terms of sums

   A call in a pipeline first shows where the blocks add.

   Tests: testsuite/ncx.dg/ordered/early.c.  */

#include "ordered/blocks.h"

#include <unistd.h>

#include "ordered/early.h"
#include "ordered/pipeline.h"
#include "ordered/terms.h"
#include "threads/pool.h"

enum
{
  /* That may be logged, of the terms that would be if they went anywhere.  */
  LATE_FRACTION = 2,
  MEMORY_FRACTION = 8 /* That the logs may take if all terms do.  */
};

struct blocks
{
  struct ncx_ordered_call *call;
  struct ncx_early *early;
  int count, owners;
  struct ncx_chunk_record *records;
  _Atomic int64_t late, terms;
  atomic_bool is_cut_short; /* By an exit, or by a log that is too long.  */
};

static int64_t
first_trip (const struct blocks *blocks, int64_t block)
{
  return (int64_t)((ncx_wide)blocks->call->binding.points * block
                   / blocks->count);
}

/* Begin the blocks and run their lead-ins, until one meets an exit.  Return
   how many have begun.  */

static int
open_blocks (struct blocks *blocks)
{
  for (int k = 0; k < blocks->count; k++)
    {
      struct ncx_chunk_record *record = &blocks->records[k];
      ncx_chunk_prepare (record, blocks->call);
      ncx_chunk_begin (record, first_trip (blocks, k),
                       first_trip (blocks, k + 1));
      ncx_chunk_run (record, NCX_LEAD_IN);
      if (record->chunk.outcome != NCX_CHUNK_WHOLE)
        {
          blocks->is_cut_short = true;
          return k + 1;
        }
    }
  return blocks->count;
}

static void
save (void *data, int thread, int64_t first, int64_t end)
{
  (void)thread;
  const struct blocks *blocks = data;
  for (int64_t k = first; k < end; k++)
    ncx_early_save (blocks->early, (int)k + 1, &blocks->records[k].saved);
}

static void
work (void *data, int thread, int64_t first, int64_t end)
{
  (void)thread;
  struct blocks *blocks = data;
  for (int64_t k = first; k < end; k++)
    {
      struct ncx_chunk_record *record = &blocks->records[k];
      ncx_early_allow (blocks->early, (int)k + 1, &record->chunk);
      ncx_chunk_run (record, NCX_WORK);
      if (record->chunk.outcome == NCX_CHUNK_VOID)
        blocks->is_cut_short = true;
      if (record->chunk.early.has_news)
        ncx_early_note (blocks->early, (int)k + 1, record);
      ncx_scatters_sort (record, blocks->owners);
    }
}

/* The item after the owners is the sums.  */

static void
add (void *data, int thread, int64_t first, int64_t end)
{
  (void)thread;
  struct blocks *blocks = data;
  for (int64_t owner = first; owner < end; owner++)
    for (int k = 0; k < blocks->count; k++)
      if (owner == blocks->owners)
        ncx_sums_add (&blocks->records[k]);
      else
        blocks->late += ncx_scatters_add (&blocks->records[k], (int)owner,
                                          blocks->owners);
}

static void
commit (struct blocks *blocks)
{
  struct ncx_ordered_call *call = blocks->call;
  ncx_pool_share (blocks->owners + 1, true, add, blocks);
  for (int k = 0; k < blocks->count; k++)
    ncx_chunk_commit (&blocks->records[k], &call->totals);
  call->totals.exceptions |= ncx_ordered_take_exceptions (call);
  ncx_profile_count (call->site->line, NCX_COUNT_SCATTERED, blocks->late);
}

/* False if the blocks have met where they were not expected to, or one is
 * void.  The call is then still to be run.  */

static bool
run_blocks (struct blocks *blocks)
{
  blocks->records = ncx_chunks_take (blocks->count);
  ncx_pool_share (blocks->count, true, save, blocks);
  int opened = open_blocks (blocks);
  if (!blocks->is_cut_short)
    ncx_pool_share (blocks->count, true, work, blocks);
  bool is_sound = !blocks->is_cut_short && ncx_early_was_sound (blocks->early);
  if (is_sound)
    commit (blocks);
  for (int k = opened - 1; k >= 0 && !is_sound; k--)
    {
      ncx_chunk_take_back (&blocks->records[k]);
      ncx_early_restore (blocks->early, k + 1, &blocks->records[k].saved);
    }
  if (ncx_early_has_news (blocks->early))
    ncx_early_learn (blocks->early);
  ncx_chunks_give_back ();
  ncx_profile_count (blocks->call->site->line,
                     is_sound ? NCX_COUNT_KEPT : NCX_COUNT_DROPPED, 1);
  return is_sound;
}

/* A chunk that reaches into the next block is put down to the earlier.  */

static void
observe (void *data, const struct ncx_chunk_record *record)
{
  struct blocks *blocks = data;
  int64_t block
      = (int64_t)((((ncx_wide)record->chunk.first + 1) * blocks->count - 1)
                  / blocks->call->binding.points);
  blocks->late += ncx_early_note (blocks->early, (int)block + 1, record);
  blocks->terms += ncx_scatters_count (record);
}

/* Run the call in a pipeline, and see where the blocks would add.  */

static void
survey (struct blocks *blocks)
{
  struct ncx_ordered_call *call = blocks->call;
  call->totals = ncx_ordered_share (call, observe, blocks);
  if (call->totals.trips == call->binding.points
      && blocks->late
             <= (blocks->terms - blocks->terms / blocks->count) / LATE_FRACTION
      && call->totals.logged / getpagesize ()
             < sysconf (_SC_PHYS_PAGES) / MEMORY_FRACTION)
    return ncx_early_learn (blocks->early);
  ncx_early_forget (blocks->early);
  ncx_governor_back_off (&blocks->early->governor, call->work);
}

void
ncx_blocks_share (struct ncx_ordered_call *call)
{
  int threads = ncx_pool_size ();
  int64_t start = ncx_clock ();
  struct ncx_early *old = call->site->early;
  struct blocks blocks = { .call = call,
                           .count = threads,
                           .owners = threads / NCX_THREADS_PER_OWNER };
  if (call->binding.points >= threads
      && (!old || ncx_governor_allows (&old->governor, call->work)))
    blocks.early = ncx_early_find (call, threads);
  if (blocks.early && !blocks.early->is_known)
    return survey (&blocks);
  if (!blocks.early || !run_blocks (&blocks))
    call->totals = ncx_ordered_share (call, NULL, NULL);

  int64_t time = ncx_clock () - start;
  if (blocks.early)
    ncx_governor_record (&blocks.early->governor, call->work, time,
                         blocks.early->pipeline_time);
  else if (call->site->early)
    call->site->early->pipeline_time = time;
}
