#include "speculate/slices.h"

#include "analysis/simplify.h"
#include "speculate/cost.h"
#include "speculate/library.h"

#include <string.h>

enum
{
  LEAST_COST = 200, /* About 100 ns.  */
  MAX_BLOCKS = 4000
};

#define FOR_EACH_COVERED(block, guesses)                                      \
  NCX_FOR_EACH (block, (guesses)->function->blocks)                           \
    if ((guesses)->covers[(block)->order])

static bool
is_word (struct ncx_type type)
{
  return type.kind != NCX_TYPE_OTHER && type.size <= 8;
}

bool
ncx_access_is_word (const struct ncx_op *op)
{
  const struct ncx_value *value
      = op->code == NCX_OP_LOAD ? op->result : op->operands.at[1];
  return is_word (value->type) && !op->effects.at[0]->is_bit_field
         && value->type.size == op->effects.at[0]->size;
}

/* Is OBJECT out of the reach of whatever derives from ANCHOR?  */

static bool
is_out_of_reach (const struct ncx_object *object,
                 const struct ncx_value *anchor)
{
  if (!object || object->is_alias)
    return false;
  if (anchor->object)
    return anchor->object != object && !anchor->object->is_alias;
  return !object->is_pointed_at
         && (!anchor->definition || anchor->definition->code >= NCX_OP_LOAD);
}

static bool
may_overwrite (const struct ncx_guesses *guesses, const struct ncx_op *writer,
               const struct ncx_op *load)
{
  const struct ncx_value *read = ncx_address_anchor (load->operands.at[0]);
  NCX_FOR_EACH (effect, writer->effects)
    {
      const struct ncx_value *written
          = ncx_address_anchor (writer->operands.at[effect->operand]);
      if (effect->is_write && !is_out_of_reach (read->object, written)
          && !is_out_of_reach (written->object, read)
          && guesses->function->alias_sets_conflict (
              effect->alias_set, load->effects.at[0]->alias_set))
        return true;
    }
  return false;
}

bool
ncx_load_is_stable (const struct ncx_guesses *guesses,
                    const struct ncx_op *load)
{
  const struct ncx_object *object
      = ncx_address_anchor (load->operands.at[0])->object;
  if (object && object->is_read_only)
    return true;
  if (guesses->has_unseen_effect)
    return false;
  NCX_FOR_EACH (writer, guesses->writers)
    if (may_overwrite (guesses, writer, load))
      return false;
  return true;
}

static void
find_writers (struct ncx_guesses *guesses)
{
  FOR_EACH_COVERED (block, guesses)
  NCX_FOR_EACH (op, block->ops)
    {
      guesses->has_unseen_effect
          |= op->code == NCX_OP_CALL || op->code == NCX_OP_UNSUPPORTED
             || op->code == NCX_OP_ALLOCATE || op->code == NCX_OP_RELEASE;
      if (ncx_op_writes (op))
        NCX_PUSH (guesses->writers, op);
    }
}

static bool
may_be_in_slice (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  if (ncx_op_is_pure (op))
    return !op->is_call || guesses->freedom_of (op) == NCX_CALL_ANYWHERE;
  if (op->effects.count && guesses->forbids_memory)
    return false;
  switch (op->code)
    {
    case NCX_OP_LOAD:
      return ncx_access_is_word (op) || ncx_load_is_stable (guesses, op);
    case NCX_OP_STORE:
      return ncx_access_is_word (op);
    case NCX_OP_BULK:
      return ncx_op_imitation (op) != NCX_IMITATE_NOTHING;
    default:
      return op->code == NCX_OP_END_OF_LIFE || op->code >= NCX_OP_BRANCH;
    }
}

/* Give MARK to all that is computed from a value that has it.  */

static void
spread_mark (const struct ncx_guesses *guesses, int mark)
{
  for (bool grew = true; grew;)
    {
      grew = false;
      FOR_EACH_COVERED (block, guesses)
      for (int i = block == guesses->entry ? 0 : -block->phis.count;
           i < block->ops.count; i++)
        {
          struct ncx_op *op
              = i < 0 ? block->phis.at[-i - 1] : block->ops.at[i];
          NCX_FOR_EACH (operand, op->operands)
            if (op->result && op->result->mark != mark
                && operand->mark == mark)
              {
                op->result->mark = mark;
                grew = true;
              }
        }
    }
}

static bool
is_costly_call (const struct ncx_op *op)
{
  return op->code == NCX_OP_PURE && op->is_call && op->result;
}

/* Mark what has to wait for a costly result of the iteration before.  */

static int
mark_late (const struct ncx_guesses *guesses)
{
  int costly = ncx_mark_new (), late = ncx_mark_new ();
  FOR_EACH_COVERED (block, guesses)
  NCX_FOR_EACH (op, block->ops)
    if (op->result && (block->loop != guesses->level || is_costly_call (op)))
      op->result->mark = costly;
  spread_mark (guesses, costly);
  NCX_FOR_EACH (phi, guesses->entry->phis)
    if (phi->operands.at[phi->operands.count - 1]->mark == costly)
      phi->result->mark = late;
  spread_mark (guesses, late);
  return late;
}

/* A slice while it grows.  It is cut back to BEST in the end.  */
struct growth
{
  const struct ncx_guesses *guesses;
  int late;
  struct ncx_guessed_slice now, best;
  bool is_due; /* Has taken in something costly since BEST.  */
};

static size_t
block_count (const struct ncx_guesses *guesses)
{
  return (size_t)guesses->function->blocks.count;
}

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

