/* The clause is the user's word that no iteration reads what another left in
   the storage.  It says nothing of where accesses go, so what can be checked
   of that is: one that strayed from its copy would damage other memory.  */

#include "analysis/memory/private-clause.h"

#include "analysis/carried/sums.h"
#include "analysis/carried/web.h"
#include "analysis/indices.h"
#include "analysis/memory/redirect.h"
#include "analysis/simplify.h"

/* Does ITEM name all of the variable at ANCHOR?  */

static bool
is_whole_of (const struct ncx_summand *item, struct ncx_value *anchor)
{
  return item->address && anchor->object
         && ncx_value_strip (item->address) == anchor
         && ncx_value_is_constant (item->size, anchor->object->size);
}

static bool
is_named_scalar (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  const struct ncx_promoted_scalar *scalar
      = ncx_promoted_scalar_of (plan, phi);
  NCX_FOR_EACH (item, plan->body->root->privates)
    if (ncx_summand_names (item, scalar ? scalar->load : phi)
        || (scalar
            && is_whole_of (
                item, ncx_address_anchor (scalar->load->operands.at[0]))))
      return true;
  return false;
}

/* A counter, or a variable that is only written, needs no clause.  */

void
ncx_privatise_named_scalars (struct ncx_plan *plan)
{
  bool has_changed = false;
  NCX_FOR_EACH (phi, plan->body->root->header->phis)
    if (is_named_scalar (plan, phi) && !ncx_induction_of (phi)
        && ncx_web_find (plan->body, phi, NULL)->users.count)
      {
        phi->operands.at[1] = phi->result;
        has_changed = plan->spares_last_trip = true;
      }
  if (has_changed)
    ncx_body_simplify (plan->body);
}

/* Widen SPAN to hold ITEM too, which lies in the same block.  */

static void
join (struct ncx_body *body, struct ncx_summand *span,
      const struct ncx_summand *item)
{
  const struct ncx_poly *start = ncx_poly_subtract (
      ncx_poly_invariant (item->address), ncx_poly_invariant (span->address));
  struct ncx_value *low = ncx_body_compute (
      body, NCX_OP_MIN, ncx_type_long, ncx_poly_evaluate (body, start),
      ncx_constant_new (ncx_type_long, 0));
  struct ncx_value *high = ncx_body_compute (
      body, NCX_OP_MAX, ncx_type_long,
      ncx_poly_evaluate (
          body, ncx_poly_add (start, ncx_poly_invariant (item->size))),
      ncx_poly_evaluate (body, ncx_poly_invariant (span->size)));
  span->address = ncx_body_compute (body, NCX_OP_ADD, span->address->type,
                                    span->address, low);
  span->size
      = ncx_body_compute (body, NCX_OP_SUBTRACT, ncx_type_long, high, low);
}

/* All that the clauses name of the array of EFFECT, whose pointer comes from
   ORIGIN; or NULL.  */

static const struct ncx_summand *
item_for (const struct ncx_plan *plan, const struct ncx_effect *effect,
          struct ncx_value *origin)
{
  struct ncx_summand *span = NULL;
  NCX_FOR_EACH (item, plan->body->root->privates)
    {
      bool is_member = effect->member && is_whole_of (item, origin)
                       && ncx_body_is_invariant (plan->body, effect->member);
      if (!is_member
          && !(item->address
               && ncx_section_holds (item->address, effect, origin)))
        continue;
      if (span)
        {
          join (plan->body, span, item);
          continue;
        }
      span = NCX_NEW (struct ncx_summand);
      *span = *item;
      if (is_member)
        {
          span->address = effect->member;
          span->size = ncx_constant_new (ncx_type_long, effect->member_size);
        }
    }
  return span;
}

bool
ncx_reference_is_named_private (const struct ncx_plan *plan,
                                const struct ncx_reference *reference)
{
  if (!plan->body->root->privates.count)
    return false;
  struct ncx_origins origins = ncx_address_anchors (
      plan->body, reference->op->operands.at[reference->effect->operand]);
  NCX_FOR_EACH (origin, origins.all)
    if (item_for (plan, reference->effect, origin))
      return true;
  return false;
}

/* Require the SIZE bytes at ADDRESS, which REFERENCE touches or starts from,
   to lie in ITEM at each point of LOOP.  */

static void
require_inside (struct ncx_plan *plan, const struct ncx_summand *item,
                const struct ncx_reference *reference,
                const struct ncx_poly *address, const struct ncx_poly *size,
                struct ncx_loop *loop)
{
  struct ncx_bound bound
      = { ncx_poly_subtract (address, ncx_poly_invariant (item->address)),
          ncx_poly_constant (0),
          ncx_poly_subtract (ncx_poly_invariant (item->size), size), loop,
          reference->op };
  if (bound.value && bound.high)
    ncx_plan_require (plan, bound);
}

/* The last invariant pointer on the way to ADDRESS, or NULL if ways fork.  */

static struct ncx_value *
fixed_base (const struct ncx_body *body, struct ncx_value *address)
{
  while (!ncx_body_is_invariant (body, address))
    {
      const struct ncx_op *op = address->definition;
      if (!op || (op->code != NCX_OP_ADD && op->code != NCX_OP_PHI)
          || (op->code == NCX_OP_PHI && !ncx_induction_of (op)))
        return NULL;
      address = op->operands.at[0];
    }
  return address;
}

static void
check_member (struct ncx_plan *plan, const struct ncx_reference *member)
{
  const struct ncx_summand *item
      = member->home ? item_for (plan, member->effect, member->anchor) : NULL;
  if (!item || is_whole_of (item, member->anchor))
    return;
  struct ncx_value *base = fixed_base (
      plan->body, member->op->operands.at[member->effect->operand]);
  if (!member->is_conditional && ncx_poly_is_affine (member->address)
      && ncx_poly_is_invariant (member->size))
    require_inside (plan, item, member, member->address, member->size,
                    member->loop);
  else if (base)
    require_inside (plan, item, member, ncx_poly_invariant (base),
                    ncx_poly_constant (1), NULL);
}

/* The clause was evaluated at its directive, and the pointer that it names may
   have changed since.  */

static void
check_pointer (struct ncx_plan *plan, const struct ncx_summand *item,
               const struct ncx_reference *array)
{
  struct ncx_value *named = ncx_address_anchor (item->address);
  if (named != array->anchor)
    ncx_plan_require (
        plan,
        (struct ncx_bound){
            ncx_poly_subtract (ncx_poly_invariant (named),
                               ncx_poly_invariant (array->anchor)),
            ncx_poly_constant (0), ncx_poly_constant (0), NULL, array->op });
}

bool
ncx_privatise_named (struct ncx_plan *plan, const struct ncx_reference *sample)
{
  struct ncx_scratch scratch;
  if (!ncx_scratch_find (plan, sample, &scratch))
    return false;
  NCX_VECTOR (struct ncx_value *) lows = { 0 }, sizes = { 0 };
  NCX_FOR_EACH (array, scratch.arrays)
    {
      const struct ncx_summand *item
          = item_for (plan, array->effect, array->anchor);
      if (!item)
        return false;
      NCX_PUSH (lows, item->address);
      NCX_PUSH (sizes, item->size);
    }

  NCX_FOR_EACH (array, scratch.arrays)
    check_pointer (plan, item_for (plan, array->effect, array->anchor), array);
  NCX_FOR_EACH (member, scratch.members)
    check_member (plan, member);
  ncx_scratch_redirect (plan, &scratch, lows.at, sizes.at);
  return true;
}
