/* Grow a slice from its start, an operation, a branch or an inner loop at a
   time, and keep the best end that was passed.  */

#include "speculate/growth.h"

#include "analysis/simplify.h"
#include "speculate/calls.h"
#include "speculate/copies.h"
#include "speculate/cost.h"
#include "speculate/flow.h"
#include "speculate/stability.h"

#include <string.h>

enum
{
  STATE_BYTES = 64 /* A local variable this small is seldom scratch.  */
};

/* Can a clone do exactly what OP does?  */

static bool
may_be_in_slice (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  if (ncx_op_is_pure (op))
    return !op->is_call || guesses->freedom_of (op) == NCX_CALL_ANYWHERE
           || ncx_op_finds_locale (op);
  if (op->effects.count && guesses->forbids_memory)
    return false;
  switch (op->code)
    {
    case NCX_OP_LOAD:
      return ncx_access_is_word (op) || ncx_op_is_stable_load (guesses, op);
    case NCX_OP_STORE:
      return ncx_access_is_word (op);
    case NCX_OP_BULK:
      return ncx_op_imitation (op) != NCX_IMITATE_NOTHING;
    case NCX_OP_CALL:
      return ncx_call_may_be_guessed (guesses, op);
    default:
      return op->code == NCX_OP_END_OF_LIFE || op->code >= NCX_OP_BRANCH;
    }
}

/* Is OP a call that a slice is worth starting or going on for?  */

static bool
is_costly_call (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  if (op->code == NCX_OP_CALL)
    return ncx_call_may_be_guessed (guesses, op);
  return op->code == NCX_OP_PURE && op->is_call && op->result
         && !ncx_op_finds_locale (op);
}

/* Mark what has to wait for a costly result of the iteration before.  */

static int
mark_late (const struct ncx_guesses *guesses)
{
  int costly = ncx_mark_new (), late = ncx_mark_new ();
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      if (op->result
          && (block->loop != guesses->level || is_costly_call (guesses, op)))
        op->result->mark = costly;
  ncx_mark_spread (guesses, costly, NCX_FLOW_VALUES);
  NCX_FOR_EACH (phi, guesses->entry->phis)
    if (phi->operands.at[phi->operands.count - 1]->mark == costly)
      phi->result->mark = late;
  ncx_mark_spread (guesses, late, NCX_FLOW_VALUES);
  return late;
}

/* A slice while it grows.  It is cut back to BEST in the end.  */
struct growth
{
  const struct ncx_guesses *guesses;
  int late;
  const struct ncx_point *limit; /* When fusing tasks, what is left out.  */
  struct ncx_guessed_slice now, best;
  bool is_due;    /* Has taken in something costly since BEST.  */
  bool is_closed; /* Later trips wait for it, so they must not for more.  */
};

static size_t
block_count (const struct ncx_guesses *guesses)
{
  return (size_t)guesses->function->blocks.count;
}

/* The slice may end before operation OP of BLOCK.  */

static void
keep_as_best (struct growth *growth, struct ncx_block *block, int op)
{
  size_t size = block_count (growth->guesses);
  growth->best = growth->now;
  growth->best.end = (struct ncx_point){ block, op };
  growth->best.blocks
      = memcpy (ncx_arena_allocate (size), growth->now.blocks, size);
  growth->is_due = false;
}

/* The automatic variable that EFFECT of OP is on, or NULL.  */

static const struct ncx_object *
local_behind (const struct ncx_op *op, const struct ncx_effect *effect)
{
  const struct ncx_object *object
      = ncx_address_anchor (op->operands.at[effect->operand])->object;
  return object && object->is_automatic ? object : NULL;
}

/* Does OP seem to make state for later trips?  */

static bool
is_awaited (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    {
      const struct ncx_object *local = local_behind (op, effect);
      if (effect->is_write && !(local && local->size > STATE_BYTES)
          && !ncx_op_uses_scratch (guesses, op, true))
        return true;
    }
  return ncx_values_include (&guesses->recurrences, op->result);
}

