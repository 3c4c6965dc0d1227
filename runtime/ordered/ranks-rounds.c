/* The loop is cut into runs of trips, each with its work on one rank.  A round
   is some runs in a row, on different ranks.  In it:

   1. Every rank runs all the lead-ins.
   2. Each does the work of its own run, in chunks on its threads.
   3. If a run can be void, they agree on the first that is.
   4. If the tail is repeated, each run's log for it is broadcast.
   5. The token (ranks-token.h) goes from run to run, and its holder adds its
      terms and runs a tail that is not repeated.  That one's stores are
   planned, or else sent home at once (ranks-stores.h).
   6. The terms of large scatters go to their owners (ranks-owners.h).  If
      they have none, each run in turn adds its own and publishes the changes.
      Either way the work may have added most of them already (ranks-early.h).

   With only the first two steps and the token, no rank waits for a round to
   end:

       rank 0:  WWWWWW T WWWWWW T
       rank 1:  WWWWWW   T WWWWWW T

   A run is committed or undone as a whole.

   Tests: testsuite/ncx.dg/ordered.  */

#include "ordered/ranks-rounds.h"

#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "footprint/walk.h"
#include "mpi/gains.h"
#include "mpi/replicas/twin.h"
#include "mpi/share.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "ordered/ranks-early.h"
#include "ordered/ranks-logs.h"
#include "ordered/ranks-token.h"
#include "ordered/terms.h"
#include "threads/pool.h"

enum
{
  CHUNK_WORK = 1 << 18,     /* Its logs should stay in the cache.  */
  LEAST_RUN_WORK = 1 << 14, /* To be worth a message.  */
  /* A trip is light if it has no more operations for each byte that it reads.
     If a rank has so many bytes, a run of such trips has at most this work. */
  LARGE_BLOCK = 16 << 20,
  LIGHT_WORK_PER_BYTE = 3,
  LIGHT_RUN_WORK = 1 << 22,
  CHUNKS_PER_THREAD = 4,
  MOST_CHUNKS_PER_THREAD = 32,
  LOGS_PER_RUN = 1 << 30, /* Bytes in one log of each chunk, together.  */
  /* With no count, a round adds this fraction to the trips so far.  */
  GROWTH = 2
};

struct run
{
  int rank;
  int64_t first, end;
  struct ncx_chunk_record *chunks; /* Just one, if it is another rank's.  */
  int count;
};

struct rounds
{
  struct ncx_ordered_call *call;
  const struct ncx_ordered_division *division;
  struct ncx_token *token;
  struct ncx_early *early;    /* NULL if all terms are logged.  */
  struct ncx_twin_list twins; /* Of targets that are published.  */
  int position; /* Of this rank's run in the round, from 1, if it adds early.
                 */
  bool is_lockstep; /* A round has collective steps.  */
  int most_chunks;  /* In this rank's run.  */
  struct ncx_chunk_record *records;

  int64_t longest;        /* The most trips in a placed run.  */
  struct run next;        /* The first that has not been opened.  */
  struct run *runs, *own; /* Of this round.  */
  int count;
  int64_t number;        /* Of this round, from 1.  */
  int64_t *latest_round; /* By rank: the last in which it had a run.  */
};

/* Runs.  */

/* Do the trips from FIRST to LAST have one coordinate on SIDE?  */

static bool
stays_put (const struct ncx_placement_side *side, int64_t first, int64_t last)
{
  int64_t from = side->origin + side->slope * first,
          to = side->origin + side->slope * last;
  int64_t low = ncx_least (from, to);
  int part = ncx_cut_coordinate (&side->cut, low);
  return ncx_cut_next (&side->cut, (struct ncx_segment){ part, part + 1 }, low)
             .high
         > ncx_most (from, to);
}

/* The run from FIRST, and before END, by PLACEMENT.  */

static struct run
placed_run (const struct ncx_placement *placement, int64_t first, int64_t end)
{
  struct run run = { .first = first, .end = end };
  for (int k = 0; k < placement->count; k++)
    {
      const struct ncx_placement_side *side = &placement->sides[k];
      run.rank = run.rank * side->cut.parts
                 + ncx_cut_coordinate (&side->cut,
                                       side->origin + side->slope * first);
      for (int64_t known = first + 1; known < run.end;)
        {
          int64_t middle = known + (run.end - known) / 2;
          if (stays_put (side, first, middle))
            known = middle + 1;
          else
            run.end = middle;
        }
    }
  return run;
}

/* The most bytes that one access of BINDING touches in a trip.  */

