/* Blocks of steps that run ahead on ranks; see queue/ahead/cycle.c.

   A block runs in batches (batch.c), so many steps share one exchange, and one
   reduction merges the results of all.  Each rank's checkpoint has the bytes
   whose home it is.  Its copies of other bytes are stale after a rollback.  */

#include "mpi/batches/ahead.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "mpi/batches/batch.h"
#include "mpi/plan/overlap.h"
#include "mpi/rescue.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "ncx-abi-signals.h"
#include "queue/ahead/checkpoint.h"
#include "queue/tiling.h"

static void
let_go (void *entry)
{
  ncx_plan_cache_let_go (entry);
}

static struct ncx_cycle cycle = { .let_go = let_go };
static struct ncx_checkpoint checkpoint;

/* The calls that have run ahead, of which the program has TAKEN some.  Those
   with results have runs, and their totals begin at their OFFSETS.  */
static struct
{
  struct ncx_pending_call calls[NCX_MOST_AHEAD];
  size_t offsets[NCX_MOST_AHEAD];
  int length, taken;
  char *totals;
} block;

bool
ncx_ahead_has_series (void)
{
  return cycle.count > 0;
}

bool
ncx_ahead_has_block (void)
{
  return block.length > 0;
}

bool
ncx_ahead_has_nest (const struct ncx_nest *nest)
{
  for (int k = 0; k < NCX_LONGEST_CYCLE; k++)
    if (cycle.calls[k].nest == nest)
      return true;
  return false;
}

static const struct ncx_plan *
plan_at (int k)
{
  return &block.calls[k].entry->plan;
}

static void
add_own_writes (const struct ncx_role *role)
{
  int64_t base = (int64_t)role->array->base, end;

  for (int64_t i = 0; i < role->written.count; i++)
    for (struct ncx_segment run = role->written.runs[i]; run.low < run.high;
         run.low = end)
      if (ncx_grid_owner (&role->array->grid, run.low, &end) == ncx_world.rank)
        ncx_set_append (
            &checkpoint.addresses,
            (struct ncx_segment){ base + run.low,
                                  base + ncx_least (end, run.high) });
}

/* Wasted steps cost too much if arithmetic is their limit.  */

static bool
is_promising (const struct ncx_call *call)
{
  struct ncx_task *task
      = ncx_task_make (call->site, &call->binding, call->kernel, call->work,
                       &call->binding.box);
  bool promises = task && !ncx_tiling_is_futile (task);

  if (task)
    ncx_task_cancel (task);
  return promises;
}

/* Can this rank run the block, and undo it?  */

static bool
prepare_checkpoint (void)
{
  checkpoint.addresses.count = 0;
  for (int k = 0; k < cycle.period; k++)
    {
      if (!ncx_cycle_admits (block.calls[k].call.binding.nest)
          || !ncx_overlap_joins (plan_at (0), plan_at (k))
          || !is_promising (&block.calls[k].call))
        return false;
      for (int i = 0; i < plan_at (k)->role_count; i++)
        add_own_writes (&plan_at (k)->roles[i]);
    }
  ncx_set_sort (&checkpoint.addresses);
  return !ncx_signals_are_handled
         && ncx_checkpoint_reserve (&checkpoint, ncx_world.node_ranks);
}

static void
fold_totals (const void *context, void *into, const void *later)
{
  (void)context;
  for (int k = 0; k < block.length; k++)
    if (block.calls[k].call.run)
      ncx_run_merge (block.calls[k].call.run, (char *)into + block.offsets[k],
                     (const char *)later + block.offsets[k]);
}

/* Merge the ranks' parts of all results.  False if some are not exact.  */

static bool
merge_totals (void)
{
  size_t end = 0, size;

  for (int k = 0; k < block.length; k++)
    if (block.calls[k].call.run)
      {
        const void *own = ncx_run_collect (block.calls[k].call.run, &size);
        block.offsets[k] = end;
        end += size;
        block.totals = ncx_reallocate (block.totals, end, 1);
        memcpy (block.totals + block.offsets[k], own, size);
      }
  ncx_collective_reduce (block.totals, end, fold_totals, NULL);
  for (int k = 0; k < block.length; k++)
    if (block.calls[k].call.run
        && ncx_cycle_needs_order (block.calls[k].call.binding.nest,
                                  block.totals + block.offsets[k]))
      return false;
  return true;
}

