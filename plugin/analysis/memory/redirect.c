/* A kernel adds its copy's distance, the shift, to each access of a private
   array.  Where a pointer may lead into one of several arrays, its shift goes
   along with it:

       from = phi (ping, to)           from_shift = phi (ping_shift, to_shift)
       to = phi (pong, from)     =>    to_shift = phi (pong_shift, from_shift)
       x = from[k]                     x = (from + from_shift)[k]

   So the pointers themselves keep their values, and may be compared or kept.
   In the plan, one reference that spans the array replaces all of its own.  */

#include "analysis/memory/redirect.h"

#include "analysis/memory/liveness.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "ncx-abi-scratch.h"

static struct ncx_value *
address_of (const struct ncx_reference *reference)
{
  return reference->op->operands.at[reference->effect->operand];
}

/* A stand-in for REFERENCE, as if its pointer came from ORIGIN alone.  */

static struct ncx_reference *
through (const struct ncx_reference *reference, struct ncx_value *origin)
{
  struct ncx_reference *copy = NCX_NEW (struct ncx_reference);
  *copy = *reference;
  if (reference->home)
    return copy;
  copy->anchor = origin;
  copy->home = ncx_poly_invariant (origin);
  copy->home_size = origin->object ? origin->object->size : 0;
  return copy;
}

static int
array_number (const struct ncx_scratch *scratch,
              const struct ncx_reference *reference)
{
  NCX_FOR_EACH (array, scratch->arrays)
    if (ncx_polys_equal (array->home, reference->home)
        && array->home_size == reference->home_size)
      return array_index;
  return NCX_NONE;
}

static struct ncx_origins
origins_of (const struct ncx_plan *plan, const struct ncx_reference *reference)
{
  struct ncx_origins origins = { 0 };
  if (!reference->home)
    return ncx_address_anchors (plan->body, address_of (reference));
  NCX_PUSH (origins.all, reference->anchor);
  return origins;
}

static bool
may_reach (const struct ncx_plan *plan, const struct ncx_scratch *scratch,
           const struct ncx_reference *reference)
{
  struct ncx_origins origins = origins_of (plan, reference);
  NCX_FOR_EACH (origin, origins.all)
    if (array_number (scratch, through (reference, origin)) != NCX_NONE)
      return true;
  return false;
}

/* Add the arrays that REFERENCE may go to.  False if one is not fixed.  */

static bool
add_arrays (const struct ncx_plan *plan, struct ncx_scratch *scratch,
            const struct ncx_reference *reference)
{
  struct ncx_origins origins = origins_of (plan, reference);
  NCX_FOR_EACH (origin, origins.all)
    {
      if (!reference->home && !ncx_body_is_invariant (plan->body, origin))
        return false;
      struct ncx_reference *array = through (reference, origin);
      if (array_number (scratch, array) == NCX_NONE)
        NCX_PUSH (scratch->arrays, array);
    }
  return true;
}

bool
ncx_op_hands_back_pointer (const struct ncx_op *op)
{
  return op->is_call
         && ((op->summary->traits & NCX_MAY_KEEP_POINTERS && !op->is_foreign)
             || (op->result && op->result->type.kind == NCX_TYPE_POINTER));
}

static bool
can_be_redirected (const struct ncx_reference *reference)
{
  return reference->loop && reference->op->block && !reference->is_index
         && !reference->private_array && !reference->members.count
         && !ncx_op_hands_back_pointer (reference->op);
}

bool
ncx_scratch_find (const struct ncx_plan *plan,
                  const struct ncx_reference *sample,
                  struct ncx_scratch *scratch)
{
  *scratch = (struct ncx_scratch){ 0 };
  if (!add_arrays (plan, scratch, sample))
    return false;
  for (int known = 0; known < scratch->arrays.count;)
    {
      known = scratch->arrays.count;
      scratch->members.count = 0;
      NCX_FOR_EACH (reference, plan->references)
        if (may_reach (plan, scratch, reference))
          {
            if (!can_be_redirected (reference)
                || !add_arrays (plan, scratch, reference))
              return false;
            NCX_PUSH (scratch->members, reference);
          }
    }
  return true;
}

struct fork
{
  const struct ncx_op *op;
  struct ncx_value *shift;
};

struct redirection
{
  struct ncx_plan *plan;
  const struct ncx_scratch *scratch;
  struct ncx_private_array **arrays;
  NCX_VECTOR (struct fork *) forks;
};

static struct ncx_private_array *
array_at (const struct redirection *how, const struct ncx_reference *reference,
          struct ncx_value *origin)
{
  return how->arrays[array_number (how->scratch, through (reference, origin))];
}

/* The shift that goes with POINTER, on its way to REFERENCE.  */

