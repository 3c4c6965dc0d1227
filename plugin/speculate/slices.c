/* Choose the slices of a region that are computed ahead: first its costly
   loops and calls, then costly runs of assignments.  For each, find its
   inputs, its outputs and the accesses that it must log.  */

#include "speculate/slices.h"

#include "speculate/calls.h"
#include "speculate/copies.h"
#include "speculate/cost.h"
#include "speculate/flow.h"
#include "speculate/growth.h"
#include "speculate/library.h"
#include "speculate/pins.h"
#include "speculate/rare-writes.h"
#include "speculate/spans.h"
#include "speculate/stability.h"

#include <string.h>

enum
{
  MAX_BLOCKS = 4000,
  STORES_PER_ENTRY = 8 /* Mirrored stores that cost as much as a logged one. */
};

bool
ncx_access_is_word (const struct ncx_op *op)
{
  const struct ncx_value *value
      = op->code == NCX_OP_LOAD ? op->result : op->operands.at[1];
  return ncx_value_is_word (value) && !op->effects.at[0]->is_bit_field
         && value->type.size == op->effects.at[0]->size;
}

bool
ncx_values_include (const struct ncx_values *values,
                    const struct ncx_value *value)
{
  NCX_FOR_EACH (each, values->all)
    if (each == value)
      return true;
  return false;
}

void
ncx_values_add (struct ncx_values *values, struct ncx_value *value)
{
  if (!ncx_values_include (values, value))
    NCX_PUSH (values->all, value);
}

bool
ncx_block_reaches (const struct ncx_guesses *guesses,
                   const struct ncx_block *from, const struct ncx_block *goal)
{
  const void *mark = ncx_arena_mark ();
  bool *seen = ncx_arena_allocate ((size_t)guesses->function->blocks.count);
  NCX_VECTOR (const struct ncx_block *) open = { 0 };
  NCX_PUSH (open, from);
  NCX_FOR_EACH (block, open)
    if (guesses->covers[block->order] && !seen[block->order]
        && !seen[goal->order])
      {
        seen[block->order] = true;
        NCX_FOR_EACH (to, block->successors)
          NCX_PUSH (open, to);
      }
  bool reaches = seen[goal->order];
  ncx_arena_rewind (mark);
  return reaches;
}

/* A value with no name in the source's SSA form is a constant address.  */

static void
find_inputs (struct ncx_guessed_slice *slice, int inside)
{
  int seen = ncx_mark_new ();
  NCX_FOR_EACH (op, slice->ops)
    NCX_FOR_EACH (operand, op->operands)
      if (operand->mark != inside && operand->mark != seen && operand->native
          && operand->kind >= NCX_VALUE_INPUT)
        {
          operand->mark = seen;
          NCX_PUSH (slice->inputs, operand);
        }
}

bool
ncx_slice_includes (const struct ncx_guessed_slice *slice,
                    const struct ncx_block *block, int op)
{
  return slice->blocks[block->order]
         && (block != slice->start.block || op >= slice->start.op)
         && (block != slice->end.block || op < slice->end.op);
}

bool
ncx_slice_defines (const struct ncx_guessed_slice *slice,
                   const struct ncx_value *value)
{
  const struct ncx_op *op = value->definition;
  return op && slice->blocks[op->block->order]
         && ncx_slice_includes (slice, op->block,
                                op->code == NCX_OP_PHI ? -1
                                                       : ncx_op_position (op));
}

/* The values with the mark INSIDE that other code uses.  */

static void
find_outputs (const struct ncx_guesses *guesses,
              struct ncx_guessed_slice *slice, int inside)
{
  NCX_FOR_EACH (block, guesses->function->blocks)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      if (!ncx_slice_includes (slice, block, i))
        NCX_FOR_EACH (operand, ncx_block_op (block, i)->operands)
          if (operand->mark == inside && operand->native)
            {
              operand->mark = 0;
              NCX_PUSH (slice->outputs, operand);
            }
}

static bool
are_words (struct ncx_value *const *values, int count)
{
  for (int i = 0; i < count; i++)
    if (!ncx_value_is_word (values[i]))
      return false;
  return count <= NCX_MAX_SLICE_VALUES;
}