static void
end_block (void)
{
  for (int k = block.taken; k < block.length; k++)
    if (block.calls[k].call.run)
      ncx_run_cancel (block.calls[k].call.run);
  ncx_batch_forget (block.calls, block.length);
  block.length = block.taken = 0;
}

void
ncx_ahead_rewind (void)
{
  if (block.length > 0)
    ncx_checkpoint_restore (&checkpoint);
}

/* Copies of what the block wrote would be wrong once it is undone, whether by
   a rollback or by a rescue.  */

static void
invalidate_copies (void)
{
  for (int k = 0; k < cycle.period; k++)
    for (int i = 0; i < plan_at (k)->role_count; i++)
      if (plan_at (k)->roles[i].written.count > 0)
        ncx_array_invalidate (plan_at (k)->roles[i].array,
                              &plan_at (k)->roles[i].written);
}

static void
roll_back (void)
{
  ncx_rescue_note_change ();
  ncx_profile_count (block.calls[block.taken].call.site->line,
                     NCX_COUNT_ROLLBACKS, 1);
  ncx_checkpoint_restore (&checkpoint);
  ncx_batch_run_all (block.calls, block.taken);
  end_block ();
}

/* Ranks send nothing while they take a block's results, and may diverge
   unseen.  So they meet before they begin, keep or undo one, while all still
   have the same data to give rank 0.  PLACE tells those apart.  False if that
   is now alone; the series has then ended.  */

static bool
meet (uint64_t place)
{
  return ncx_rescue_meet (place, NULL, 0);
}

static bool
run_block (void)
{
  ncx_world_step (block.length, NULL, 0);
  if (!ncx_collective_all (prepare_checkpoint ()))
    return end_block (), false;

  for (int k = 0; k < block.length; k++)
    {
      struct ncx_call *call = &block.calls[k].call;
      if (call->binding.nest->results.count > 0
          && !(call->run = ncx_run_begin (call->site, &call->binding,
                                          call->kernel, call->work)))
        ncx_fatal (ncx_nest_file (call->binding.nest),
                   call->binding.nest->line, "out of memory");
    }
  ncx_window_shut_all ();
  ncx_checkpoint_take (&checkpoint);
  ncx_batch_run_all (block.calls, block.length);
  ncx_checkpoint_hide_flags (&checkpoint);
  invalidate_copies ();
  return merge_totals () || (roll_back (), false);
}

static bool
begin_block (void)
{
  int length = ncx_cycle_plan (&cycle);
  if (length == 0 || !meet (0))
    return false;
  block.length = length;
  for (int k = 0; k < block.length; k++)
    ncx_batch_keep (&block.calls[k], ncx_cycle_at (&cycle, k));
  if (!run_block ())
    ncx_cycle_back_off (&cycle);
  return block.length > 0;
}

static void
add (const struct ncx_cycle_call *call)
{
  ncx_plan_cache_hold (call->plan);
  ncx_cycle_add (&cycle, call);
}

bool
ncx_ahead_take (const struct ncx_cycle_call *call, struct ncx_result *results)
{
  if (!ncx_cycle_expects (&cycle, call)
      || !(block.length > 0 || begin_block ())
      || (block.taken + 1 == block.length && !meet (block.length + 1)))
    return false;

  struct ncx_call *done = &block.calls[block.taken].call;
  ncx_profile_count (call->site->line, NCX_COUNT_SPREAD, 1);
  ncx_profile_count (call->site->line, NCX_COUNT_AHEAD, 1);
  add (ncx_cycle_at (&cycle, 0));
  if (done->run)
    ncx_run_finish (done->run, block.totals + block.offsets[block.taken],
                    results);
  done->run = NULL;
  if (++block.taken == block.length)
    {
      ncx_rescue_note_change ();
      ncx_checkpoint_commit (&checkpoint);
      end_block ();
    }
  return true;
}

void
ncx_ahead_note (const struct ncx_cycle_call *call)
{
  if (cycle.count > 0
      || (call->nest->results.count > 0 && ncx_cycle_admits (call->nest)
          && !ncx_signals_are_handled))
    add (call);
}

void
ncx_ahead_stop (void)
{
  int undone = block.length;

  if (undone > 0 && ncx_world.size > 1 && !meet (block.taken + 1))
    return;
  if (undone > 0)
    roll_back ();
  ncx_cycle_end (&cycle, undone);
  ncx_checkpoint_release (&checkpoint);
}
