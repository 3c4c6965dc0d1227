/* Choose the variables that a clone works on in copies of its own.  A copy
   pays if it saves more logged accesses than it takes to fetch and return it,
   and is possible if every access to the variable is known.  */

#include "speculate/copies.h"

#include "analysis/simplify.h"
#include "model/body.h"
#include "speculate/cost.h"
#include "speculate/spans.h"
#include "speculate/stability.h"

enum
{
  MOST_BYTES = 1 << 18, /* Of one slice's copies, which are on the stack.  */
  MOST_STATE
  = 4096,    /* Bytes of a variable that each walk of a clone fetches.  */
  SMALL = 64 /* Bytes that are always worth copying.  */
};

/* Otherwise the order of blocks says nothing about which runs first.  */

static bool
is_reducible (const struct ncx_guesses *guesses)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (from, block->predecessors)
      if (from->order >= block->order && block != block->loop->header)
        return false;
  return true;
}

void
ncx_guesses_find_scratch (struct ncx_guesses *guesses)
{
  if (guesses->is_sanitized || !is_reducible (guesses))
    return;
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      NCX_FOR_EACH (operand, op->operands)
        if (ncx_op_shows_local (op, operand->object, guesses->level)
            && ncx_object_is_confined (guesses, operand->object))
          ncx_values_add (&guesses->scratch, operand);
}

static struct ncx_values
origins_of (const struct ncx_op *op, const struct ncx_effect *effect)
{
  return ncx_address_origins (op->operands.at[effect->operand], NULL);
}

bool
ncx_op_uses_scratch (const struct ncx_guesses *guesses,
                     const struct ncx_op *op, bool must_write)
{
  NCX_FOR_EACH (effect, op->effects)
    {
      struct ncx_values origins = origins_of (op, effect);
      NCX_FOR_EACH (origin, origins.all)
        if (effect->is_write >= must_write
            && ncx_values_include (&guesses->scratch, origin))
          return true;
    }
  return false;
}

static struct ncx_copy *
copy_of (const struct ncx_guessed_slice *slice, const struct ncx_value *origin)
{
  NCX_FOR_EACH (copy, slice->copies)
    if (copy->object == origin->object)
      return copy;
  return NULL;
}

bool
ncx_pointer_is_in_copy (const struct ncx_guessed_slice *slice,
                        struct ncx_value *pointer)
{
  if (!slice || !slice->copies.count || pointer->type.kind != NCX_TYPE_POINTER)
    return false;
  struct ncx_values origins = ncx_address_origins (pointer, NULL);
  NCX_FOR_EACH (origin, origins.all)
    if (!copy_of (slice, origin))
      return false;
  return origins.all.count > 0;
}

bool
ncx_effect_is_in_copy (const struct ncx_guessed_slice *slice,
                       const struct ncx_op *op,
                       const struct ncx_effect *effect)
{
  return ncx_pointer_is_in_copy (slice, op->operands.at[effect->operand])
         || ncx_effect_span (slice, effect, NULL);
}

/* Make the variables that EFFECT of OP may be on candidates for copies.  */

static void
note_access (const struct ncx_guesses *guesses,
             struct ncx_guessed_slice *slice, const struct ncx_op *op,
             const struct ncx_effect *effect)
{
  struct ncx_values origins = origins_of (op, effect);
  NCX_FOR_EACH (origin, origins.all)
    {
      struct ncx_copy *copy = copy_of (slice, origin);
      if (!origin->object || !origin->object->size)
        continue;
      if (!copy)
        {
          copy = NCX_NEW (struct ncx_copy);
          copy->object = origin->object;
          NCX_PUSH (slice->copies, copy);
        }
      copy->is_written |= effect->is_write;
      copy->is_fetched = !ncx_values_include (&guesses->scratch, origin);
      copy->logging += ncx_op_cost (op, guesses->level);
    }
}

/* Scratch holds nothing but what other code of the same trip puts there.  */