void
ncx_slice_connect (const struct ncx_guesses *guesses,
                   struct ncx_guessed_slice *slice)
{
  int inside = ncx_slice_mark_results (slice);
  find_inputs (slice, inside);
  find_outputs (guesses, slice, inside);
}

/* Is OP an access that SLICE must make through the runtime?  */

static bool
is_logged (const struct ncx_guesses *guesses,
           const struct ncx_guessed_slice *slice, const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (ncx_effect_stability (guesses, op, effect) == NCX_UNSTABLE
        && !ncx_effect_is_in_copy (slice, op, effect))
      return true;
  return false;
}

/* Fill in what SLICE touches, and estimate its log.  */

static void
note_effects (const struct ncx_guesses *guesses,
              struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    {
      NCX_FOR_EACH (operand, op->operands)
        slice->is_floating |= !ncx_type_is_discrete (operand->type);
      slice->is_floating
          |= (op->is_call && !ncx_op_is_imitated_exactly (op))
             || (op->result && !ncx_type_is_discrete (op->result->type));
      slice->touches_memory |= op->effects.count || op->code == NCX_OP_CALL;
      if (op->code == NCX_OP_CALL || !is_logged (guesses, slice, op))
        continue;
      int64_t cost = ncx_op_cost (op, guesses->level);
      bool is_mirrored
          = op->block->loop != guesses->level && !guesses->is_sanitized;
      slice->is_mirrored |= is_mirrored;
      slice->logging += is_mirrored && op->code == NCX_OP_STORE
                            ? cost / STORES_PER_ENTRY + 1
                            : cost;
      if (!slice->most_logged
          || cost > ncx_op_cost (slice->most_logged, guesses->level))
        slice->most_logged = op;
    }
  slice->is_mirrored |= slice->calls_clones;
  NCX_FOR_EACH (copy, slice->copies)
    slice->logging += ncx_copy_traffic (copy);
  NCX_FOR_EACH (span, slice->spans)
    slice->logging += ncx_span_traffic (span);
}

/* Fill in the rest of a SLICE that has been grown.  False if it is unfit.  */

static bool
complete (const struct ncx_guesses *guesses, struct ncx_guessed_slice *slice)
{
  struct ncx_point start = slice->start;
  slice->place = start.op < start.block->ops.count
                     ? start.block->ops.at[start.op]->place
                     : start.block->successors.at[0]->loop->place;
  ncx_slice_connect (guesses, slice);
  ncx_slice_choose_copies (guesses, slice);
  ncx_slice_choose_spans (guesses, slice);
  if (!ncx_slice_choose_calls (guesses, slice))
    return false;
  note_effects (guesses, slice);
  return are_words (slice->inputs.at, slice->inputs.count)
         && are_words (slice->outputs.at, slice->outputs.count);
}

static void
choose_loops_and_calls (struct ncx_guesses *guesses, int64_t least_cost)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    for (int i = 0; block->loop == guesses->level && i <= block->ops.count;
         i++)
      {
        struct ncx_point start = { block, i };
        if (guesses->slices.count == NCX_MAX_SLICES
            || !ncx_slice_can_start (guesses, start))
          continue;
        struct ncx_guessed_slice *slice = NCX_NEW (struct ncx_guessed_slice);
        *slice = ncx_slice_grow (guesses, start, NULL);
        if (slice->end.block && slice->cost >= least_cost
            && complete (guesses, slice))
          NCX_PUSH (guesses->slices, slice);
      }
}

/* A loop with no other slice may have one long run of assignments.  */

static void
choose_assignments (struct ncx_guesses *guesses, int64_t least_cost)
{
  struct ncx_guessed_slice *best = NCX_NEW (struct ncx_guessed_slice);
  if (guesses->slices.count || guesses->is_sanitized
      || guesses->forbids_memory)
    return;
  NCX_FOR_EACH_COVERED (block, guesses)
    if (block->loop == guesses->level)
      {
        struct ncx_guessed_slice slice
            = ncx_slice_grow_assignments (guesses, block);
        if (slice.cost > best->cost && complete (guesses, &slice))
          *best = slice;
      }
  if (best->cost >= least_cost)
    NCX_PUSH (guesses->slices, best);
}

/* Does each slice from FROM up to END that needs one of SET need all of SET
   that comes before it?  If ALWAYS, each must need one.  */