/* Would OP spoil the guesses at a slice that is good without it?  */

static bool
is_risky (const struct growth *growth, const struct ncx_op *op)
{
  const struct ncx_guesses *guesses = growth->guesses;
  NCX_FOR_EACH (operand, op->operands)
    if (operand->mark == growth->late)
      return true;
  NCX_FOR_EACH (effect, op->effects)
    if (!local_behind (op, effect) && !ncx_op_uses_scratch (guesses, op, false)
        && ncx_effect_stability (guesses, op, effect) == NCX_UNSTABLE)
      return true;
  return is_awaited (guesses, op);
}

/* The first loop or call is taken as it is.  A sanitizer's marks of scope are
   not operations, and must not be skipped.  */

static bool
may_extend (struct growth *growth, const struct ncx_op *op)
{
  const struct ncx_guesses *guesses = growth->guesses;
  if (!growth->best.end.block
      && (growth->is_due || op->block->loop != guesses->level
          || is_costly_call (guesses, op)))
    {
      growth->is_closed |= is_awaited (guesses, op);
      return true;
    }
  if (guesses->is_sanitized)
    return false;
  return guesses->is_block ? growth->limit || !growth->best.end.block
                           : !growth->is_closed && !is_risky (growth, op);
}

static bool
is_at_limit (const struct growth *growth, const struct ncx_block *block,
             int op)
{
  return growth->limit && growth->limit->block == block
         && growth->limit->op == op;
}

static bool
take_op (struct growth *growth, struct ncx_op *op)
{
  if (!may_be_in_slice (growth->guesses, op) || !may_extend (growth, op))
    return false;
  NCX_PUSH (growth->now.ops, op);
  growth->now.cost += ncx_op_cost (op, growth->guesses->level);
  return true;
}

/* A block that forks without a branch has a call that may throw.  */

static bool
take_phis (struct growth *growth, struct ncx_block *block)
{
  if (growth->guesses->bars[block->order]
      || (growth->guesses->closes && growth->guesses->closes[block->order])
      || (block->successors.count > 1
          && !ncx_block_ending (block, NCX_OP_BRANCH)
          && !ncx_block_ending (block, NCX_OP_SWITCH)))
    return false;
  growth->now.blocks[block->order] = true;
  if (block != growth->now.start.block)
    NCX_FOR_EACH (phi, block->phis)
      NCX_PUSH (growth->now.ops, phi);
  return true;
}

/* Take BLOCK from operation FIRST on.  If IS_NECK, all ways lead through it,
   so the slice may end there.  */

static bool
take_block (struct growth *growth, struct ncx_block *block, int first,
            bool is_neck)
{
  if (!take_phis (growth, block))
    return false;
  if (is_neck && growth->is_due)
    keep_as_best (growth, block, 0);
  for (int i = first; i < block->ops.count; i++)
    {
      struct ncx_op *op = block->ops.at[i];
      if (is_at_limit (growth, block, i) || !take_op (growth, op))
        return false;
      growth->is_due
          |= is_costly_call (growth->guesses, op)
             || (growth->best.end.block && !growth->limit
                 && ncx_op_uses_scratch (growth->guesses, op, false));
      if (is_neck && growth->is_due
          && (op->result ? op->result->native != NULL
                         : op->code == NCX_OP_CALL))
        keep_as_best (growth, block, i + 1);
    }
  return !is_at_limit (growth, block, block->ops.count);
}

static bool
take_loop (struct growth *growth, const struct ncx_loop *loop)
{
  NCX_FOR_EACH (phi, loop->header->phis)
    if (!may_extend (growth, phi))
      return false;
  NCX_FOR_EACH (block, growth->guesses->function->blocks)
    if (ncx_loop_contains (loop, block->loop)
        && (!growth->guesses->covers[block->order]
            || !take_block (growth, block, 0, false)))
      return false;
  growth->is_due = true;
  return true;
}

