/* A convergence test needs each step's result before the next step begins, so
   steps cannot wait for each other in a queue.  But such a loop makes the same
   calls again and again:

       do                                  sweep (u, v)  norm (u, v)
         {                                 sweep (v, u)  norm (v, u)
           sweep;  norm;  swap (u, v);     sweep (u, v)  norm (u, v)
         }                                 ...
       while (norm > tolerance);           a period of four calls

   So a block of the next calls can run ahead, in tiles, after a checkpoint
   (checkpoint.c).  The program then gets their results call by call.  If it
   does anything else with their data, the checkpoint is restored, and the
   calls that it has made of the block run again.

   This file finds the period and chooses the length of a block.  The blocks
   run in threads.c and mpi/batches/ahead.c.  */

#include "queue/ahead/cycle.h"

#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "ncx-abi-queue.h"
#include "reduce/partial.h"

/* In steps.  */
enum
{
  /* A loop that stops right after its first block loses about 16 steps.  */
  WARM_UP = 32,
  /* A checkpoint costs as much as so many steps in tiles.  */
  CHECKPOINT = 8,
  LONGEST_BLOCK = 256,
  /* Under NCX_MIN_WORK=0.  */
  TEST_WARM_UP = 4,
  TEST_CHECKPOINT = 3
};

/* A subscript that nothing describes may leave its array in a step that the
   program would never have made.  The callers see to tables.  */

static bool
has_known_subscripts (const struct ncx_nest *nest)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);
  for (int k = 0; k < nest->axes.count; k++)
    if (axes[k].kind == NCX_AXIS_RANGE || axes[k].kind == NCX_AXIS_UNKNOWN)
      return false;
  return true;
}

bool
ncx_cycle_admits (const struct ncx_nest *nest)
{
  return nest->flags & NCX_NEST_TOTAL
         && !(nest->flags
              & (NCX_NEST_UNEVEN | NCX_NEST_UNCOUNTED | NCX_NEST_WAVEFRONT
                 | NCX_NEST_SERIAL | NCX_NEST_TRUSTED | NCX_NEST_NO_TILE))
         && nest->groups.count == 0 && has_known_subscripts (nest);
}

static bool
are_same (const struct ncx_cycle_call *a, const struct ncx_cycle_call *b)
{
  return a->nest == b->nest && a->kernel == b->kernel
         && memcmp (a->args, b->args, a->nest->arg_count * sizeof *a->args)
                == 0;
}

/* The Kth call before the next.  */

static const struct ncx_cycle_call *
earlier (const struct ncx_cycle *cycle, int k)
{
  return &cycle->calls[(cycle->count - k) % NCX_LONGEST_CYCLE];
}

static void
forget (const struct ncx_cycle *cycle, struct ncx_cycle_call *call)
{
  if (call->plan)
    cycle->let_go (call->plan);
  free ((void *)call->args);
  *call = (struct ncx_cycle_call){ 0 };
}

/* Compare CALL with those before it, and choose the period.  One counts only
   once all of its calls have come twice.  It stays while a block lasts, since
   the calls that are expected must be those that have run.  */

static bool
compare (struct ncx_cycle *cycle, const struct ncx_cycle_call *call)
{
  bool is_known = false;
  int64_t most = 0;
  int best = 0;
  for (int k = 1; k <= ncx_least (cycle->count, NCX_LONGEST_CYCLE); k++)
    {
      bool is_same = are_same (earlier (cycle, k), call);
      is_known |= is_same;
      cycle->matches[k] = is_same ? cycle->matches[k] + 1 : 0;
      if (cycle->matches[k] >= k && cycle->matches[k] + k > most)
        {
          most = cycle->matches[k] + k;
          best = k;
        }
    }
  cycle->planned -= cycle->planned > 0;
  if (!cycle->planned)
    cycle->period = best;
  return is_known;
}

static struct ncx_loop_record *
record_for (struct ncx_cycle *cycle, const struct ncx_site *opener)
{
  for (int k = 0; k < NCX_KEPT_LOOPS; k++)
    if (cycle->records[k].opener == opener)
      return &cycle->records[k];
  struct ncx_loop_record *record = &cycle->records[cycle->oldest_record];
  cycle->oldest_record = (cycle->oldest_record + 1) % NCX_KEPT_LOOPS;
  *record = (struct ncx_loop_record){ .opener = opener };
  return record;
}

