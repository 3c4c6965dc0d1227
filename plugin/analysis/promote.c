/* Turn scalars in memory into SSA values: loads are replaced by the value last
   stored, with phis where ways join.

       for (i...)            =>     t = s->sum;
         s->sum += a[i];            for (i...) t += a[i];

   A variable of the body needs no more.  A shared one is loaded in the
   prologue and stored back by the launch; memory/conflicts.c tests that
   nothing else in the loop reaches it.  */

#include "analysis/promote.h"

#include "analysis/hoist.h"
#include "analysis/simplify.h"

/* The most that a struct ncx_result, or a probe, can hold.  */
enum
{
  MAX_PROMOTED_BYTES = 32,
  MANY_ELEMENTS = 16
};

struct location
{
  const struct ncx_value *base;
  int64_t offset;
  const struct ncx_effect *effect;
};

static bool
is_scalar_access (const struct ncx_op *op)
{
  return op->block && (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE);
}

static struct location
location_of (const struct ncx_op *op)
{
  struct location location = { .effect = op->effects.at[0] };
  location.base = ncx_address_split (op->operands.at[0], &location.offset);
  location.offset += location.effect->offset;
  return location;
}

static struct ncx_type
accessed_type (const struct ncx_op *op)
{
  return op->code == NCX_OP_LOAD ? op->result->type : op->operands.at[1]->type;
}

static bool
same_location (const struct ncx_op *a, const struct ncx_op *b)
{
  struct location first = location_of (a), second = location_of (b);
  return first.base == second.base && first.offset == second.offset
         && first.effect->size == second.effect->size
         && first.effect->is_bit_field == second.effect->is_bit_field
         && first.effect->bit_position == second.effect->bit_position
         && accessed_type (a).bits == accessed_type (b).bits;
}

static bool
overlap (struct location a, struct location b)
{
  return a.base == b.base && a.offset < b.offset + b.effect->size
         && b.offset < a.offset + a.effect->size;
}

/* VALUE's bits as a TYPE, computed just before NEXT.  */

static struct ncx_value *
reinterpret (struct ncx_value *value, struct ncx_type type,
             struct ncx_op *next)
{
  if (ncx_types_equal (value->type, type))
    return value;
  struct ncx_op *cast = ncx_op_new (NCX_OP_BITCAST, value, NULL, NULL);
  ncx_op_insert_before (next, cast);
  return ncx_op_give_result (cast, type);
}

struct promotion
{
  struct ncx_op *sample; /* One access to the location.  */
  struct ncx_type type;
  struct ncx_value *initial;
  NCX_VECTOR (struct ncx_op *) phis, accesses;
};

static void
add_phi (struct promotion *scalar, struct ncx_block *block)
{
  struct ncx_op *phi = ncx_op_new (NCX_OP_PHI, NULL, NULL, NULL);
  phi->place = scalar->sample->place;
  ncx_op_append (block, phi);
  block->current = ncx_op_give_result (phi, scalar->type);
  block->current->name = scalar->sample->effects.at[0]->text;
  NCX_PUSH (scalar->phis, phi);
}

static void
forward_in_block (struct promotion *scalar, struct ncx_block *block)
{
  NCX_VECTOR (struct ncx_op *) accesses = { 0 };
  NCX_FOR_EACH (op, block->ops)
    if (is_scalar_access (op) && same_location (op, scalar->sample))
      NCX_PUSH (accesses, op);

  NCX_FOR_EACH (op, accesses)
    if (op->code == NCX_OP_STORE)
      {
        block->current = reinterpret (op->operands.at[1], scalar->type, op);
        ncx_op_replace (op, NULL);
      }
    else
      ncx_op_replace (op, reinterpret (block->current, op->result->type, op));
}

/* Put a phi at every join; ncx_body_simplify removes the idle ones.  A local
   has no value to carry round the root.  */

static void
promote (struct ncx_body *body, struct promotion *scalar)
{
  bool is_local = scalar->initial->kind == NCX_VALUE_UNDEFINED;
  body->prologue->current = scalar->initial;
  NCX_FOR_EACH (block, body->blocks)
    {
      if (block->predecessors.count == 1
          || (is_local && block == body->root->header))
        block->current = block->predecessors.at[0]->current;
      else
        add_phi (scalar, block);
      forward_in_block (scalar, block);
    }
  NCX_FOR_EACH (phi, scalar->phis)
    NCX_FOR_EACH (from, phi->block->predecessors)
      NCX_PUSH (phi->operands, from->current);
}

/* Does OP use an address within OBJECT other than to load, store or step by a
   constant?  */

