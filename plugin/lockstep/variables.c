/* SSA form follows one iteration after another, which is not how processors
   see a shared variable.  So each that the body assigns becomes an object,
   which is loaded and stored like any other memory.  */

#include "lockstep/stages.h"

#include "analysis/promote.h"
#include "analysis/simplify.h"

static bool
is_listed (const int *variables, int count, const struct ncx_value *value)
{
  for (int i = 0; i < count; i++)
    if (variables[i] == value->variable)
      return true;
  return false;
}

static bool
is_outer (const struct ncx_lockstep *lockstep, const struct ncx_value *value)
{
  const struct ncx_lockstep_source *source = &lockstep->source;
  return is_listed (source->outer.at, source->outer.count, value);
}

static bool
is_index (const struct ncx_lockstep *lockstep, const struct ncx_value *value)
{
  const struct ncx_lockstep_source *source = &lockstep->source;
  return is_listed (source->indices.at, source->indices.count, value);
}

struct ncx_lockstep_scalar *
ncx_lockstep_scalar_of (const struct ncx_lockstep *lockstep,
                        const struct ncx_op *op)
{
  NCX_FOR_EACH (scalar, lockstep->scalars)
    if (op->effects.count && op->operands.at[0] == scalar->object->address)
      return scalar;
  return NULL;
}

/* The shared scalar whose variable VALUE, if the nest computes it, belongs to.
 */

static struct ncx_lockstep_scalar *
scalar_for (const struct ncx_lockstep *lockstep, const struct ncx_value *value)
{
  NCX_FOR_EACH (scalar, lockstep->scalars)
    if (scalar->object->variable == value->variable
        && !ncx_body_is_invariant (lockstep->body, value))
      return scalar;
  return NULL;
}

static struct ncx_object *
new_object (int64_t size)
{
  struct ncx_type pointer
      = { .kind = NCX_TYPE_POINTER, .bits = 64, .size = 8 };
  struct ncx_object *object = NCX_NEW (struct ncx_object);
  object->size = size;
  object->is_automatic = true;
  object->address = ncx_value_new (NCX_VALUE_ADDRESS, pointer);
  object->address->object = object;
  return object;
}

static void
add_scalar (struct ncx_lockstep *lockstep, const struct ncx_value *sample)
{
  struct ncx_lockstep_scalar *scalar = NCX_NEW (struct ncx_lockstep_scalar);
  scalar->type = sample->type;
  scalar->object = new_object (sample->type.size);
  scalar->object->name = sample->name;
  scalar->object->variable = sample->variable;
  scalar->initial = ncx_value_new (NCX_VALUE_UNDEFINED, sample->type);
  NCX_FOR_EACH (phi, lockstep->body->root->header->phis)
    if (phi->result->variable == sample->variable)
      scalar->initial = phi->operands.at[0];
  NCX_PUSH (lockstep->scalars, scalar);
}

/* A store of STORED to SCALAR or, if that is NULL, a load.  */

static struct ncx_op *
access (const struct ncx_lockstep_scalar *scalar, struct ncx_value *stored,
        struct ncx_place place)
{
  struct ncx_op *op = ncx_op_new (stored ? NCX_OP_STORE : NCX_OP_LOAD,
                                  scalar->object->address, stored, NULL);
  struct ncx_effect *effect = NCX_NEW (struct ncx_effect);
  effect->size = scalar->type.size;
  effect->is_write = stored != NULL;
  effect->text = scalar->object->name;
  NCX_PUSH (op->effects, effect);
  op->place = place;
  if (!stored)
    ncx_op_give_result (op, scalar->type);
  return op;
}

static void
load_operand (struct ncx_lockstep *lockstep, struct ncx_op *user, int number,
              struct ncx_block *block)
{
  const struct ncx_lockstep_scalar *scalar
      = scalar_for (lockstep, user->operands.at[number]);
  if (!scalar)
    return;
  struct ncx_op *load = access (scalar, NULL, user->place);
  struct ncx_op *last
      = block->ops.count ? block->ops.at[block->ops.count - 1] : NULL;
  if (last && last->code >= NCX_OP_BRANCH)
    ncx_op_insert_before (last, load);
  else
    ncx_op_append (block, load);
  user->operands.at[number] = load->result;
}

static void
rewrite_block (struct ncx_lockstep *lockstep, struct ncx_block *block)
{
  __typeof__ (block->ops) old = block->ops;
  block->ops.count = block->ops.capacity = 0;
  NCX_FOR_EACH (op, old)
    {
      for (int i = 0; i < op->operands.count; i++)
        load_operand (lockstep, op, i, block);
      ncx_op_append (block, op);
      const struct ncx_lockstep_scalar *scalar
          = op->result ? scalar_for (lockstep, op->result) : NULL;
      if (scalar)
        ncx_op_append (block, access (scalar, op->result, op->place));
    }
}