bool
ncx_cycle_add (struct ncx_cycle *cycle, const struct ncx_cycle_call *call)
{
  bool is_known = compare (cycle, call);
  size_t size = call->nest->arg_count * sizeof *call->args;
  struct ncx_cycle_call copy = *call;
  copy.args = memcpy (ncx_reallocate (NULL, size + 1, 1), call->args, size);
  if (cycle->count == 0)
    cycle->record = record_for (cycle, call->site);

  struct ncx_cycle_call *slot
      = &cycle->calls[cycle->count++ % NCX_LONGEST_CYCLE];
  forget (cycle, slot);
  *slot = copy;
  cycle->steps += copy.nest->results.count > 0;
  return is_known;
}

const struct ncx_cycle_call *
ncx_cycle_at (const struct ncx_cycle *cycle, int k)
{
  int period = cycle->period;
  return earlier (cycle, period - (k % period + period) % period);
}

bool
ncx_cycle_expects (const struct ncx_cycle *cycle,
                   const struct ncx_cycle_call *call)
{
  return cycle->period && are_same (ncx_cycle_at (cycle, 0), call);
}

static bool
ends_step (const struct ncx_cycle *cycle, int k)
{
  return ncx_cycle_at (cycle, k)->nest->results.count > 0;
}

/* The steps that CALLS of the cycle make up.  */

static int64_t
steps_in (const struct ncx_cycle *cycle, int64_t calls)
{
  int steps = 0;
  for (int k = 0; k < cycle->period; k++)
    steps += ends_step (cycle, k);
  return cycle->period ? calls * steps / cycle->period : 0;
}

/* A loop that prints in every 100th step makes series of one length, and a
   block can end with them.  Otherwise, of S steps in blocks of K, checkpoints
   cost CHECKPOINT * S / K and the last block wastes K.  The sum is least where
   the two are equal.  */

static int64_t
choose_steps (const struct ncx_cycle *cycle)
{
  int least = ncx_settings.min_work ? CHECKPOINT : TEST_CHECKPOINT;
  const int64_t *lengths = cycle->record->lengths;
  int64_t left = ncx_least (lengths[0], lengths[1]) - cycle->steps;
  if (left > 0)
    {
      left /= lengths[0] == lengths[1] ? 1 : 2;
      return left < least ? 0 : ncx_least (left, LONGEST_BLOCK);
    }

  int64_t seen
      = steps_in (cycle, cycle->matches[cycle->period] + cycle->period);
  int64_t steps = 0;
  if (seen >= (ncx_settings.min_work ? WARM_UP : TEST_WARM_UP))
    while (steps < LONGEST_BLOCK && steps * steps < least * seen)
      steps++;
  return steps;
}

int
ncx_cycle_plan (struct ncx_cycle *cycle)
{
  if (!ends_step (cycle, -1)
      || !ncx_governor_allows (&cycle->record->governor, 1))
    return 0;
  int64_t steps = choose_steps (cycle), found = 0;
  int length = 0;
  for (int k = 0; found < steps && k < NCX_MOST_AHEAD; k++)
    if (ends_step (cycle, k))
      {
        found++;
        length = k + 1;
      }
  if (length < cycle->period)
    return 0;
  cycle->steps_ahead += found;
  return cycle->planned = length;
}

void
ncx_cycle_back_off (struct ncx_cycle *cycle)
{
  cycle->planned = 0;
  ncx_governor_back_off (&cycle->record->governor,
                         ncx_settings.min_work ? WARM_UP : 1);
}

static void
learn_length (struct ncx_cycle *cycle)
{
  int64_t *lengths = cycle->record->lengths;
  lengths[1] = lengths[0] ? lengths[0] : cycle->steps;
  lengths[0] = cycle->steps;
}

/* Tiles are taken to halve a step's time.  So the steps that were kept must
   make up for those that were not, and for the copying.  */

void
ncx_cycle_end (struct ncx_cycle *cycle, int undone)
{
  int64_t wasted = steps_in (cycle, undone);
  if (cycle->steps_ahead && ncx_settings.min_work)
    ncx_governor_count (&cycle->record->governor, wasted + CHECKPOINT,
                        cycle->steps_ahead - wasted >= wasted + CHECKPOINT);
  if (cycle->period && cycle->steps > TEST_WARM_UP)
    learn_length (cycle);
  for (int k = 0; k < ncx_least (cycle->count, NCX_LONGEST_CYCLE); k++)
    {
      forget (cycle, &cycle->calls[k]);
      cycle->matches[k + 1] = 0;
    }
  cycle->planned = 0;
  cycle->count = cycle->steps = cycle->steps_ahead = cycle->period = 0;
}

bool
ncx_cycle_needs_order (const struct ncx_nest *nest, const void *partial)
{
  const struct ncx_result *results
      = ((const struct ncx_partial *)partial)->results;
  for (int k = 0; k < nest->results.count; k++)
    if (nest->flags & NCX_NEST_ORDERED && results[k].restarted)
      return true;
  return false;
}
