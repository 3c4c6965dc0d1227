/* The loops whose iterations are the processors.  They must be countable
   before any processor starts.  */

#include "lockstep/stages.h"

#include "analysis/simplify.h"

static const struct ncx_op *
last_op (const struct ncx_block *block)
{
  return block->ops.count ? block->ops.at[block->ops.count - 1] : NULL;
}

static bool
refuse_count (struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  return ncx_plan_refuse (
      &lockstep->plan, "its processors cannot be counted beforehand",
      "give each loop a local index with a fixed step and a bound, and skip a "
      "processor with 'continue', not 'break'",
      op, "because of this");
}

static struct ncx_block *
successor_within (const struct ncx_block *block, const struct ncx_loop *loop)
{
  return block->successors
      .at[!ncx_loop_contains (loop, block->successors.at[0]->loop)];
}

static bool
is_loop_test (const struct ncx_block *block, const struct ncx_loop *loop)
{
  return block->loop == loop && ncx_block_ending (block, NCX_OP_BRANCH)
         && ncx_block_is_unconditional (block);
}

static bool
add_level (struct ncx_lockstep *lockstep, struct ncx_loop *loop)
{
  struct ncx_lockstep_level *level = NCX_NEW (struct ncx_lockstep_level);
  level->loop = loop;
  NCX_PUSH (lockstep->levels, level);
  lockstep->entry = NULL;
  NCX_FOR_EACH (block, lockstep->body->blocks)
    if (ncx_block_leaves (block, loop))
      {
        if (!is_loop_test (block, loop))
          return refuse_count (lockstep, last_op (block));
        lockstep->entry = successor_within (block, loop);
      }
  return lockstep->entry || refuse_count (lockstep, NULL);
}

bool
ncx_lockstep_find_levels (struct ncx_lockstep *lockstep)
{
  for (struct ncx_loop *loop = lockstep->body->root;;
       loop = loop->children.at[0])
    {
      if (!add_level (lockstep, loop))
        return false;
      if (lockstep->levels.count == lockstep->source.depth)
        return true;
      if (loop->children.count != 1)
        return refuse_count (lockstep, NULL);
    }
}

static int
find_level (struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  if (!op || !op->block || op->code == NCX_OP_PHI)
    return NCX_LOCKSTEP_FAR;
  if (ncx_lockstep_in_body (lockstep, op->block)
          ? !ncx_op_is_pure (op) || op->is_call
          : !ncx_block_is_unconditional (op->block)
                && !ncx_lockstep_is_harmless (op))
    return NCX_LOCKSTEP_FAR;

  int level = 0;
  NCX_FOR_EACH (operand, op->operands)
    {
      int own = ncx_lockstep_level_of (lockstep, operand);
      level = own > level ? own : level;
    }
  /* What each processor would read for itself cannot be read ahead.  */
  return op->effects.count && level == lockstep->levels.count
             ? NCX_LOCKSTEP_FAR
             : level;
}

int
ncx_lockstep_level_of (struct ncx_lockstep *lockstep, struct ncx_value *value)
{
  if (ncx_body_is_invariant (lockstep->body, value))
    return 0;
  struct ncx_lockstep_fact *fact = ncx_lockstep_fact (lockstep, value);
  if (!fact->level)
    fact->level = find_level (lockstep, value->definition) + 1;
  return fact->level - 1;
}

static struct ncx_value *
unconverted (struct ncx_value *value)
{
  while (ncx_value_defined_by (value, NCX_OP_CONVERT)
         && ncx_type_is_discrete (value->definition->operands.at[0]->type))
    value = value->definition->operands.at[0];
  return value;
}

/* If PHI, in the header of level NUMBER, is an index, record it.  */

static void
try_index (struct ncx_lockstep *lockstep, int number, struct ncx_op *phi)
{
  const struct ncx_op *next = unconverted (phi->operands.at[1])->definition;
  if (!ncx_type_is_discrete (phi->result->type) || !next
      || (next->code != NCX_OP_ADD && next->code != NCX_OP_SUBTRACT))
    return;
  int own = next->code == NCX_OP_ADD
            && unconverted (next->operands.at[0]) != phi->result;
  struct ncx_value *step = next->operands.at[!own];
  if (unconverted (next->operands.at[own]) != phi->result
      || ncx_lockstep_level_of (lockstep, step) > number
      || ncx_lockstep_level_of (lockstep, phi->operands.at[0]) > number)
    return;

  struct ncx_lockstep_index *index = NCX_NEW (struct ncx_lockstep_index);
  *index = (struct ncx_lockstep_index){ phi, step,
                                        next->code == NCX_OP_SUBTRACT };
  NCX_PUSH (lockstep->levels.at[number]->indices, index);
  ncx_lockstep_fact (lockstep, phi->result)->level = number + 2;
}

/* The index of level NUMBER that VALUE keeps a fixed distance from.  */

static struct ncx_lockstep_index *
index_followed (struct ncx_lockstep *lockstep, int number,
                struct ncx_value *value)
{
  value = unconverted (value);
  NCX_FOR_EACH (index, lockstep->levels.at[number]->indices)
    if (index->phi->result == value)
      return index;

  const struct ncx_op *op = value->definition;
  if (!op || (op->code != NCX_OP_ADD && op->code != NCX_OP_SUBTRACT))
    return NULL;
  for (int side = 0; side <= (op->code == NCX_OP_ADD); side++)
    if (ncx_lockstep_level_of (lockstep, op->operands.at[!side]) <= number)
      return index_followed (lockstep, number, op->operands.at[side]);
  return NULL;
}

/* The sign of INDEX's step, or 2 if that is known only at run time.  */

