/* Scalarisation.  A value needs an element for each processor only if it
   lives from one emulation loop into another, and cannot be computed again
   there.  Addresses always are, so that each loop's subscripts stay plain to
   the analysis that comes after.  */

#include "lockstep/stages.h"

#include "analysis/simplify.h"

struct need
{
  struct ncx_lockstep *lockstep;
  struct ncx_lockstep_schedule *schedule;
  const struct ncx_lockstep_segment *segment;
  int mark; /* Of the values that SEGMENT is known to have.  */
};

static void
add_vector (struct ncx_lockstep_schedule *schedule, struct ncx_value *value)
{
  NCX_FOR_EACH (old, schedule->vectors)
    if (old == value)
      return;
  NCX_PUSH (schedule->vectors, value);
}

static bool
is_arithmetic (const struct ncx_op *op)
{
  return ncx_op_is_pure (op) && !op->is_call
         && ncx_type_is_discrete (op->result->type);
}

static void
mark_address (struct ncx_lockstep *lockstep, const struct ncx_value *value)
{
  struct ncx_lockstep_fact *fact = ncx_lockstep_fact (lockstep, value);
  if (fact->is_address || !fact->step || !is_arithmetic (value->definition))
    return;
  fact->is_address = true;
  NCX_FOR_EACH (operand, value->definition->operands)
    if (ncx_type_is_discrete (operand->type))
      mark_address (lockstep, operand);
}

static bool
is_computed_again (struct ncx_lockstep *lockstep, struct ncx_value *value)
{
  return ncx_lockstep_fact (lockstep, value)->is_address
         || (!lockstep->is_naive
             && ncx_lockstep_level_of (lockstep, value) != NCX_LOCKSTEP_FAR);
}

static void
use (struct need *need, struct ncx_value *value)
{
  int step = ncx_lockstep_step_of (need->lockstep, value);
  if (step == NCX_NONE || value->mark == need->mark
      || (need->segment->first <= step && step < need->segment->end))
    return;
  value->mark = need->mark;
  if (!is_computed_again (need->lockstep, value))
    add_vector (need->schedule, value);
  else
    NCX_FOR_EACH (operand, value->definition->operands)
      use (need, operand);
}

static void
use_in_jump (struct need *need, int step, const struct ncx_block *to)
{
  int way = ncx_block_predecessor_index (
      to, need->lockstep->steps.at[step]->block);
  if (!ncx_lockstep_in_body (need->lockstep, to))
    return;
  NCX_FOR_EACH (phi, to->phis)
    {
      use (need, phi->operands.at[way]);
      if (need->lockstep->is_naive
          || !ncx_lockstep_goes_on (need->schedule, need->segment, step,
                                    ncx_lockstep_arrival (need->lockstep, to)))
        add_vector (need->schedule, phi->result);
    }
}

static void
use_in_step (struct need *need, int number)
{
  struct ncx_lockstep *lockstep = need->lockstep;
  const struct ncx_lockstep_step *step = lockstep->steps.at[number];
  struct ncx_op *op = step->op;
  if (op)
    NCX_FOR_EACH (operand, op->operands)
      use (need, operand);
  if (op && op->result && lockstep->is_naive && !step->is_glued
      && !step->reduction && !is_computed_again (lockstep, op->result))
    add_vector (need->schedule, op->result);
  if (number + 1 == lockstep->arrivals.at[step->block->order + 1])
    NCX_FOR_EACH (to, step->block->successors)
      use_in_jump (need, number, to);
}

/* Can a pointer into OBJECT that OP is given be followed from there?  */

static bool
keeps_track (const struct ncx_op *op, int operand,
             const struct ncx_object *object)
{
  if (op->code == NCX_OP_STORE)
    return operand == 0;
  return op->effects.count || ncx_op_is_comparison (op)
         || (op->result && ncx_address_anchor (op->result)->object == object);
}

struct mentions
{
  int first, last; /* Steps.  */
  bool is_lost;
};

static void
note_mention (struct mentions *mentions, const struct ncx_op *op, int step,
              const struct ncx_object *object)
{
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_address_anchor (operand)->object == object)
      {
        mentions->first = mentions->first < 0 ? step : mentions->first;
        mentions->last = step;
        mentions->is_lost |= op->code == NCX_OP_PHI
                             || !keeps_track (op, operand_index, object);
      }
}

static struct mentions
find_mentions (const struct ncx_lockstep *lockstep,
               const struct ncx_object *object)
{
  struct mentions mentions = { NCX_NONE, NCX_NONE, false };
  NCX_FOR_EACH (step, lockstep->steps)
    if (step->op)
      note_mention (&mentions, step->op, step_index, object);
    else
      NCX_FOR_EACH (phi, step->block->phis)
        note_mention (&mentions, phi, step_index, object);
  return mentions;
}

static bool
outlives_a_loop (const struct ncx_lockstep_schedule *schedule,
                 struct mentions mentions)
{
  NCX_FOR_EACH (segment, schedule->segments)
    if (mentions.first < segment->first && segment->first <= mentions.last)
      return true;
  NCX_FOR_EACH (round, schedule->rounds)
    if (round->cycle->first <= mentions.first
        && mentions.first < round->cycle->end)
      return true;
  return mentions.is_lost && schedule->segments.count > 1;
}

void
ncx_lockstep_find_vectors (struct ncx_lockstep *lockstep,
                           struct ncx_lockstep_schedule *schedule)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    NCX_FOR_EACH (effect, op->effects)
      mark_address (lockstep, op->operands.at[effect->operand]);
  NCX_FOR_EACH (segment, schedule->segments)
    {
      struct need need = { lockstep, schedule, segment, ncx_mark_new () };
      for (int step = segment->first; step < segment->end; step++)
        use_in_step (&need, step);
    }
  NCX_FOR_EACH (object, lockstep->body->locals)
    {
      struct mentions mentions = find_mentions (lockstep, object);
      if (mentions.first != NCX_NONE
          && (lockstep->is_naive || outlives_a_loop (schedule, mentions)))
        add_vector (schedule, object->address);
    }
}