/* Would OP spoil the guesses at a slice that is good without it?  Storage of
   the function's own is mostly scratch.  */

static bool
is_risky (const struct growth *growth, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (operand->mark == growth->late)
      return true;
  NCX_FOR_EACH (effect, op->effects)
    {
      const struct ncx_object *object
          = ncx_address_anchor (op->operands.at[effect->operand])->object;
      if (!(object && object->is_automatic)
          && !(op->code == NCX_OP_LOAD
               && ncx_load_is_stable (growth->guesses, op)))
        return true;
    }
  return false;
}

static bool
take_op (struct growth *growth, struct ncx_op *op)
{
  if (!may_be_in_slice (growth->guesses, op)
      || (growth->best.end.block
          && (growth->guesses->forbids_merging || is_risky (growth, op))))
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
      if (!take_op (growth, block->ops.at[i]))
        return false;
      growth->is_due |= is_costly_call (block->ops.at[i]);
      if (is_neck && growth->is_due)
        keep_as_best (growth, block, i + 1);
    }
  return true;
}

static bool
take_loop (struct growth *growth, const struct ncx_loop *loop)
{
  NCX_FOR_EACH (phi, loop->header->phis)
    if (growth->best.end.block && is_risky (growth, phi))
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
   way out of the region does not count: a ghost that takes it just ends.  */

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

/* The longest good slice from START; its end is null if there is none.  */

static struct ncx_guessed_slice
grow (const struct ncx_guesses *guesses, int late, struct ncx_point start)
{
  struct growth growth = { guesses, late, .now.start = start };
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

static bool
slice_has (const struct ncx_guessed_slice *slice,
           const struct ncx_block *block, int op)
{
  return slice->blocks[block->order]
         && (block != slice->start.block || op >= slice->start.op)
         && (block != slice->end.block || op < slice->end.op);
}

static void
find_outputs (const struct ncx_guesses *guesses,
              struct ncx_guessed_slice *slice, int inside)
{
  NCX_FOR_EACH (block, guesses->function->blocks)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      if (!slice_has (slice, block, i))
        NCX_FOR_EACH (
            operand,
            (i < 0 ? block->phis.at[-i - 1] : block->ops.at[i])->operands)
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
    if (!is_word (values[i]->type))
      return false;
  return count <= NCX_MAX_SLICE_VALUES;
}

static int
mark_results (const struct ncx_guessed_slice *slice)
{
  int mark = ncx_mark_new ();
  NCX_FOR_EACH (op, slice->ops)
    if (op->result)
      op->result->mark = mark;
  return mark;
}

static void
note_effects (const struct ncx_guesses *guesses,
              struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    {
      NCX_FOR_EACH (operand, op->operands)
        slice->is_floating |= !ncx_type_is_discrete (operand->type);
      slice->is_floating
          |= op->is_call
             || (op->result && !ncx_type_is_discrete (op->result->type));
      slice->stores |= ncx_op_writes (op);
      slice->logs_loads
          |= op->code == NCX_OP_BULK
             || (op->code == NCX_OP_LOAD && !ncx_load_is_stable (guesses, op));
    }
}

static bool
complete (const struct ncx_guesses *guesses, struct ncx_guessed_slice *slice)
{
  int inside = mark_results (slice);
  struct ncx_point start = slice->start;
  slice->place = start.op < start.block->ops.count
                     ? start.block->ops.at[start.op]->place
                     : start.block->successors.at[0]->loop->place;
  find_inputs (slice, inside);
  find_outputs (guesses, slice, inside);
  note_effects (guesses, slice);
  return are_words (slice->inputs.at, slice->inputs.count)
         && are_words (slice->outputs.at, slice->outputs.count);
}

static bool
can_start (const struct ncx_guesses *guesses, struct ncx_point point)
{
  const struct ncx_block *block = point.block;
  NCX_FOR_EACH (slice, guesses->slices)
    if (slice_has (slice, block, point.op))
      return false;
  if (point.op < block->ops.count)
    return is_costly_call (block->ops.at[point.op]);
  return block->successors.count == 1
         && block->successors.at[0]->loop->parent == guesses->level
         && guesses->covers[block->successors.at[0]->order];
}

static void
try_slice (struct ncx_guesses *guesses, struct ncx_point start)
{
  struct ncx_guessed_slice *slice = NCX_NEW (struct ncx_guessed_slice);
  *slice = grow (guesses, mark_late (guesses), start);
  if (slice->end.block && slice->cost >= LEAST_COST
      && complete (guesses, slice))
    NCX_PUSH (guesses->slices, slice);
}

static void
find_needs (const struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (earlier, guesses->slices)
    {
      int mark = mark_results (earlier);
      spread_mark (guesses, mark);
      NCX_FOR_EACH (later, guesses->slices)
        {
          bool needs = earlier->stores && later->logs_loads;
          NCX_FOR_EACH (input, later->inputs)
            needs |= input->mark == mark;
          if (needs && later_index > earlier_index)
            later->needs |= 1u << earlier_index;
        }
    }
}

void
ncx_guesses_choose (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (block, guesses->function->blocks)
    if (block->has_abnormal_edge || block_index > MAX_BLOCKS)
      return;
  find_writers (guesses);
  FOR_EACH_COVERED (block, guesses)
  for (int i = 0; block->loop == guesses->level && i <= block->ops.count; i++)
    if (guesses->slices.count < NCX_MAX_SLICES
        && can_start (guesses, (struct ncx_point){ block, i }))
      try_slice (guesses, (struct ncx_point){ block, i });
  find_needs (guesses);
}
