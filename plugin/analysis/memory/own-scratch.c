/* Let a kernel declare small scratch arrays itself.

       double t[5][5];              kernel (...)
       for (i...)           =>        double t[5][5];
         ... t[m][0] ...              for (i...) ... t[m][0] ...

   A worker's copy is reached through a shift, so that GCC must take it to
   alias other arrays.  A local it can keep in registers, as it does the
   user's.  */

#include "analysis/memory/own-scratch.h"

#include "analysis/simplify.h"

enum
{
  MOST_BYTES = 16384
};

/* ADDRESS, which is in OBJECT, with what was hoisted of it computed again at
   the start of each trip.  */

static struct ncx_value *
sink (struct ncx_body *body, struct ncx_value *address)
{
  const struct ncx_op *hoisted = address->definition;
  if (!hoisted || hoisted->block != body->prologue)
    return address;
  struct ncx_op *op = ncx_op_copy (hoisted);
  op->operands.at[0] = sink (body, op->operands.at[0]);
  struct ncx_block *header = body->root->header;
  ncx_op_insert_before (header->ops.at[header->ops.count - 1], op);
  return op->result;
}

/* Is all of ARRAY's object scratch, and used only after the header?  A body
 * with calls may run in vector stages, which have copies of their own.  */

static bool
can_own (const struct ncx_plan *plan, const struct ncx_private_array *array)
{
  const struct ncx_body *body = plan->body;
  const struct ncx_object *object = array->dead_object;
  NCX_FOR_EACH (reference, plan->references)
    if (reference->anchor->object == object
        && reference->private_array != array)
      return false;
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (operand, op->operands)
      if (op->is_call
          || (op->block == body->root->header
              && ncx_address_anchor (operand)->object == object))
        return false;
  return object->size > 0 && object->size <= MOST_BYTES
         && ncx_block_ending (body->root->header, NCX_OP_BRANCH);
}

static void
own (struct ncx_body *body, struct ncx_object *object)
{
  NCX_FOR_EACH (block, body->blocks)
    for (int k = 0; block != body->root->header && k < block->ops.count; k++)
      {
        struct ncx_op *op = block->ops.at[k];
        NCX_FOR_EACH (operand, op->operands)
          if (ncx_address_anchor (operand)->object == object)
            op->operands.at[operand_index] = sink (body, operand);
        NCX_FOR_EACH (effect, op->effects)
          if (effect->reference && effect->reference->anchor->object == object)
            effect->reference = NULL;
      }
  NCX_PUSH (body->locals, object);
}

void
ncx_plan_own_scratch (struct ncx_plan *plan)
{
  NCX_FOR_EACH (array, plan->private_arrays)
    if (array->dead_object && can_own (plan, array))
      own (plan->body, array->dead_object);
}
