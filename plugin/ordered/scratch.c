/* Scratch in a loop with ordered stages.  It is found as for a nest, and each
   chunk gets a copy.  The arrays must end with what the last trip left there.
   If the trips are counted, the user's loop runs that one; and otherwise the
   runtime copies them from each chunk that it commits.

   An array that a function in another file fills is scratch too, if the
   callee's note says that it does not read it and always writes the same
   elements:

       fill (n, &seed, buffer);      any element that a trip reads is either
       x = buffer[k];                filled in that trip, or in none  */

#include "ordered/steps.h"

#include "analysis/indices.h"
#include "analysis/memory/private-arrays.h"
#include "analysis/memory/redirect.h"
#include "analysis/simplify.h"

/* Might all trips make the write REFERENCE to the same elements?  */

static bool
may_be_scratch (const struct ncx_plan *plan,
                const struct ncx_reference *reference)
{
  return reference->loop && reference->is_write && !reference->private_array
         && !(reference->address
              && ncx_poly_depends_on (reference->address,
                                      plan->body->root->trips->counter));
}

/* Is WRITE the only shared write of a call into another file, which every trip
   makes once with the same integers and pointers?  */

static bool
is_sole_output_of_call (const struct ncx_body *body,
                        const struct ncx_reference *write)
{
  const struct ncx_op *call = write->op;
  if (!call->is_foreign || write->loop != body->root
      || !ncx_block_is_unconditional (call->block))
    return false;
  NCX_FOR_EACH (operand, call->operands)
    if (operand->type.kind != NCX_TYPE_REAL
        && !ncx_body_is_invariant (body, operand))
      return false;
  NCX_FOR_EACH (effect, call->effects)
    if (ncx_effect_is_shared (effect)
        && effect->operand != write->effect->operand
        && (effect->is_write || effect->reference->anchor == write->anchor))
      return false;
  return true;
}

/* Does BODY read the array of WRITE after its call, and do nothing else to it?
 */

static bool
is_only_read_later (const struct ncx_body *body,
                    const struct ncx_reference *write)
{
  bool is_read = false;
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (effect, op->effects)
      if (op != write->op && effect->reference
          && effect->reference->anchor == write->anchor)
        {
          if (effect->is_write || !ncx_op_precedes (write->op, op))
            return false;
          is_read = true;
        }
  return is_read;
}

/* Have the launch ask again for the note of WRITE's callee, allowing it less.
 */

static void
require_fixed_fill (struct ncx_plan *plan, const struct ncx_reference *write)
{
  struct ncx_op *call = write->op;
  struct ncx_op *question
      = ncx_op_copy (call->operands.at[call->operands.count - 1]->definition);
  struct ncx_value **reads = &question->operands.at[2], **writes = reads + 1;
  question->operands.at[1] = ncx_constant_new (ncx_type_long, NCX_NONE);
  *reads = ncx_constant_new (ncx_type_long,
                             (*reads)->constant
                                 & ~(INT64_C (1) << write->effect->operand));
  *writes = ncx_constant_new (ncx_type_long,
                              (*writes)->constant & ~NCX_SUMMARY_VARIES);
  ncx_plan_require (
      plan, (struct ncx_bound){
                ncx_poly_invariant (ncx_body_hoist (plan->body, question)),
                ncx_poly_constant (0), ncx_poly_constant (0), NULL, call });
}

static bool
privatise_filled (struct ncx_plan *plan, const struct ncx_reference *write)
{
  struct ncx_scratch scratch;
  struct ncx_value *array = write->anchor;
  if (!array->object || !array->object->size
      || !is_sole_output_of_call (plan->body, write)
      || !is_only_read_later (plan->body, write)
      || !ncx_scratch_find (plan, write, &scratch)
      || scratch.arrays.count != 1)
    return false;
  NCX_FOR_EACH (member, scratch.members)
    if (member->anchor != array)
      return false;
  struct ncx_value *size
      = ncx_constant_new (ncx_type_long, array->object->size);
  require_fixed_fill (plan, write);
  ncx_scratch_redirect (plan, &scratch, &array, &size);
  return true;
}

/* Make one more array private.  That may change the plan's references.  */

static bool
privatise_another (struct ncx_plan *plan)
{
  NCX_FOR_EACH (write, plan->references)
    if (may_be_scratch (plan, write)
        && (ncx_privatise_scratch (plan, write)
            || privatise_filled (plan, write)))
      return true;
  return false;
}

bool
ncx_ordered_privatise (struct ncx_ordered_plan *ordered, bool is_counted)
{
  struct ncx_plan *plan = ordered->plan;
  if (!ncx_privatise_clauses (plan))
    return false;
  while (privatise_another (plan))
    continue;

  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      ordered->swaps_scratch |= effect->shift != NULL;
  if (plan->spares_last_trip && !is_counted)
    {
      plan->spares_last_trip = false;
      ordered->flags |= NCX_ORDERED_KEEPS_SCRATCH;
    }
  return true;
}