static int64_t
trip_bytes (struct ncx_binding *binding)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  struct ncx_interval values[NCX_MAX_AXES];
  int64_t most = 0;

  ncx_walk_survey (binding, values);
  for (int k = 0; k < binding->nest->accesses.count; k++)
    {
      int64_t bytes = ncx_binding_constant (
          binding, ncx_nest_access (binding->nest, k)->size);
      for (uint64_t loops
           = forms->accesses[k].domain & forms->loops & ~ncx_axis_bit (0);
           loops; loops &= loops - 1)
        {
          struct ncx_interval counters = values[ncx_axis_first (loops)];
          bytes = ncx_saturate (
              (ncx_wide)bytes
              * ncx_saturate ((ncx_wide)counters.high - counters.low + 1));
        }
      most = ncx_most (most, bytes);
    }
  return most;
}

/* How many trips a placed run may have.  A light sum goes at the pace of its
   additions, so ranks gain nothing by logging large blocks meanwhile, and
   would fault in logs as large as their data.  */

static int64_t
longest_run (struct ncx_ordered_call *call,
             const struct ncx_ordered_division *division)
{
  int64_t points = call->binding.points;

  if (!division->placement || division->targets->bytes || division->stores
      || call->stages[NCX_LEAD_IN] || call->flags & NCX_ORDERED_REPEATS_TAIL
      || call->binding.nest->flags & NCX_NEST_UNEVEN)
    return points;

  int64_t bytes = trip_bytes (&call->binding);
  return bytes >= division->trip_work / LIGHT_WORK_PER_BYTE
                 && bytes > LARGE_BLOCK / (points / ncx_world.size + 1)
             ? LIGHT_RUN_WORK / division->trip_work + 1
             : points;
}

/* The run after LAST, of at most LONGEST trips if it is placed.  It is empty
   at the end of the loop.  */

static struct run
run_after (const struct ncx_ordered_call *call,
           const struct ncx_ordered_division *division, struct run last,
           int64_t longest)
{
  int64_t first = last.end, left = call->binding.points - first;
  if (!left)
    return (struct run){ .rank = last.rank, .first = first, .end = first };
  if (division->placement)
    return placed_run (division->placement, first,
                       first + ncx_least (left, longest));
  int64_t trips
      = ncx_least (division->cycle, first / GROWTH / ncx_world.size + 1);
  return (struct run){ .rank = first ? (last.rank + 1) % ncx_world.size : 0,
                       .first = first,
                       .end = first + ncx_least (trips, left) };
}

/* The first run may be the rest of a block.  */

bool
ncx_rounds_are_too_short (const struct ncx_ordered_call *call,
                          const struct ncx_ordered_division *division)
{
  struct run first = run_after (call, division, (struct run){ 0 }, NCX_FAR);
  return ncx_settings.min_work && division->placement
         && run_after (call, division, first, NCX_FAR).end
                < LEAST_RUN_WORK / division->trip_work;
}

static const struct ncx_chunk *
last_chunk (const struct run *run)
{
  return &run->chunks[run->count - 1].chunk;
}

static bool
is_void (const struct run *run)
{
  for (int k = 0; k < run->count; k++)
    if (run->chunks[k].chunk.outcome == NCX_CHUNK_VOID)
      return true;
  return false;
}

/* How many of the round's runs come before the first that is void here?  */

static int
count_sound_runs (const struct rounds *rounds)
{
  int sound = 0;
  while (sound < rounds->count && !is_void (&rounds->runs[sound]))
    sound++;
  return sound;
}

/* Lead-ins and work.  */

/* One thread needs several chunks only to sift terms while they are in the
   cache, or to let a long token leave.  One long log has fewer page faults. */

static int
chunks_for (const struct rounds *rounds, const struct run *run)
{
  if (ncx_pool_size () == 1 && !rounds->division->targets->bytes)
    return 1;
  int64_t trips = run->end - run->first;
  int64_t least
      = ncx_pool_size () > 1 ? CHUNKS_PER_THREAD * ncx_pool_size () : 1;
  int64_t fitting = trips / (CHUNK_WORK / rounds->division->trip_work + 1);
  return (int)ncx_least (ncx_least (trips, rounds->most_chunks),
                         ncx_most (least, fitting));
}

/* Cut RUN into chunks and run their lead-ins.  False if the loop ends in one.
 */

