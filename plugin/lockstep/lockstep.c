/* Plan a lockstep nest: find its processors, lay its body out as a line of
   steps, and cut that wherever processors conflict.  One schedule may assume
   what can be tested on entry, and then has another to fall back on.  stages.h
   lists the steps.  */

#include "lockstep/stages.h"

#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"

#include <string.h>

struct ncx_lockstep *
ncx_lockstep_new (const struct ncx_function *function, struct ncx_loop *loop)
{
  struct ncx_lockstep *lockstep = NCX_NEW (struct ncx_lockstep);
  lockstep->first_id = ncx_value_new (NCX_VALUE_UNDEFINED, ncx_type_long)->id;
  lockstep->body = lockstep->plan.body = ncx_body_copy (function, loop);
  return lockstep;
}

struct ncx_lockstep_fact *
ncx_lockstep_fact (struct ncx_lockstep *lockstep,
                   const struct ncx_value *value)
{
  int number = value->id - lockstep->first_id;
  if (number < 0)
    return NCX_NEW (struct ncx_lockstep_fact);
  while (lockstep->facts.count <= number)
    NCX_PUSH (lockstep->facts, NCX_NEW (struct ncx_lockstep_fact));
  return lockstep->facts.at[number];
}

int
ncx_lockstep_step_of (struct ncx_lockstep *lockstep,
                      const struct ncx_value *value)
{
  return ncx_lockstep_fact (lockstep, value)->step - 1;
}

int
ncx_lockstep_arrival (const struct ncx_lockstep *lockstep,
                      const struct ncx_block *block)
{
  return ncx_lockstep_in_body (lockstep, block)
             ? lockstep->arrivals.at[block->order]
             : lockstep->steps.count;
}

bool
ncx_lockstep_in_body (const struct ncx_lockstep *lockstep,
                      const struct ncx_block *block)
{
  return block->loop && ncx_block_dominates (lockstep->entry, block);
}

bool
ncx_lockstep_is_shared (const struct ncx_lockstep *lockstep,
                        const struct ncx_op *op,
                        const struct ncx_effect *effect)
{
  return !ncx_address_is_local (lockstep->body,
                                op->operands.at[effect->operand]);
}

bool
ncx_lockstep_may_alias (const struct ncx_lockstep *lockstep,
                        const struct ncx_op *a, struct ncx_effect *of_a,
                        const struct ncx_op *b, struct ncx_effect *of_b)
{
  struct ncx_reference first
      = { .effect = of_a,
          .anchor = ncx_address_anchor (a->operands.at[of_a->operand]) };
  struct ncx_reference second
      = { .effect = of_b,
          .anchor = ncx_address_anchor (b->operands.at[of_b->operand]) };
  if (!ncx_lockstep_is_shared (lockstep, a, of_a)
      || !ncx_lockstep_is_shared (lockstep, b, of_b))
    return false;
  if (ncx_lockstep_scalar_of (lockstep, a)
      || ncx_lockstep_scalar_of (lockstep, b))
    return first.anchor == second.anchor;
  return ncx_references_may_alias (&lockstep->plan, &first, &second);
}

const char *
ncx_lockstep_place_name (const struct ncx_effect *effect)
{
  return effect->text ? ncx_arena_format ("'%s'", effect->text) : "memory";
}

static bool
admits_op (struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  const char *advice = "move that out of the region";
  if (op->code == NCX_OP_UNSUPPORTED)
    return ncx_plan_refuse (&lockstep->plan,
                            ncx_arena_format ("it contains %s", op->text),
                            advice, op, "that is here");
  if (op->code != NCX_OP_CALL
      && (op->code != NCX_OP_RELEASE
          || ncx_address_is_local (lockstep->body, op->operands.at[0])))
    return true;
  return ncx_plan_refuse (
      &lockstep->plan,
      ncx_arena_format ("it calls %s, whose accesses cannot be put in step",
                        op->text),
      "define the function in this file without recursion, or move the call "
      "out of the region",
      op, "the call is here");
}

static bool
admits_body (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (!admits_op (lockstep, op))
      return false;
  NCX_FOR_EACH (block, lockstep->body->blocks)
    if (block->has_abnormal_edge || !lockstep->body->is_reducible)
      return ncx_plan_refuse (&lockstep->plan,
                              "a jump leads into the middle of a loop",
                              "use structured loops", NULL, NULL);
  return true;
}