static void
note_outside_access (struct ncx_guessed_slice *slice, const struct ncx_op *op,
                     bool is_earlier)
{
  NCX_FOR_EACH (effect, op->effects)
    {
      struct ncx_values origins = origins_of (op, effect);
      NCX_FOR_EACH (origin, origins.all)
        {
          struct ncx_copy *copy = copy_of (slice, origin);
          if (copy && is_earlier)
            copy->is_fetched |= effect->is_write;
          else if (copy)
            copy->is_returned |= copy->is_written && !effect->is_write;
        }
    }
}

/* The blocks of an inner loop may be numbered after those behind it.  */

static bool
is_before (const struct ncx_guesses *guesses, struct ncx_point point,
           struct ncx_point start)
{
  const struct ncx_block *block = point.block;
  if (block == start.block)
    return point.op < start.op;
  for (const struct ncx_loop *loop = block->loop;
       loop != guesses->level && loop->parent; loop = loop->parent)
    block = loop->header;
  return block->order < start.block->order;
}

static void
list_candidates (const struct ncx_guesses *guesses,
                 struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    NCX_FOR_EACH (effect, op->effects)
      if (ncx_effect_stability (guesses, op, effect) == NCX_UNSTABLE)
        note_access (guesses, slice, op, effect);
  NCX_FOR_EACH (block, guesses->function->blocks)
    NCX_FOR_EACH (op, block->ops)
      if (slice->copies.count && !ncx_slice_includes (slice, block, op_index))
        note_outside_access (slice, op,
                             is_before (guesses,
                                        (struct ncx_point){ block, op_index },
                                        slice->start));
}

int64_t
ncx_copy_traffic (const struct ncx_copy *copy)
{
  return (copy->object->size + 7) / 8 * (copy->is_fetched + copy->is_returned);
}

/* Old bytes that are fetched with the rest can spoil a guess, so a large
   variable is copied only if logging it would cost much of the gain.  */

static bool
pays (const struct ncx_guessed_slice *slice, const struct ncx_copy *copy)
{
  int64_t traffic = ncx_copy_traffic (copy);
  return !traffic
         || (copy->logging > 2 * traffic
             && (copy->object->size <= SMALL
                 || 10 * NCX_LOGGING_COST * copy->logging > slice->cost));
}

/* Is it sure that only pointers derived from COPY's address write it?  */

static bool
has_known_writers (const struct ncx_guesses *guesses,
                   const struct ncx_guessed_slice *slice,
                   const struct ncx_copy *copy)
{
  if (copy->is_written)
    return ncx_values_include (&guesses->scratch, copy->object->address);
  NCX_FOR_EACH (op, slice->ops)
    NCX_FOR_EACH (effect, op->effects)
      {
        struct ncx_values origins = origins_of (op, effect);
        NCX_FOR_EACH (origin, origins.all)
          if (effect->is_write
              && ncx_origins_may_meet (guesses, copy->object->address, origin))
            return false;
      }
  return true;
}

static void
drop (struct ncx_guessed_slice *slice, const struct ncx_copy *copy)
{
  NCX_FOR_EACH (each, slice->copies)
    if (each == copy)
      slice->copies.at[each_index] = slice->copies.at[--slice->copies.count];
}

static void
drop_origins (struct ncx_guessed_slice *slice, struct ncx_value *pointer)
{
  struct ncx_values origins = ncx_address_origins (pointer, NULL);
  NCX_FOR_EACH (origin, origins.all)
    drop (slice, copy_of (slice, origin));
}

/* Does OP do the same with its operand NUMBER moved to the copy?  */

static bool
ignores_place (const struct ncx_guessed_slice *slice, const struct ncx_op *op,
               int number)
{
  if (ncx_op_derives_pointer (op, number))
    return ncx_pointer_is_in_copy (slice, op->result);
  if (!ncx_op_is_comparison (op) && op->code != NCX_OP_SUBTRACT)
    return ncx_op_goes_through (op, number);
  struct ncx_value *other = op->operands.at[!number];
  struct ncx_values mine = ncx_address_origins (op->operands.at[number], NULL);
  struct ncx_values others = ncx_address_origins (other, NULL);
  return ncx_value_is_constant (other, 0)
         || (mine.all.count == 1 && others.all.count == 1
             && mine.all.at[0] == others.all.at[0]);
}

/* The clone moves an input into its one copy, and no pointer may get out.  */