static struct ncx_value *
shift_of (struct redirection *how, const struct ncx_reference *reference,
          struct ncx_value *pointer)
{
  struct ncx_value *anchor = ncx_address_anchor (pointer);
  if (ncx_body_is_invariant (how->plan->body, anchor))
    return array_at (how, reference, anchor)->shift;
  struct ncx_op *op = anchor->definition;
  NCX_FOR_EACH (old, how->forks)
    if (old->op == op)
      return old->shift;

  struct ncx_op *choice = ncx_op_new (op->code, NULL, NULL, NULL);
  struct fork *fork = NCX_NEW (struct fork);
  *fork = (struct fork){ op, ncx_op_give_result (choice, ncx_type_long) };
  NCX_PUSH (how->forks, fork);
  choice->place = op->place;
  if (op->code == NCX_OP_PHI)
    ncx_op_append (op->block, choice);
  else
    ncx_op_insert_before (op, choice);
  NCX_FOR_EACH (operand, op->operands)
    {
      bool is_condition = op->code == NCX_OP_SELECT && operand_index == 0;
      struct ncx_value *part
          = is_condition ? operand : shift_of (how, reference, operand);
      NCX_PUSH (choice->operands, part);
    }
  return fork->shift;
}

/* Add their shifts to the addresses of OP that may go to several arrays.  */

static void
shift_operands (struct redirection *how, struct ncx_op *op)
{
  int done = NCX_NONE;
  NCX_FOR_EACH (effect, op->effects)
    {
      const struct ncx_reference *reference = effect->reference;
      if (!reference || !reference->private_array || reference->home
          || effect->shift)
        continue;
      struct ncx_value **address = &op->operands.at[effect->operand];
      effect->shift = shift_of (how, reference, *address);
      if (done != effect->operand)
        *address = ncx_value_insert (op, NCX_OP_ADD, (*address)->type,
                                     *address, effect->shift);
      done = effect->operand;
    }
}

/* A write that may land anywhere in ARRAY, of which SAMPLE is an access.  */

static struct ncx_reference *
span_of (const struct ncx_plan *plan, const struct ncx_reference *sample,
         struct ncx_private_array *array)
{
  struct ncx_effect *effect = NCX_NEW (struct ncx_effect);
  *effect
      = (struct ncx_effect){ .is_write = true, .text = sample->effect->text };
  struct ncx_reference *span = NCX_NEW (struct ncx_reference);
  *span = (struct ncx_reference){ .op = sample->op,
                                  .block = plan->body->root->header,
                                  .effect = effect,
                                  .address = ncx_poly_invariant (array->low),
                                  .size = ncx_poly_invariant (array->size),
                                  .loop = plan->body->root,
                                  .anchor = sample->anchor,
                                  .is_write = true,
                                  .is_conditional = true,
                                  .private_array = array };
  return span;
}

static const char *
name_of (const struct ncx_reference *array)
{
  return array->anchor->name ? ncx_value_describe (array->anchor)
                             : ncx_reference_describe (array);
}

void
ncx_scratch_redirect (struct ncx_plan *plan, const struct ncx_scratch *scratch,
                      struct ncx_value *const *lows,
                      struct ncx_value *const *sizes)
{
  int first = plan->private_arrays.count;
  NCX_FOR_EACH (sample, scratch->arrays)
    {
      struct ncx_private_array *array = NCX_NEW (struct ncx_private_array);
      *array = (struct ncx_private_array){
        .number = plan->private_arrays.count,
        .merge = NCX_MERGE_SCRATCH,
        .element_size = NCX_SCRATCH_FILLED,
        .buffer = NCX_NONE,
        .name = name_of (sample),
        .low = lows[sample_index],
        .size = sizes[sample_index],
        .shift = ncx_value_new (NCX_VALUE_INPUT, ncx_type_long)
      };
      NCX_PUSH (plan->private_arrays, array);
      plan->spares_last_trip |= !ncx_array_is_dead (plan, sample);
    }

  struct redirection how = { .plan = plan,
                             .scratch = scratch,
                             .arrays = &plan->private_arrays.at[first] };
  NCX_FOR_EACH (member, scratch->members)
    member->private_array
        = array_at (&how, member, origins_of (plan, member).all.at[0]);
  NCX_VECTOR (struct ncx_op *) accesses = { 0 };
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->block && op->effects.count)
      NCX_PUSH (accesses, op);
  NCX_FOR_EACH (op, accesses)
    shift_operands (&how, op);

  __typeof__ (plan->references) old = plan->references;
  plan->references = (__typeof__ (old)){ 0 };
  NCX_FOR_EACH (reference, old)
    if (!reference->private_array || reference->private_array->number < first)
      NCX_PUSH (plan->references, reference);
  NCX_FOR_EACH (sample, scratch->arrays)
    NCX_PUSH (plan->references,
              span_of (plan, sample, how.arrays[sample_index]));
}