static bool
lets_escape (const struct ncx_op *op, const struct ncx_object *object)
{
  NCX_FOR_EACH (operand, op->operands)
    {
      int64_t offset;
      if (ncx_address_split (operand, &offset)->object != object)
        continue;
      bool steps = op->code == NCX_OP_ADD
                   && op->operands.at[1]->kind == NCX_VALUE_CONSTANT;
      if (operand_index
          || !(steps || is_scalar_access (op)
               || op->code == NCX_OP_END_OF_LIFE))
        return true;
    }
  return false;
}

static bool
promote_object (struct ncx_body *body, const struct ncx_object *object)
{
  NCX_VECTOR (struct ncx_op *) accesses = { 0 };
  NCX_FOR_EACH_PHI (phi, body)
    if (lets_escape (phi, object))
      return false;
  NCX_FOR_EACH_OP (op, body)
    if (lets_escape (op, object))
      return false;
    else if (is_scalar_access (op) && location_of (op).base->object == object)
      NCX_PUSH (accesses, op);

  NCX_FOR_EACH (a, accesses)
    NCX_FOR_EACH (b, accesses)
      if (overlap (location_of (a), location_of (b)) && !same_location (a, b))
        return false;

  NCX_FOR_EACH (op, accesses)
    if (op->block)
      {
        struct promotion scalar = { .sample = op, .type = accessed_type (op) };
        scalar.initial = ncx_value_new (NCX_VALUE_UNDEFINED, scalar.type);
        promote (body, &scalar);
      }
  if (accesses.count)
    ncx_body_simplify (body);
  return accesses.count > 0;
}

bool
ncx_promote_locals (struct ncx_body *body)
{
  bool promoted = false;
  NCX_FOR_EACH (object, body->locals)
    promoted |= promote_object (body, object);
  return promoted;
}

bool
ncx_is_in_walked_array (const struct ncx_body *body, const struct ncx_op *op)
{
  const struct ncx_value *anchor = ncx_address_anchor (op->operands.at[0]);
  const struct ncx_value *member = op->effects.at[0]->member;
  NCX_FOR_EACH_OP (other, body)
    NCX_FOR_EACH (effect, other->effects)
      {
        struct ncx_value *address = other->operands.at[effect->operand];
        if (ncx_address_anchor (address) == anchor
            && (!effect->member || effect->member == member)
            && (other->code == NCX_OP_BULK
                || !ncx_body_is_invariant (body, address)))
          return true;
      }
  return false;
}

/* A load in the prologue of what STORE writes.  It is never shared with
   another, since it also stands for the store after the kernel.  */

static struct ncx_op *
load_in_front (struct ncx_body *body, const struct ncx_op *store)
{
  struct ncx_op *load = ncx_op_copy (store);
  load->code = NCX_OP_LOAD;
  load->operands.count = 1;
  ncx_op_give_result (load, accessed_type (store));
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_STORE && op->block && same_location (op, store)
        && ncx_op_safety (body, op) > load->safety)
      load->safety = ncx_op_safety (body, op);
  ncx_op_append (body->prologue, load);
  return load;
}

static void
promote_scalar (struct ncx_plan *plan, struct ncx_op *store)
{
  struct ncx_promoted_scalar *scalar = NCX_NEW (struct ncx_promoted_scalar);
  scalar->load = load_in_front (plan->body, store);
  struct promotion promotion = { .sample = store,
                                 .type = accessed_type (store),
                                 .initial = scalar->load->result };
  promote (plan->body, &promotion);
  scalar->phi = promotion.phis.at[0];
  NCX_PUSH (plan->scalars, scalar);
}

/* Is STORE one of many to fixed places behind one pointer, as a cell model
   makes to its `rates'?  Those are better taken as a scratch array: a scalar
   costs a pass over the body, a result, and a test against all else.  */

static bool
fills_array (const struct ncx_body *body, const struct ncx_op *store)
{
  const struct ncx_value *anchor = ncx_address_anchor (store->operands.at[0]);
  int count = 0;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_STORE
        && ncx_address_anchor (op->operands.at[0]) == anchor
        && !same_location (op, store) && ++count >= MANY_ELEMENTS)
      return true;
  return false;
}

bool
ncx_promote_scalars (struct ncx_plan *plan, bool cautious)
{
  struct ncx_body *body = plan->body;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_STORE
        && ncx_body_is_invariant (body, op->operands.at[0])
        && op->effects.at[0]->size <= MAX_PROMOTED_BYTES
        && !fills_array (body, op)
        && !(cautious && ncx_is_in_walked_array (body, op)))
      {
        promote_scalar (plan, op);
        ncx_body_simplify (body);
        return true;
      }
  return false;
}
