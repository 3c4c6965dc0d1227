/* Whether anything can read what a loop leaves in an array.  If not, the
   workers' copies of that scratch are simply dropped, and the user's loop need
   not run a last trip to fill the original.  */

#include "analysis/memory/liveness.h"

#include "analysis/memory/redirect.h"
#include "analysis/references.h"
#include "analysis/simplify.h"

/* Does OP, outside the loop, do no more with the block at ANCHOR than to fill,
   test or free it?  */

static bool
leaves_unread (const struct ncx_op *op, const struct ncx_value *anchor)
{
  bool is_harmless = op->code == NCX_OP_RELEASE || ncx_op_is_comparison (op)
                     || (op->result && ncx_op_is_pure (op) && !op->is_call
                         && ncx_address_anchor (op->result) == anchor);
  NCX_FOR_EACH (operand, op->operands)
    if (operand->type.kind == NCX_TYPE_POINTER
        && ncx_address_anchor (operand) == anchor && !is_harmless
        && !(op->code == NCX_OP_STORE && operand_index == 0))
      return false;
  /* What the model does not support shows no operands; a return is such.  */
  return op->code != NCX_OP_UNSUPPORTED
         || (!op->block->successors.count
             && ncx_block_ending (op->block, NCX_OP_UNSUPPORTED) == op);
}

/* Is ANCHOR a block that this function allocates, and that only the loop of
   BODY can read?  */

static bool
is_block_of_loop (const struct ncx_body *body, const struct ncx_value *anchor)
{
  if (!ncx_value_defined_by (anchor, NCX_OP_ALLOCATE)
      || body->function->returns_pointer)
    return false;
  NCX_FOR_EACH (block, body->function->blocks)
    {
      NCX_FOR_EACH (phi, block->phis)
        if (!leaves_unread (phi, anchor))
          return false;
      NCX_FOR_EACH (op, block->ops)
        if (!ncx_loop_contains (body->source, block->loop)
            && !leaves_unread (op, anchor))
          return false;
    }
  return true;
}

bool
ncx_array_is_confined (const struct ncx_plan *plan,
                       const struct ncx_reference *sample)
{
  const struct ncx_object *object = sample->anchor->object;
  NCX_FOR_EACH_PHI (phi, plan->body)
    NCX_FOR_EACH (operand, phi->operands)
      if (ncx_address_anchor (operand) == sample->anchor)
        return false;
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (operand, op->operands)
      if (op->block && ncx_address_anchor (operand) == sample->anchor
          && (op->code == NCX_OP_STORE ? operand_index == 1
                                       : ncx_op_hands_back_pointer (op)))
        return false;
  return object ? object->is_automatic
                      && ncx_loop_contains (plan->body->source, object->home)
                : is_block_of_loop (plan->body, sample->anchor);
}

/* Can control come back to BODY's loop once it has left?  */

static bool
may_run_again (const struct ncx_body *body)
{
  struct ncx_block *header = body->source->header;
  bool *is_reached
      = ncx_arena_allocate (body->function->blocks.count * sizeof *is_reached);
  NCX_VECTOR (struct ncx_block *) reached = { 0 };
  NCX_PUSH (reached, header);
  NCX_FOR_EACH (block, reached)
    NCX_FOR_EACH (next, block->successors)
      {
        if (next->has_abnormal_edge
            || (next == header
                && !ncx_loop_contains (body->source, block->loop)))
          return true;
        if (!is_reached[next->order])
          NCX_PUSH (reached, next);
        is_reached[next->order] = true;
      }
  return false;
}

/* Does BLOCK choose between a pointer into ANCHOR's array and another?  The
   result has an anchor of its own, and is not followed.  */

static bool
selects (const struct ncx_block *block, const struct ncx_value *anchor)
{
  NCX_FOR_EACH (op, block->ops)
    NCX_FOR_EACH (operand, op->operands)
      if (op->code == NCX_OP_SELECT && ncx_address_anchor (operand) == anchor)
        return true;
  return false;
}

bool
ncx_array_is_dead (const struct ncx_plan *plan,
                   const struct ncx_reference *sample)
{
  const struct ncx_body *body = plan->body;
  NCX_FOR_EACH (block, body->blocks)
    if (selects (block, sample->anchor))
      return false;
  return !selects (body->prologue, sample->anchor)
         && ncx_array_is_confined (plan, sample) && !may_run_again (body);
}