static bool
open_run (struct rounds *rounds, struct run *run)
{
  static const int64_t never = INT64_MAX;
  bool is_own = run->rank == ncx_world.rank;
  int count = is_own ? chunks_for (rounds, run) : 1;
  ncx_wide trips = run->end - run->first;
  run->chunks = rounds->records
                + (is_own ? 0 : rounds->most_chunks + (run - rounds->runs));
  for (; run->count < count; run->count++)
    {
      struct ncx_chunk_record *record = &run->chunks[run->count];
      if (run->count && last_chunk (run)->outcome != NCX_CHUNK_WHOLE)
        break;
      record->chunk.void_from = &never;
      ncx_chunk_prepare (record, rounds->call);
      ncx_chunk_begin (
          record, run->first + (int64_t)(trips * run->count / count),
          run->first + (int64_t)(trips * (run->count + 1) / count));
      rounds->call->most_logged = LOGS_PER_RUN / count;
      ncx_chunk_run (record, NCX_LEAD_IN);
    }
  return last_chunk (run)->outcome == NCX_CHUNK_WHOLE;
}

/* Open the runs of a round.  False if the loop ends in one.  */

static bool
open_round (struct rounds *rounds)
{
  rounds->number++;
  rounds->count = 0;
  rounds->own = NULL;
  while (rounds->next.first < rounds->next.end
         && rounds->latest_round[rounds->next.rank] != rounds->number)
    {
      struct run *run = &rounds->runs[rounds->count++];
      *run = rounds->next;
      rounds->next
          = run_after (rounds->call, rounds->division, *run, rounds->longest);
      rounds->latest_round[run->rank] = rounds->number;
      if (run->rank == ncx_world.rank)
        rounds->own = run;
      if (!open_run (rounds, run))
        return false;
    }
  return rounds->next.first < rounds->next.end;
}

/* Terms are sifted while they are in the cache, unless a tail may add more. */

static void
work_on (void *data, int64_t index)
{
  const struct rounds *rounds = data;
  struct ncx_chunk_record *record = &rounds->own->chunks[index];
  if (rounds->position)
    ncx_early_allow (rounds->early, rounds->position, &record->chunk);
  ncx_chunk_run (record, NCX_WORK);
  if (record->chunk.early.has_news)
    ncx_early_note (rounds->early, rounds->position, record);
  if (rounds->division->owners && !rounds->call->stages[NCX_TAIL]
      && record->chunk.outcome != NCX_CHUNK_VOID)
    ncx_owners_sift (rounds->division->owners, record);
}

/* A long token leaves only while MPI is called, so one thread does that
   between its chunks.  */

static void
do_work (struct rounds *rounds)
{
  int count = rounds->own->count, batch = ncx_pool_size () > 1 ? count : 1;
  rounds->call->most_logged = LOGS_PER_RUN / count;
  for (int k = 0; k < count; k += batch)
    {
      ncx_message_push ();
      ncx_gains_separate (NCX_TIME_SPREAD);
      if (batch > 1)
        ncx_pool_for (count, work_on, rounds);
      else
        work_on (rounds, k);
      ncx_gains_rejoin ();
    }
}

/* Undo all runs of the round, so that it can be opened again.  */

static void
take_back_round (struct rounds *rounds)
{
  for (int r = rounds->count - 1; r >= 0; r--)
    for (int k = rounds->runs[r].count - 1; k >= 0; k--)
      ncx_chunk_take_back (&rounds->runs[r].chunks[k]);
  rounds->next = rounds->runs[0];
  rounds->next.count = 0;
}

/* Do the round's work, adding terms at once where no earlier run is expected
   to.  False if the round has had to be taken back.  */

static bool
work_early (struct rounds *rounds)
{
  struct ncx_log *saved = &rounds->records->saved;
  int position = rounds->own ? (int)(rounds->own - rounds->runs) + 1 : 0;
  if (position)
    {
      ncx_early_begin_run (rounds->early, position, rounds->division->owners,
                           saved);
      rounds->position = position;
      do_work (rounds);
      rounds->position = 0;
    }
  if (ncx_early_end_round (rounds->early, rounds->call,
                           count_sound_runs (rounds) < rounds->count))
    return true;
  if (position)
    ncx_early_restore (rounds->early, position, saved);
  ncx_early_learn (rounds->early);
  take_back_round (rounds);
  return false;
}

/* Open a round and do its work.  False if the loop ends in it.  */

static bool
start_round (struct rounds *rounds, bool adds_early)
{
  ncx_gains_separate (NCX_TIME_REPEATED);
  bool goes_on = open_round (rounds);
  ncx_gains_rejoin ();
  if (adds_early && !work_early (rounds))
    return start_round (rounds, false);
  if (!adds_early && rounds->own)
    do_work (rounds);
  return goes_on;
}

