/* List a nest's accesses to shared memory, and answer whether two may alias.

   A reference has its address as a polynomial, and its anchor, the pointer or
   object that the address is derived from.  Different anchors are apart if
   both are declared objects, fresh blocks or restrict parameters, or if the
   accesses' types cannot alias.  All directives use this one oracle.  */

#include "analysis/references.h"

#include "analysis/budget.h"
#include "analysis/forms.h"
#include "analysis/simplify.h"

/* Does POLY take every value that its indices allow?  */

static bool
is_tight (const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    {
      const struct ncx_index *index = poly->term[i].index;
      if (index
          && (index->kind == NCX_AXIS_RANGE || index->kind == NCX_AXIS_CHOICE
              || index->kind == NCX_AXIS_FIT || !is_tight (index->a)
              || (index->b && !is_tight (index->b))))
        return false;
    }
  return poly != NULL;
}

static bool
runs_at_every_point (const struct ncx_op *op)
{
  if (!ncx_block_is_unconditional (op->block))
    return false;
  for (const struct ncx_loop *loop = op->block->loop; loop->parent;
       loop = loop->parent)
    if (!loop->trips->is_exact || !is_tight (loop->trips->counter->b)
        || !ncx_block_dominates (loop->header, ncx_loop_latch (loop->parent)))
      return false;
  return true;
}

static void
find_home (struct ncx_plan *plan, struct ncx_reference *reference)
{
  const struct ncx_effect *effect = reference->effect;
  struct ncx_value *anchor = reference->anchor;
  if (effect->member && ncx_body_is_invariant (plan->body, effect->member))
    {
      reference->home = ncx_form_exact (plan, effect->member, NULL);
      reference->home_size = effect->member_size;
    }
  else if (ncx_body_is_invariant (plan->body, anchor))
    {
      reference->home = ncx_poly_invariant (anchor);
      reference->home_size = anchor->object ? anchor->object->size : 0;
    }
}

static struct ncx_reference *
describe (struct ncx_plan *plan, struct ncx_op *op, struct ncx_effect *effect)
{
  struct ncx_reference *reference = NCX_NEW (struct ncx_reference);
  struct ncx_value *address = op->operands.at[effect->operand];
  const struct ncx_loop *loop = op->block->loop;
  reference->op = op;
  reference->block = op->block;
  reference->effect = effect;
  reference->loop = ncx_op_loop (op);
  reference->anchor = ncx_address_anchor (address);
  reference->is_write = effect->is_write;
  if (effect->size_operand)
    reference->size
        = ncx_form_exact (plan, op->operands.at[effect->size_operand], loop);
  else if (effect->size)
    reference->size = ncx_poly_constant (effect->size);
  if (reference->size)
    reference->address = ncx_poly_shift (ncx_form_exact (plan, address, loop),
                                         effect->offset);
  reference->is_conditional
      = loop
        && (effect->is_partial || !runs_at_every_point (op)
            || !is_tight (reference->address));
  find_home (plan, reference);
  return reference;
}

/* Does OLD touch all that FRESH does, in the same way, and earlier?  */

static bool
subsumes (const struct ncx_reference *old, const struct ncx_reference *fresh)
{
  return old->loop && old->loop == fresh->loop
         && old->is_write == fresh->is_write
         && old->effect->is_partial == fresh->effect->is_partial
         && old->effect->alias_set == fresh->effect->alias_set
         && ncx_polys_equal (old->address, fresh->address)
         && ncx_polys_equal (old->size, fresh->size)
         && ncx_block_dominates (old->block, fresh->block);
}

static void
add_references (struct ncx_plan *plan, struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    {
      if (ncx_address_is_local (plan->body, op->operands.at[effect->operand]))
        continue;
      struct ncx_reference *fresh = describe (plan, op, effect);
      NCX_FOR_EACH (old, plan->references)
        if (!effect->reference && subsumes (old, fresh))
          effect->reference = old;
      if (effect->reference)
        continue;
      effect->reference = fresh;
      NCX_PUSH (plan->references, fresh);
    }
}

static void
mark_indices (const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    {
      const struct ncx_index *index = poly->term[i].index;
      if (!index || index->kind == NCX_AXIS_LOOP)
        continue;
      if (index->definition->code == NCX_OP_LOAD
          && index->kind >= NCX_AXIS_LOAD_SIGNED)
        index->definition->effects.at[0]->reference->is_index = true;
      mark_indices (index->a);
      mark_indices (index->b);
    }
}