/* What still uses a shared scalar's phis is a bound, which is evaluated first.
 */

static void
rewrite_phi (struct ncx_lockstep *lockstep, struct ncx_op *phi)
{
  const struct ncx_lockstep_scalar *scalar
      = scalar_for (lockstep, phi->result);
  if (scalar)
    ncx_op_replace (phi, scalar->initial);
  else if (ncx_lockstep_in_body (lockstep, phi->block))
    NCX_FOR_EACH (from, phi->block->predecessors)
      load_operand (lockstep, phi, from_index, from);
}

static bool
make_scalars (struct ncx_lockstep *lockstep)
{
  struct ncx_body *body = lockstep->body;
  NCX_FOR_EACH_OP (op, body)
    if (op->result && ncx_lockstep_in_body (lockstep, op->block)
        && is_outer (lockstep, op->result) && !is_index (lockstep, op->result)
        && !scalar_for (lockstep, op->result))
      add_scalar (lockstep, op->result);
  NCX_FOR_EACH (output, lockstep->outputs)
    output->scalar = scalar_for (lockstep, output->value);
  NCX_FOR_EACH_OP (op, body)
    if (op->result && !ncx_lockstep_in_body (lockstep, op->block)
        && scalar_for (lockstep, op->result))
      return ncx_plan_refuse (
          &lockstep->plan,
          ncx_arena_format ("both a 'for' and the body assign '%s'",
                            op->result->name),
          "assign it in only one of them", op, "the 'for' is here");

  NCX_FOR_EACH (block, body->blocks)
    if (ncx_lockstep_in_body (lockstep, block))
      rewrite_block (lockstep, block);
  NCX_FOR_EACH_PHI (phi, body)
    rewrite_phi (lockstep, phi);
  NCX_FOR_EACH_OP (op, body)
    if (op->result && scalar_for (lockstep, op->result))
      op->result->name = NULL;
  return true;
}

/* A processor inherits nothing from the one before it.  */

static void
forget_private_values (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH (level, lockstep->levels)
    NCX_FOR_EACH (phi, level->loop->header->phis)
      if (phi->block && !is_outer (lockstep, phi->result))
        ncx_op_replace (
            phi, ncx_value_new (NCX_VALUE_UNDEFINED, phi->result->type));
  ncx_body_simplify (lockstep->body);
}

/* The bytes that OP copies from one shared place to another, or 0.  */

static int64_t
shared_copy_size (const struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  struct ncx_effect *const *effect = op->effects.at;
  if (op->code != NCX_OP_BULK || op->effects.count != 2 || !effect[0]->is_write
      || effect[1]->is_write
      || !ncx_lockstep_may_alias (lockstep, op, effect[0], op, effect[1]))
    return 0;
  const struct ncx_value *size = op->operands.at[effect[0]->size_operand];
  if (!effect[0]->size_operand)
    return effect[0]->size;
  return size->kind == NCX_VALUE_CONSTANT ? size->constant : 0;
}

/* All read before any writes, so COPY goes by way of a private object.  */

static void
split_copy (struct ncx_lockstep *lockstep, struct ncx_op *copy, int64_t size)
{
  struct ncx_object *object = new_object (size);
  struct ncx_op *read = ncx_op_copy (copy);
  NCX_PUSH (lockstep->body->locals, object);
  read->operands.at[0] = copy->operands.at[1] = object->address;
  read->effects.at[0]->member = copy->effects.at[1]->member = NULL;
  ncx_op_insert_before (copy, read);
}

/* Bounds are computed on demand, so they can have no branches.  */

static void
select_in_bounds (struct ncx_lockstep *lockstep, struct ncx_op *phi)
{
  struct ncx_value *choice[3];
  struct ncx_block *block = phi->block;
  if (ncx_lockstep_in_body (lockstep, block)
      || !ncx_phi_is_choice (phi, choice))
    return;
  struct ncx_op *select
      = ncx_op_new (NCX_OP_SELECT, choice[0], choice[1], choice[2]);
  if (block->ops.count)
    ncx_op_insert_before (block->ops.at[0], select);
  else
    ncx_op_append (block, select);
  ncx_op_replace (phi, ncx_op_give_result (select, phi->result->type));
}

bool
ncx_lockstep_sort_variables (struct ncx_lockstep *lockstep)
{
  struct ncx_body *body = lockstep->body;
  if (!make_scalars (lockstep))
    return false;
  forget_private_values (lockstep);
  while (ncx_promote_locals (body))
    forget_private_values (lockstep);

  NCX_FOR_EACH_OP (op, body)
    if (shared_copy_size (lockstep, op) > 0)
      split_copy (lockstep, op, shared_copy_size (lockstep, op));
  NCX_FOR_EACH_PHI (phi, body)
    select_in_bounds (lockstep, phi);
  ncx_body_simplify (body);
  return true;
}