/* Closing.  */

static void
fold_least (const void *context, void *into, const void *later)
{
  (void)context;
  *(int *)into = (int)ncx_least (*(int *)into, *(const int *)later);
}

/* How many of the round's runs come before the first that any rank finds void?
 */

static int
agree_on_sound_runs (const struct rounds *rounds)
{
  int sound = count_sound_runs (rounds);
  if (rounds->call->flags & NCX_ORDERED_UNDOES)
    ncx_collective_reduce (&sound, sizeof sound, fold_least, NULL);
  return sound;
}

/* Run the tail of RUN on every rank.  False if it meets an exit.  Output is
   collective.  */

static bool
repeat_tail (struct ncx_ordered_call *call, const struct run *run)
{
  int count = call->binding.nest->results.count - call->lead_results;
  struct ncx_result *results = call->results + call->lead_results,
                    old[count + 1];
  memcpy (old, results, count * sizeof *old);
  ncx_logs_broadcast (run->chunks, run->count, run->rank);
  ncx_gains_switch (NCX_TIME_REPEATED);
  bool is_sound = true;
  for (int k = 0; k < run->count && is_sound; k++)
    {
      ncx_chunk_run (&run->chunks[k], NCX_TAIL);
      is_sound = run->chunks[k].chunk.outcome != NCX_CHUNK_VOID;
    }
  ncx_gains_switch (NCX_TIME_OVERHEAD);
  if (!is_sound)
    memcpy (results, old, count * sizeof *old);
  return is_sound;
}

static bool
carries_targets (const struct ncx_ordered_division *division)
{
  return !division->owners && !division->are_published;
}

/* Do what this rank's run does with the token.  */

static void
take_turn (const struct rounds *rounds)
{
  ncx_token_open (rounds->token);
  ncx_gains_separate (NCX_TIME_REPEATED);
  for (int k = 0; k < rounds->own->count; k++)
    {
      struct ncx_chunk_record *record = &rounds->own->chunks[k];
      if (rounds->division->stores)
        ncx_stores_run_tail (rounds->division->stores, record);
      else if (!(rounds->call->flags & NCX_ORDERED_REPEATS_TAIL))
        ncx_chunk_run (record, NCX_TAIL);
      int64_t start = ncx_clock ();
      ncx_sums_add (record);
      ncx_chunk_charge (record, NCX_TAIL, start);
      if (!carries_targets (rounds->division))
        continue;
      /* The user's loop hides these additions behind its work.  */
      ncx_gains_switch (NCX_TIME_OVERHEAD);
      ncx_scatters_add (record, 0, 1);
      ncx_gains_switch (NCX_TIME_REPEATED);
    }
  ncx_gains_rejoin ();
  ncx_token_close (rounds->token);
}

/* Take the token through the first SOUND runs.  If the loop GOES_ON and no
   other message can come between, it is sent ahead to the next round.  */

static void
pass_token (const struct rounds *rounds, int sound, bool goes_on)
{
  for (int k = 0; k < sound; k++)
    {
      ncx_token_pass (rounds->token, rounds->runs[k].rank);
      if (&rounds->runs[k] == rounds->own)
        take_turn (rounds);
      if (rounds->division->stores)
        ncx_stores_deliver (rounds->division->stores, rounds->runs[k].rank);
    }
  if (goes_on && !rounds->is_lockstep)
    ncx_token_pass (rounds->token, rounds->next.rank);
}

/* OWN is this rank's run, or NULL.  */

static void
add_at_owners (const struct rounds *rounds, const struct run *own)
{
  static const struct run none;
  struct ncx_owners *owners = rounds->division->owners;
  own = own ? own : &none;
  for (int k = 0; k < own->count && rounds->call->stages[NCX_TAIL]; k++)
    ncx_owners_sift (owners, &own->chunks[k]);
  ncx_owners_add (owners, own->chunks, own->count, own->first);
  rounds->call->totals.exceptions
      |= ncx_ordered_take_exceptions (rounds->call);
}

/* Let each of the first SOUND runs add its terms, and tell all ranks what it
   has changed.  */

static void
publish (const struct rounds *rounds, int sound)
{
  for (const struct run *run = rounds->runs; run < rounds->runs + sound; run++)
    {
      for (int k = 0; run == rounds->own && k < run->count; k++)
        ncx_scatters_add (&run->chunks[k], 0, 1);
      ncx_twin_publish (&rounds->twins, run->rank);
    }
  rounds->call->totals.exceptions
      |= ncx_ordered_take_exceptions (rounds->call);
}

