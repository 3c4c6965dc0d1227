#include "speculate/slices.h"

#include "analysis/simplify.h"
#include "speculate/cost.h"
#include "speculate/flow.h"
#include "speculate/library.h"

#include <string.h>

enum
{
  MAX_BLOCKS = 4000
};

bool
ncx_access_is_word (const struct ncx_op *op)
{
  const struct ncx_value *value
      = op->code == NCX_OP_LOAD ? op->result : op->operands.at[1];
  return ncx_value_is_word (value) && !op->effects.at[0]->is_bit_field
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

bool
ncx_op_may_overwrite (const struct ncx_guesses *guesses,
                      const struct ncx_op *first, const struct ncx_op *second)
{
  NCX_FOR_EACH (write, first->effects)
    NCX_FOR_EACH (other, second->effects)
      {
        if (!write->is_write)
          break;
        const struct ncx_value *a
            = ncx_address_anchor (first->operands.at[write->operand]);
        const struct ncx_value *b
            = ncx_address_anchor (second->operands.at[other->operand]);
        if (!is_out_of_reach (a->object, b) && !is_out_of_reach (b->object, a)
            && !(b->object && b->object->is_read_only)
            && guesses->function->alias_sets_conflict (write->alias_set,
                                                       other->alias_set))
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
  if (guesses->is_sanitized)
    return false;
  if (object && object->is_read_only)
    return true;
  if (guesses->has_unseen_effect)
    return false;
  NCX_FOR_EACH (writer, guesses->writers)
    if (ncx_op_may_overwrite (guesses, writer, load))
      return false;
  return true;
}

bool
ncx_block_reaches (const struct ncx_guesses *guesses,
                   const struct ncx_block *from, const struct ncx_block *goal)
{
  bool *seen = ncx_arena_allocate ((size_t)guesses->function->blocks.count);
  NCX_VECTOR (const struct ncx_block *) open = { 0 };
  NCX_PUSH (open, from);
  NCX_FOR_EACH (block, open)
    if (guesses->covers[block->order] && !seen[block->order])
      {
        seen[block->order] = true;
        NCX_FOR_EACH (to, block->successors)
          NCX_PUSH (open, to);
      }
  return seen[goal->order];
}

static void
find_writers (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      {
        guesses->has_unseen_effect
            |= (op->code == NCX_OP_CALL && !ncx_op_only_prints (op))
               || op->code == NCX_OP_UNSUPPORTED || op->code == NCX_OP_ALLOCATE
               || op->code == NCX_OP_RELEASE;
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
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      if (op->result && (block->loop != guesses->level || is_costly_call (op)))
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

/* A sanitizer's marks of scope are not operations, and must not be skipped. */

static bool
may_extend (const struct growth *growth, const struct ncx_op *op)
{
  const struct ncx_guesses *guesses = growth->guesses;
  if (!growth->best.end.block)
    return true;
  return !guesses->is_sanitized && !guesses->forbids_memory
         && (guesses->is_block ? growth->limit != NULL
                               : !is_risky (growth, op));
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
      if (is_at_limit (growth, block, i)
          || !take_op (growth, block->ops.at[i]))
        return false;
      growth->is_due |= is_costly_call (block->ops.at[i]);
      if (is_neck && growth->is_due)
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
grow (const struct ncx_guesses *guesses, struct ncx_point start,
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
      slice->touches_memory |= op->effects.count > 0;
      if (op->effects.count
          && !(op->code == NCX_OP_LOAD && ncx_load_is_stable (guesses, op)))
        slice->logging += ncx_op_cost (op, guesses->level);
    }
}

static bool
complete (const struct ncx_guesses *guesses, struct ncx_guessed_slice *slice)
{
  struct ncx_point start = slice->start;
  slice->place = start.op < start.block->ops.count
                     ? start.block->ops.at[start.op]->place
                     : start.block->successors.at[0]->loop->place;
  ncx_slice_connect (guesses, slice);
  note_effects (guesses, slice);
  return are_words (slice->inputs.at, slice->inputs.count)
         && are_words (slice->outputs.at, slice->outputs.count);
}

static bool
can_start (const struct ncx_guesses *guesses, struct ncx_point point)
{
  const struct ncx_block *block = point.block;
  NCX_FOR_EACH (slice, guesses->slices)
    if (ncx_slice_includes (slice, block, point.op))
      return false;
  if (point.op < block->ops.count)
    return is_costly_call (block->ops.at[point.op]);
  return block->successors.count == 1
         && block->successors.at[0]->loop->parent == guesses->level
         && guesses->covers[block->successors.at[0]->order];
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
            || !can_start (guesses, start))
          continue;
        struct ncx_guessed_slice *slice = NCX_NEW (struct ncx_guessed_slice);
        *slice = grow (guesses, start, NULL);
        if (slice->end.block && slice->cost >= least_cost
            && complete (guesses, slice))
          NCX_PUSH (guesses->slices, slice);
      }
}

/* The assignments that BLOCK starts with.  A statement is over when it has
   defined one of the source's values.  */

static struct ncx_guessed_slice
grow_assignments (const struct ncx_guesses *guesses, struct ncx_block *block)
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
        struct ncx_guessed_slice slice = grow_assignments (guesses, block);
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
  *fused = grow (guesses, all[first]->start,
                 end < guesses->slices.count ? &all[end]->start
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

void
ncx_guesses_choose (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (block, guesses->function->blocks)
    guesses->is_unfit |= block->has_abnormal_edge || block_index > MAX_BLOCKS;
  if (guesses->is_unfit)
    return;
  find_writers (guesses);
  choose_loops_and_calls (guesses, NCX_LEAST_COST);
  if (!guesses->is_block)
    choose_assignments (guesses, NCX_LEAST_COST);
  if (!guesses->is_block && !guesses->slices.count)
    {
      guesses->is_light = true;
      choose_loops_and_calls (guesses, 1);
      choose_assignments (guesses, 1);
    }
  ncx_guesses_find_needs (guesses);
  if (guesses->is_block)
    fuse_tasks (guesses);
}