static bool
all_wait_for (const struct ncx_guesses *guesses, unsigned set, int from,
              int end, bool always)
{
  for (int i = from; i < end; i++)
    {
      const struct ncx_guessed_slice *slice = guesses->slices.at[i];
      NCX_FOR_EACH (member, guesses->slices)
        if (member_index < i && set >> member_index & 1
            && (always || slice->needs & set)
            && !(slice->needs >> member_index & 1)
            && ncx_block_reaches (guesses, member->end.block,
                                  slice->start.block))
          return false;
    }
  return true;
}

/* The slices from FIRST up to END as one, or NULL.  Neither guessing nor more
   threads help a task that needs the data of the one before, so they are
   fused if that delays no other.  */

static struct ncx_guessed_slice *
fuse (const struct ncx_guesses *guesses, int first, int end)
{
  struct ncx_guessed_slice **all = guesses->slices.at;
  unsigned set = (1u << end) - (1u << first);
  for (int i = first; i < end; i++)
    if (all[i]->needs & ~(set | all[first]->needs)
        || ncx_slice_has_nest (guesses, all[i]))
      return NULL;
  if (!all_wait_for (guesses, set, first + 1, end, true)
      || !all_wait_for (guesses, set, end, guesses->slices.count, false))
    return NULL;

  struct ncx_guessed_slice *fused = NCX_NEW (struct ncx_guessed_slice);
  *fused = ncx_slice_grow (guesses, all[first]->start,
                           end < guesses->slices.count
                               ? &all[end]->start
                               : &(struct ncx_point){ NULL, 0 });
  NCX_FOR_EACH (slice, guesses->slices)
    if (!fused->end.block
        || ncx_slice_includes (fused, slice->start.block, slice->start.op)
               != (set >> slice_index & 1))
      return NULL;
  fused->fused = end - first - 1;
  return complete (guesses, fused) ? fused : NULL;
}

static void
fuse_tasks (struct ncx_guesses *guesses)
{
  for (int first = 0; first < guesses->slices.count; first++)
    for (int end = guesses->slices.count; end > first + 1; end--)
      {
        struct ncx_guessed_slice *fused = fuse (guesses, first, end);
        if (!fused)
          continue;
        struct ncx_guessed_slice **all = guesses->slices.at;
        all[first] = fused;
        memmove (all + first + 1, all + end,
                 (guesses->slices.count - end) * sizeof *all);
        guesses->slices.count -= fused->fused;
        ncx_guesses_find_needs (guesses);
        break;
      }
}

static const char *
why_unfit (const struct ncx_function *function)
{
  NCX_FOR_EACH (block, function->blocks)
    if (block->has_abnormal_edge)
      return "its function uses setjmp or a computed goto";
  return function->blocks.count > MAX_BLOCKS ? ncx_arena_format (
             "its function has more than %d basic blocks", MAX_BLOCKS)
                                             : NULL;
}

static void
choose_slices (struct ncx_guesses *guesses)
{
  ncx_guesses_find_writers (guesses);
  ncx_guesses_find_scratch (guesses);
  ncx_guesses_find_recurrences (guesses);
  choose_loops_and_calls (guesses, NCX_LEAST_COST);
  if (!guesses->is_block)
    choose_assignments (guesses, NCX_LEAST_COST);
  if (!guesses->is_block && !guesses->slices.count)
    {
      guesses->is_light = true;
      choose_loops_and_calls (guesses, 1);
      choose_assignments (guesses, 1);
    }
}

/* What is stable shapes the slices, so they are chosen anew if some writes are
   to close the window.  */

void
ncx_guesses_choose (struct ncx_guesses *guesses)
{
  guesses->why_unfit = why_unfit (guesses->function);
  if (guesses->why_unfit)
    return;
  ncx_guesses_find_calls (guesses);
  struct ncx_guesses closing = *guesses;
  choose_slices (guesses);
  closing.closes = ncx_guesses_find_rare_writes (guesses);
  if (closing.closes)
    {
      choose_slices (&closing);
      if (ncx_guesses_gain_by_closing (guesses, &closing))
        *guesses = closing;
    }
  ncx_guesses_find_needs (guesses);
  if (guesses->is_block)
    fuse_tasks (guesses);
  else
    ncx_guesses_copy_state (guesses);
  ncx_guesses_assume_apart (guesses);
  ncx_guesses_choose_pins (guesses);
}
