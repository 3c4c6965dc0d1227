/* Trace each pointer back to the values that it derives from.  It stays in the
   object of one of those, so two accesses are apart if their origins lie in
   different objects.  A variable whose address never escapes is reached only
   from that address.  */

#include "speculate/origins.h"

#include "analysis/references.h"
#include "analysis/simplify.h"

bool
ncx_op_derives_pointer (const struct ncx_op *op, int number)
{
  return op->result && op->result->type.kind == NCX_TYPE_POINTER
         && op->operands.at[number]->type.kind == NCX_TYPE_POINTER
         && (op->code == NCX_OP_PHI || op->code == NCX_OP_COPY
             || op->code == NCX_OP_CONVERT
             || (op->code == NCX_OP_ADD && number == 0));
}

bool
ncx_op_goes_through (const struct ncx_op *op, int number)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->operand == number)
      return op->code <= NCX_OP_BULK || effect->is_partial;
  return op->code == NCX_OP_END_OF_LIFE;
}

struct ncx_values
ncx_address_origins (struct ncx_value *address,
                     const struct ncx_guessed_slice *within)
{
  struct ncx_values seen = { 0 }, origins = { 0 };
  NCX_PUSH (seen.all, address);
  NCX_FOR_EACH (value, seen.all)
    {
      const struct ncx_op *op = value->definition;
      if (!op || !op->operands.count || !ncx_op_derives_pointer (op, 0)
          || (within && !ncx_slice_defines (within, value)))
        {
          if (value->kind != NCX_VALUE_UNDEFINED)
            NCX_PUSH (origins.all, value);
          continue;
        }
      NCX_FOR_EACH (operand, op->operands)
        if (operand_index == 0 || op->code == NCX_OP_PHI)
          ncx_values_add (&seen, operand);
    }
  return origins;
}

static bool
is_only_compared (const struct ncx_guesses *guesses,
                  const struct ncx_value *value)
{
  NCX_FOR_EACH (block, guesses->function->blocks)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      NCX_FOR_EACH (operand, ncx_block_op (block, i)->operands)
        if (operand == value
            && !ncx_op_is_comparison (ncx_block_op (block, i)))
          return false;
  return true;
}

/* Might the program get one of OP's pointers back from it?  */

static bool
may_capture (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  return !ncx_op_forgets_pointers (op)
         || (op->result && op->result->type.kind == NCX_TYPE_POINTER
             && !is_only_compared (guesses, op->result));
}

static void
note_escape (struct ncx_guesses *guesses, const struct ncx_op *op,
             struct ncx_value *pointer)
{
  struct ncx_values origins = ncx_address_origins (pointer, NULL);
  NCX_FOR_EACH (origin, origins.all)
    if (origin->object && origin->object->is_automatic)
      {
        ncx_values_add (&guesses->escapes, origin);
        if (may_capture (guesses, op))
          ncx_values_add (&guesses->captures, origin);
      }
}

/* The objects whose addresses get into memory, a call or an integer.  The
   model does not read a `return', but that leads to no region.  */

void
ncx_guesses_find_escapes (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (block, guesses->function->blocks)
    NCX_FOR_EACH (op, block->ops)
      {
        guesses->has_unread_statement
            |= op->code == NCX_OP_UNSUPPORTED && block->successors.count;
        NCX_FOR_EACH (operand, op->operands)
          if (operand->type.kind == NCX_TYPE_POINTER
              && !ncx_op_derives_pointer (op, operand_index)
              && !ncx_op_goes_through (op, operand_index)
              && !ncx_op_is_comparison (op) && op->code != NCX_OP_SUBTRACT)
            note_escape (guesses, op, operand);
      }
}

bool
ncx_object_is_confined (const struct ncx_guesses *guesses,
                        const struct ncx_object *object)
{
  return object->is_automatic && !guesses->has_unread_statement
         && !ncx_values_include (&guesses->escapes, object->address);
}

bool
ncx_origins_may_meet (const struct ncx_guesses *guesses,
                      const struct ncx_value *a, const struct ncx_value *b)
{
  return ncx_anchors_may_meet (
      a, a->object && ncx_object_is_confined (guesses, a->object), b,
      b->object && ncx_object_is_confined (guesses, b->object));
}

bool
ncx_origins_may_alias (const struct ncx_guesses *guesses,
                       const struct ncx_value *written, int written_set,
                       const struct ncx_value *other, int other_set)
{
  return ncx_origins_may_meet (guesses, written, other)
         && guesses->function->alias_sets_conflict (written_set, other_set);
}

bool
ncx_effects_may_meet (const struct ncx_guesses *guesses,
                      const struct ncx_op *op, const struct ncx_effect *effect,
                      const struct ncx_op *other_op,
                      const struct ncx_effect *other)
{
  return ncx_origins_may_alias (
      guesses, ncx_address_anchor (op->operands.at[effect->operand]),
      effect->alias_set,
      ncx_address_anchor (other_op->operands.at[other->operand]),
      other->alias_set);
}

bool
ncx_op_may_overwrite (const struct ncx_guesses *guesses,
                      const struct ncx_op *first, const struct ncx_op *second)
{
  NCX_FOR_EACH (write, first->effects)
    NCX_FOR_EACH (other, second->effects)
      if (write->is_write
          && ncx_effects_may_meet (guesses, first, write, second, other))
        return true;
  return false;
}