void
ncx_plan_find_references (struct ncx_plan *plan)
{
  NCX_FOR_EACH (block, plan->body->blocks)
    ncx_budget_earn (block->ops.count);
  NCX_FOR_EACH (op, plan->body->prologue->ops)
    add_references (plan, op);
  NCX_FOR_EACH_OP (op, plan->body)
    add_references (plan, op);

  NCX_FOR_EACH (reference, plan->references)
    {
      mark_indices (reference->address);
      mark_indices (reference->size);
    }
  NCX_FOR_EACH (loop, plan->body->loops)
    if (loop->trips->counter)
      mark_indices (loop->trips->counter->b);
  NCX_FOR_EACH (bound, plan->bounds)
    mark_indices (bound->value);
}

static bool
is_known_apart (const struct ncx_value *anchor)
{
  return anchor->is_sole_pointer
         || (anchor->object && !anchor->object->is_alias);
}

static bool
homes_are_disjoint (const struct ncx_reference *a,
                    const struct ncx_reference *b)
{
  int64_t distance;
  return a->home_size && b->home_size
         && ncx_poly_is_constant (ncx_poly_subtract (b->home, a->home),
                                  &distance)
         && (distance >= a->home_size || -distance >= b->home_size);
}

/* An anchor that is a phi, or an integer made into a pointer, may itself be
   derived from any other.  */

static bool
is_origin (const struct ncx_value *anchor)
{
  return !anchor->definition || anchor->definition->code >= NCX_OP_LOAD;
}

/* Is the object at ANCHOR out of the reach of whatever derives from OTHER?  */

static bool
is_out_of_reach (const struct ncx_value *anchor, bool is_confined,
                 const struct ncx_value *other)
{
  const struct ncx_object *object = anchor->object;
  return object
         && (object->is_read_only
             || (!object->is_alias && (is_confined || !object->is_pointed_at)
                 && is_origin (other) && other != anchor));
}

bool
ncx_anchors_may_meet (const struct ncx_value *a, bool a_is_confined,
                      const struct ncx_value *b, bool b_is_confined)
{
  return !(a != b && is_known_apart (a) && is_known_apart (b))
         && !is_out_of_reach (a, a_is_confined, b)
         && !is_out_of_reach (b, b_is_confined, a);
}

bool
ncx_references_may_alias (const struct ncx_plan *plan,
                          const struct ncx_reference *a,
                          const struct ncx_reference *b)
{
  const struct ncx_value *first = a->anchor, *second = b->anchor;
  if (first == second)
    return !homes_are_disjoint (a, b)
           && (!a->effect->is_member || !b->effect->is_member
               || plan->body->function->alias_sets_conflict (
                   a->effect->alias_set, b->effect->alias_set));
  if (!ncx_anchors_may_meet (first, false, second, false))
    return false;
  return plan->body->function->alias_sets_conflict (a->effect->alias_set,
                                                    b->effect->alias_set);
}

static bool
anchors_related (struct ncx_value *a, struct ncx_value *b)
{
  const struct ncx_op *first = ncx_value_defined_by (a, NCX_OP_LOAD);
  const struct ncx_op *second = ncx_value_defined_by (b, NCX_OP_LOAD);
  if (a == b || !first || !second || first->effects.at[0]->is_member
      || second->effects.at[0]->is_member || !first->effects.at[0]->reference
      || !second->effects.at[0]->reference)
    return a == b;
  return anchors_related (ncx_address_anchor (first->operands.at[0]),
                          ncx_address_anchor (second->operands.at[0]));
}

bool
ncx_references_related (const struct ncx_reference *a,
                        const struct ncx_reference *b)
{
  return anchors_related (a->anchor, b->anchor);
}

bool
ncx_references_differ_in_member (const struct ncx_reference *a,
                                 const struct ncx_reference *b)
{
  for (int i = 0; i < a->effect->fields.count; i++)
    for (int j = 0; j < b->effect->fields.count; j++)
      if (a->effect->fields.at[i].record == b->effect->fields.at[j].record
          && a->effect->fields.at[i].field != b->effect->fields.at[j].field)
        return true;
  return false;
}

bool
ncx_references_share_home (const struct ncx_reference *a,
                           const struct ncx_reference *b)
{
  return a->loop && b->loop && ncx_polys_equal (a->home, b->home)
         && a->home_size == b->home_size;
}

const char *
ncx_reference_describe (const struct ncx_reference *reference)
{
  const char *text = reference->effect->text;
  return text ? ncx_arena_format ("'%s'", text)
              : ncx_value_describe (reference->anchor);
}
