/* Find the writes that keep a slice from reading a large array without a log,
   and that only some trips make.  In a Metropolis loop,

       change = energy (x, n, i, moved) - energy (x, n, i, x[i]);
       if (draw () < exp (-change / t))
         x[i] = moved;

   logging each read of X would cost more than the slice.  Instead the store
   closes the window: no more of its records are taken, and the next window
   starts from the new X.  Within a window X is then stable.  If such trips are
   frequent, windows gain nothing, and the governor rests them.  */

#include "speculate/rare-writes.h"

#include "speculate/calls.h"
#include "speculate/flow.h"
#include "speculate/stability.h"

/* BLOCK, or if it is in an inner loop, the block in front of that.  */

static const struct ncx_block *
outside_inner_loops (const struct ncx_guesses *guesses,
                     const struct ncx_block *block)
{
  while (block->loop != guesses->level)
    block = block->loop->header->predecessors.at[0];
  return block;
}

bool
ncx_op_is_closing (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  return guesses->closes
         && guesses->closes[outside_inner_loops (guesses, op->block)->order];
}

/* Can a trip get to the next without passing BLOCK?  */

static bool
is_conditional (const struct ncx_guesses *guesses,
                const struct ncx_block *block)
{
  guesses->covers[block->order] = false;
  bool is_avoided = ncx_block_reaches (guesses, guesses->entry,
                                       ncx_loop_latch (guesses->level));
  guesses->covers[block->order] = true;
  return is_avoided;
}

static const struct ncx_guessed_slice *
costliest (const struct ncx_guesses *guesses)
{
  const struct ncx_guessed_slice *best = NULL;
  NCX_FOR_EACH (slice, guesses->slices)
    best = best && best->cost >= slice->cost ? best : slice;
  return best;
}

/* About how many operations SLICE spends on its log and its mirror.  */

static int64_t
overhead (const struct ncx_guessed_slice *slice)
{
  return NCX_LOGGING_COST * slice->logging
         + (slice->calls_clones ? slice->cost / 2 : 0);
}

/* Does WRITER seem to change what SLICE reads in a loop or a callee?  */

static bool
disturbs (const struct ncx_guesses *guesses, const struct ncx_op *writer,
          const struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    if (ncx_user_call_of (guesses, op)
            ? ncx_op_may_change_reads (guesses, writer, op->summary)
            : op->block->loop != guesses->level && op->code != NCX_OP_STORE
                  && ncx_op_may_overwrite (guesses, writer, op)
                  && ncx_ops_share_array (writer, op))
      return true;
  return false;
}

/* Add the blocks that can only be reached through those that CLOSES has, so
   that their writes do not count either.  */

static void
close_what_follows (const struct ncx_guesses *guesses, bool *closes)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    {
      bool follows = block != guesses->entry && block->loop == guesses->level;
      NCX_FOR_EACH (from, block->predecessors)
        follows
            = follows && closes[outside_inner_loops (guesses, from)->order];
      closes[block->order] |= follows;
    }
}

bool *
ncx_guesses_find_rare_writes (const struct ncx_guesses *guesses)
{
  const struct ncx_guessed_slice *slice = costliest (guesses);
  bool *closes = NULL;
  if (!slice || guesses->is_block || guesses->is_light
      || 10 * overhead (slice) < slice->cost)
    return NULL;
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      {
        const struct ncx_block *outer = outside_inner_loops (guesses, block);
        if (!ncx_op_writes (op) || slice->blocks[outer->order]
            || !disturbs (guesses, op, slice)
            || !is_conditional (guesses, outer))
          continue;
        if (!closes)
          closes
              = ncx_arena_allocate ((size_t)guesses->function->blocks.count);
        closes[outer->order] = true;
      }
  if (closes)
    close_what_follows (guesses, closes);
  return closes;
}

bool
ncx_guesses_gain_by_closing (const struct ncx_guesses *open,
                             const struct ncx_guesses *closing)
{
  const struct ncx_guessed_slice *before = costliest (open);
  const struct ncx_guessed_slice *after = costliest (closing);
  return after && 2 * after->cost > before->cost
         && 4 * overhead (after) < overhead (before);
}