static void
drop_exposed (struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (input, slice->inputs)
    if (ncx_address_origins (input, NULL).all.count > 1)
      drop_origins (slice, input);
  NCX_FOR_EACH (output, slice->outputs)
    drop_origins (slice, output);
  for (int count = 0; count != slice->copies.count;)
    {
      count = slice->copies.count;
      NCX_FOR_EACH (op, slice->ops)
        NCX_FOR_EACH (operand, op->operands)
          if (operand->type.kind == NCX_TYPE_POINTER
              && !(ncx_pointer_is_in_copy (slice, operand)
                   && ignores_place (slice, op, operand_index)))
            drop_origins (slice, operand);
    }
}

void
ncx_slice_drop_copy (struct ncx_guessed_slice *slice,
                     const struct ncx_copy *copy)
{
  drop (slice, copy);
  drop_exposed (slice);
}

void
ncx_slice_choose_copies (const struct ncx_guesses *guesses,
                         struct ncx_guessed_slice *slice)
{
  int64_t bytes = 0;
  if (guesses->is_sanitized)
    return;
  list_candidates (guesses, slice);
  for (int i = slice->copies.count - 1; i >= 0; i--)
    {
      const struct ncx_copy *copy = slice->copies.at[i];
      if (copy->object->size <= MOST_BYTES - bytes && pays (slice, copy)
          && has_known_writers (guesses, slice, copy))
        bytes += copy->object->size;
      else
        drop (slice, copy);
    }
  drop_exposed (slice);
}

static bool
is_in_a_slice (const struct ncx_guesses *guesses,
               const struct ncx_block *block, int op)
{
  NCX_FOR_EACH (slice, guesses->slices)
    if (ncx_slice_includes (slice, block, op))
      return true;
  return false;
}

/* The pointers that must stay true, as those of slices and those that the
   clone starts from, count as outputs.  */

static void
gather_between (struct ncx_guesses *guesses)
{
  struct ncx_guessed_slice *between = &guesses->between;
  NCX_FOR_EACH_COVERED (block, guesses)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      {
        struct ncx_op *op = ncx_block_op (block, i);
        bool is_between = !is_in_a_slice (guesses, block, i)
                          && !(block == guesses->entry && i < 0);
        if (is_between)
          NCX_PUSH (between->ops, op);
        NCX_FOR_EACH (operand, op->operands)
          if (operand->type.kind == NCX_TYPE_POINTER
              && (!is_between
                  || (operand->definition
                      && !guesses->covers[operand->definition->block->order])))
            NCX_PUSH (between->outputs, operand);
      }
}

/* Might the loop reach what EFFECT of OP does through another pointer?  */

static bool
is_aliased (const struct ncx_guesses *guesses, const struct ncx_op *op,
            const struct ncx_effect *effect)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (other, block->ops)
      NCX_FOR_EACH (access, other->effects)
        if (!ncx_address_anchor (other->operands.at[access->operand])->object
            && ncx_effects_may_meet (guesses, op, effect, other, access))
          return true;
  return false;
}

/* Might the clone of a callee need to see what the loop stores in OBJECT?  */

static bool
is_seen_by_callees (const struct ncx_guesses *guesses,
                    const struct ncx_object *object)
{
  NCX_FOR_EACH (slice, guesses->slices)
    if (slice->calls_clones)
      return !ncx_object_is_confined (guesses, object);
  return false;
}

void
ncx_guesses_copy_state (struct ncx_guesses *guesses)
{
  struct ncx_guessed_slice *between = &guesses->between;
  if (guesses->is_sanitized || guesses->is_light)
    return;
  gather_between (guesses);
  NCX_FOR_EACH (op, between->ops)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->is_write && !ncx_effect_is_in_copy (between, op, effect)
          && !is_aliased (guesses, op, effect))
        note_access (guesses, between, op, effect);
  for (int i = between->copies.count - 1; i >= 0; i--)
    if (between->copies.at[i]->object->size > MOST_STATE
        || is_seen_by_callees (guesses, between->copies.at[i]->object))
      drop (between, between->copies.at[i]);
  drop_exposed (between);
}