static int
direction (const struct ncx_lockstep_index *index)
{
  struct ncx_type type = index->step->type;
  if (index->step->kind != NCX_VALUE_CONSTANT)
    return 2;
  type.is_signed = true;
  int64_t step = ncx_constant_new (type, index->step->constant)->constant;
  return ((step > 0) - (step < 0)) * (index->descends ? -1 : 1);
}

static bool
add_limit (struct ncx_lockstep *lockstep, int number,
           const struct ncx_op *test, bool truth)
{
  struct ncx_lockstep_limit *limit = NCX_NEW (struct ncx_lockstep_limit);
  bool is_flipped = !index_followed (lockstep, number, test->operands.at[0]);
  limit->moving = test->operands.at[is_flipped];
  limit->bound = test->operands.at[!is_flipped];
  limit->index = index_followed (lockstep, number, limit->moving);
  if (!limit->index || ncx_lockstep_level_of (lockstep, limit->bound) > number)
    return false;

  int sign = direction (limit->index);
  NCX_PUSH (lockstep->levels.at[number]->limits, limit);
  if (test->code >= NCX_OP_EQUAL)
    {
      limit->is_floor = sign == 2 ? limit->index->descends : sign < 0;
      return sign && truth == (test->code == NCX_OP_NOT_EQUAL);
    }
  limit->is_floor = (truth == (test->code > NCX_OP_LESS_EQUAL)) != is_flipped;
  limit->is_inclusive
      = truth != (test->code == NCX_OP_LESS || test->code == NCX_OP_GREATER);
  return sign == 2 || sign == (limit->is_floor ? -1 : 1);
}

/* Level NUMBER goes on while CONDITION has the value TRUTH.  */

static bool
add_limits (struct ncx_lockstep *lockstep, int number,
            struct ncx_value *condition, bool truth)
{
  const struct ncx_op *op = ncx_value_strip (condition)->definition;
  if (!op || op->operands.count != 2)
    return false;
  struct ncx_value *const *operand = op->operands.at;
  if (op->result->type.bits == 1
      && op->code == (truth ? NCX_OP_AND : NCX_OP_OR))
    return add_limits (lockstep, number, operand[0], truth)
           && add_limits (lockstep, number, operand[1], truth);
  if (!ncx_op_is_comparison (op))
    return false;
  if (op->code >= NCX_OP_EQUAL && ncx_value_is_constant (operand[1], 0)
      && ncx_value_strip (operand[0])->type.bits == 1)
    return add_limits (lockstep, number, operand[0],
                       truth == (op->code == NCX_OP_NOT_EQUAL));
  return add_limit (lockstep, number, op, truth);
}

static bool
is_ragged (struct ncx_lockstep *lockstep,
           const struct ncx_lockstep_limit *limit)
{
  const struct ncx_op *phi = limit->index->phi;
  return ncx_lockstep_level_of (lockstep, limit->bound)
         || ncx_lockstep_level_of (lockstep, limit->index->step)
         || ncx_lockstep_level_of (lockstep, phi->operands.at[0])
         || (phi->block->loop->parent
             && unconverted (limit->moving) != phi->result);
}

static bool
count_level (struct ncx_lockstep *lockstep, int number)
{
  struct ncx_lockstep_level *level = lockstep->levels.at[number];
  NCX_FOR_EACH (phi, level->loop->header->phis)
    try_index (lockstep, number, phi);
  NCX_FOR_EACH (block, lockstep->body->blocks)
    if (ncx_block_leaves (block, level->loop)
        && !add_limits (lockstep, number, last_op (block)->operands.at[0],
                        successor_within (block, level->loop)
                            == block->successors.at[0]))
      return refuse_count (lockstep, last_op (block));
  NCX_FOR_EACH (limit, level->limits)
    level->is_ragged |= is_ragged (lockstep, limit);
  return true;
}

/* Does OP, which a processor runs, use only what a processor can know?  */

static bool
has_known_operands (struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (!operand->object && ncx_lockstep_step_of (lockstep, operand) < 0
        && ncx_lockstep_level_of (lockstep, operand) == NCX_LOCKSTEP_FAR)
      return false;
  return true;
}

/* Can VALUE be computed for the end of level NUMBER?  */

static bool
has_final_value (struct ncx_lockstep *lockstep, struct ncx_value *value,
                 int number)
{
  const struct ncx_op *phi = ncx_value_defined_by (value, NCX_OP_PHI);
  if (ncx_lockstep_level_of (lockstep, value) <= number + 1)
    return true;
  return phi && phi->block == lockstep->levels.at[number]->loop->header
         && number + 1 < lockstep->levels.count
         && has_final_value (lockstep, phi->operands.at[1], number + 1);
}

bool
ncx_lockstep_count_levels (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (!ncx_lockstep_in_body (lockstep, op->block)
        && (ncx_op_writes (op) || op->code == NCX_OP_ABORT))
      return refuse_count (lockstep, op);
  for (int number = 0; number < lockstep->levels.count; number++)
    if (!count_level (lockstep, number))
      return false;

  NCX_FOR_EACH (step, lockstep->steps)
    if (step->op && !has_known_operands (lockstep, step->op))
      return refuse_count (lockstep, step->op);
  NCX_FOR_EACH_PHI (phi, lockstep->body)
    if (ncx_lockstep_in_body (lockstep, phi->block)
        && !has_known_operands (lockstep, phi))
      return refuse_count (lockstep, NULL);
  NCX_FOR_EACH (output, lockstep->outputs)
    {
      while (output->value->replacement)
        output->value = output->value->replacement;
      if (!output->scalar && !has_final_value (lockstep, output->value, 0))
        return refuse_count (lockstep, output->value->definition);
    }
  return true;
}