static void
add_step (struct ncx_lockstep *lockstep, struct ncx_block *block,
          struct ncx_op *op)
{
  struct ncx_lockstep_step *step = NCX_NEW (struct ncx_lockstep_step);
  step->block = block;
  step->op = op;
  step->reduction = op ? ncx_lockstep_reduction_of (lockstep, op) : NULL;
  NCX_PUSH (lockstep->steps, step);
  if (op && op->result)
    ncx_lockstep_fact (lockstep, op->result)->step = lockstep->steps.count;
}

static void
lay_out_steps (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH (block, lockstep->body->blocks)
    {
      NCX_PUSH (lockstep->arrivals, lockstep->steps.count);
      if (!ncx_lockstep_in_body (lockstep, block))
        continue;
      add_step (lockstep, block, NULL);
      NCX_FOR_EACH (phi, block->phis)
        ncx_lockstep_fact (lockstep, phi->result)->step
            = lockstep->steps.count;
      NCX_FOR_EACH (op, block->ops)
        if (op->code != NCX_OP_END_OF_LIFE)
          add_step (lockstep, block, op);
    }
  NCX_PUSH (lockstep->arrivals, lockstep->steps.count);
  NCX_FOR_EACH (cycle, lockstep->cycles)
    {
      cycle->first = lockstep->arrivals.at[cycle->header->order];
      cycle->end = lockstep->arrivals.at[cycle->last->order + 1];
    }
}

static void
glue (struct ncx_lockstep *lockstep, const struct ncx_value *from, int to)
{
  for (int i = ncx_lockstep_step_of (lockstep, from) + 1; i && i <= to; i++)
    lockstep->steps.at[i]->is_glued = true;
}

/* A processor makes its update in one go, and the stack that holds its
   variable-length arrays is the next one's afterwards.  */

static void
glue_steps (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH (step, lockstep->steps)
    if (step->reduction && step->op == step->reduction->store)
      {
        NCX_FOR_EACH (load, step->reduction->loads)
          glue (lockstep, load->result, step_index);
      }
    else if (step->op && step->op->code == NCX_OP_RELEASE
             && strcmp (step->op->name, "stack_restore") == 0)
      glue (lockstep, step->op->operands.at[0], step_index);
}

static struct ncx_lockstep_schedule *
make_schedule (struct ncx_lockstep *lockstep, bool hopeful)
{
  struct ncx_lockstep_schedule *schedule
      = NCX_NEW (struct ncx_lockstep_schedule);
  ncx_lockstep_find_conflicts (lockstep, schedule, hopeful);
  if (!ncx_lockstep_cut (lockstep, schedule))
    return NULL;
  ncx_lockstep_find_vectors (lockstep, schedule);
  return schedule;
}

static bool
is_better (const struct ncx_lockstep_schedule *a,
           const struct ncx_lockstep_schedule *b)
{
  return a->segments.count < b->segments.count
         || a->rounds.count < b->rounds.count
         || (a->shape != NCX_LOCKSTEP_WHOLE && b->shape == NCX_LOCKSTEP_WHOLE);
}

static bool
choose_schedules (struct ncx_lockstep *lockstep)
{
  struct ncx_lockstep_schedule *hopeful = make_schedule (lockstep, true);
  lockstep->best = hopeful;
  if (!hopeful || hopeful->guards.count + hopeful->anchors.count == 0)
    return hopeful != NULL;

  struct ncx_lockstep_schedule *sure = make_schedule (lockstep, false);
  if (sure && is_better (hopeful, sure))
    lockstep->fallback = sure;
  else
    lockstep->best = sure;
  return sure != NULL;
}

bool
ncx_lockstep_plan (struct ncx_lockstep *lockstep)
{
  if (!admits_body (lockstep) || !ncx_lockstep_find_levels (lockstep))
    return false;
  ncx_lockstep_order_blocks (lockstep);
  if (!ncx_lockstep_sort_variables (lockstep))
    return false;
  /* Before hoisting, or the read in an update would pass for an invariant. */
  ncx_lockstep_find_reductions (lockstep);
  ncx_lockstep_find_slips (lockstep);
  ncx_lockstep_hoist (lockstep);
  lay_out_steps (lockstep);
  glue_steps (lockstep);
  if (!ncx_lockstep_count_levels (lockstep))
    return false;

  /* Where this fails, subscripts are unknown, which costs only speed.  */
  ncx_plan_count_trips (&lockstep->plan);
  ncx_plan_find_references (&lockstep->plan);
  ncx_lockstep_find_early_loads (lockstep);
  ncx_lockstep_find_collisions (lockstep);
  return choose_schedules (lockstep);
}