/* The first block that the slice leads to, or NULL if it must not go on.  A
   way out of the region does not count: a clone that takes it just ends.  */

static struct ncx_block *
next_block (const struct growth *growth, bool *is_neck)
{
  const bool *taken = growth->now.blocks;
  struct ncx_block *next = NULL;
  *is_neck = true;
  NCX_FOR_EACH (block, growth->guesses->function->blocks)
    if (taken[block->order])
      NCX_FOR_EACH (to, block->successors)
        {
          if (to == growth->guesses->entry || to == growth->now.start.block)
            return NULL;
          if (taken[to->order] || !growth->guesses->covers[to->order])
            continue;
          *is_neck &= !next || next == to;
          next = next && next->order < to->order ? next : to;
        }
  if (next)
    NCX_FOR_EACH (from, next->predecessors)
      if (!taken[from->order]
          && (next->loop == growth->guesses->level || from_index == 0))
        return NULL;
  return next;
}

struct ncx_guessed_slice
ncx_slice_grow (const struct ncx_guesses *guesses, struct ncx_point start,
                const struct ncx_point *limit)
{
  struct growth growth
      = { guesses, mark_late (guesses), limit, .now.start = start };
  growth.now.blocks = ncx_arena_allocate (block_count (guesses));
  bool is_neck, goes_on = take_block (&growth, start.block, start.op, true);
  for (struct ncx_block *next;
       goes_on && (next = next_block (&growth, &is_neck));)
    if (next->loop == guesses->level)
      goes_on = take_block (&growth, next, 0, is_neck);
    else
      goes_on = next == next->loop->header && take_loop (&growth, next->loop);
  return growth.best;
}

/* A statement is over when it has defined one of the source's values.  */

struct ncx_guessed_slice
ncx_slice_grow_assignments (const struct ncx_guesses *guesses,
                            struct ncx_block *block)
{
  struct growth growth = { guesses, .now.start = { block, 0 } };
  growth.now.blocks = ncx_arena_allocate (block_count (guesses));
  if (take_phis (&growth, block))
    NCX_FOR_EACH (op, block->ops)
      {
        if (!may_be_in_slice (guesses, op))
          break;
        NCX_PUSH (growth.now.ops, op);
        growth.now.cost += ncx_op_cost (op, guesses->level);
        if (op->result && op->result->native)
          keep_as_best (&growth, block, op_index + 1);
      }
  return growth.best;
}

static bool
ends_statement (const struct ncx_op *op)
{
  return op->result ? op->result->native != NULL : op->is_call;
}

/* Do the statements from POINT on begin by filling scratch?  */

static bool
fills_scratch (const struct ncx_guesses *guesses, struct ncx_point point)
{
  const struct ncx_block *block = point.block;
  if (point.op > 0 && !ends_statement (block->ops.at[point.op - 1]))
    return false;
  for (int i = point.op; i < block->ops.count; i++)
    if (ncx_op_uses_scratch (guesses, block->ops.at[i], true))
      return true;
    else if (ends_statement (block->ops.at[i]))
      break;
  return false;
}

bool
ncx_slice_can_start (const struct ncx_guesses *guesses, struct ncx_point point)
{
  const struct ncx_block *block = point.block;
  bool adjoins = false;
  NCX_FOR_EACH (slice, guesses->slices)
    {
      if (ncx_slice_includes (slice, block, point.op))
        return false;
      adjoins |= slice->end.block == block && slice->end.op == point.op;
    }
  if (point.op < block->ops.count)
    return is_costly_call (guesses, block->ops.at[point.op])
           || (!guesses->is_block && !(adjoins && point.op > 0)
               && fills_scratch (guesses, point));
  return block->successors.count == 1
         && block->successors.at[0]->loop->parent == guesses->level
         && guesses->covers[block->successors.at[0]->order];
}