/* Commit the first SOUND runs, and undo the rest.  A rank knows all that its
   own trips did to errno, so its word on them outranks the others'.  */

static void
settle_runs (const struct rounds *rounds, int sound)
{
  for (const struct run *run = rounds->runs; run < rounds->runs + sound; run++)
    for (int k = 0; k < run->count; k++)
      {
        run->chunks[k].error_trip
            = 2 * run->chunks[k].error_trip + (run == rounds->own);
        ncx_chunk_commit (&run->chunks[k], &rounds->call->totals);
      }
  for (int r = rounds->count - 1; r >= sound; r--)
    for (int k = rounds->runs[r].count - 1; k >= 0; k--)
      ncx_chunk_undo (&rounds->runs[r].chunks[k]);
}

/* Returns whether the loop goes on.  */

static bool
run_round (struct rounds *rounds)
{
  bool goes_on = start_round (rounds, rounds->early != NULL);
  int sound = agree_on_sound_runs (rounds);
  for (int k = 0; k < sound && rounds->call->flags & NCX_ORDERED_REPEATS_TAIL;
       k++)
    if (!repeat_tail (rounds->call, &rounds->runs[k]))
      sound = k;
  goes_on &= sound == rounds->count;
  pass_token (rounds, sound, goes_on);
  if (rounds->division->owners)
    add_at_owners (rounds, rounds->own && rounds->own < rounds->runs + sound
                               ? rounds->own
                               : NULL);
  if (rounds->division->are_published)
    publish (rounds, sound);
  settle_runs (rounds, sound);
  return goes_on;
}

static void
fold_totals (const void *context, void *into, const void *later)
{
  (void)context;
  struct ncx_ordered_totals *all = into;
  const struct ncx_ordered_totals *more = later;
  all->parallel += more->parallel;
  all->elapsed = ncx_least (all->elapsed, more->elapsed);
  all->exceptions |= more->exceptions;
  if (more->error && (!all->error || more->error_trip > all->error_trip))
    {
      all->error = more->error;
      all->error_trip = more->error_trip;
    }
}

/* Changes are published in words, which may hold other members beside an
   element.  So the gaps of SPAN must be current too.  Its words are aligned,
   lest one take in half a pointer, which may differ between ranks.  */

static void
add_twins (struct rounds *rounds, struct ncx_segment span)
{
  int64_t aligned = ncx_least (
      span.low + ncx_floor_modulo (-span.low, sizeof (void *)), span.high);
  for (struct ncx_array *array = ncx_array_find (span); array;
       array = ncx_array_find_next (array, span))
    ncx_share_run (array, ncx_array_offsets (array, span));
  if (aligned > span.low)
    ncx_twin_add (&rounds->twins, (struct ncx_segment){ span.low, aligned });
  if (aligned < span.high)
    ncx_twin_add (&rounds->twins, (struct ncx_segment){ aligned, span.high });
}

void
ncx_rounds_run (struct ncx_ordered_call *call,
                const struct ncx_ordered_division *division)
{
  int most_chunks = MOST_CHUNKS_PER_THREAD * ncx_pool_size ();
  int64_t longest = longest_run (call, division);
  struct rounds rounds
      = { .call = call,
          .division = division,
          .is_lockstep
          = !carries_targets (division) || division->stores
            || call->flags & (NCX_ORDERED_UNDOES | NCX_ORDERED_REPEATS_TAIL),
          .most_chunks = most_chunks,
          .records = ncx_chunks_take (most_chunks + ncx_world.size),
          .longest = longest,
          .next = run_after (call, division, (struct run){ 0 }, longest),
          .runs = ncx_allocate (ncx_world.size, sizeof *rounds.runs),
          .latest_round
          = ncx_allocate (ncx_world.size, sizeof *rounds.latest_round) };
  rounds.token = ncx_token_new (
      call, carries_targets (division) ? division->targets : NULL,
      rounds.next.rank);
  if (!carries_targets (division))
    rounds.early = ncx_early_agree (call);
  for (int k = 0; division->are_published && k < division->targets->span_count;
       k++)
    add_twins (&rounds, division->targets->spans[k]);
  while (run_round (&rounds))
    continue;
  ncx_token_end (rounds.token);
  ncx_twin_drop (&rounds.twins);
  call->totals.elapsed = ncx_clock () - ncx_world_overtime - division->start;
  ncx_collective_reduce (&call->totals, sizeof call->totals, fold_totals,
                         NULL);
  ncx_chunks_give_back ();
  free (rounds.runs);
  free (rounds.latest_round);
}
