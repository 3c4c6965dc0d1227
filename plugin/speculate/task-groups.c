/* Cut a `tasks' block into groups of macrotasks that all run if the first
   does, and find which earlier tasks each one needs or may meet in memory.  A
   group is kept if two costly tasks in it may be independent.  */

#include "speculate/task-groups.h"

#include "speculate/cost.h"
#include "speculate/flow.h"
#include "speculate/library.h"
#include "speculate/stability.h"

static uint64_t
bit (int number)
{
  return UINT64_C (1) << number;
}

/* A failed assertion is in no loop, though it belongs to its test's.  */

static void
take_loop (const struct ncx_guesses *guesses, const struct ncx_loop *loop,
           bool *taken)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    taken[block->order]
        |= ncx_loop_contains (loop, block->loop)
           || (ncx_block_ending (block, NCX_OP_ABORT) && block->ops.count == 1
               && block->predecessors.count == 1
               && ncx_loop_contains (loop, block->predecessors.at[0]->loop));
}

/* Do all ways into BLOCK, but for its own latch, come from those TAKEN?  */

static bool
is_entered_only_from (const bool *taken, const struct ncx_block *block)
{
  NCX_FOR_EACH (from, block->predecessors)
    if (!taken[from->order]
        && !(block == block->loop->header && from_index == 1))
      return false;
  return true;
}

/* The first block that TAKEN leads to, or NULL; and whether it is the only
   one.  */

static struct ncx_block *
frontier (const struct ncx_guesses *guesses, const bool *taken, bool *is_only)
{
  struct ncx_block *next = NULL;
  *is_only = true;
  NCX_FOR_EACH_COVERED (block, guesses)
    if (taken[block->order])
      NCX_FOR_EACH (to, block->successors)
        if (!taken[to->order])
          {
            *is_only &= !next || next == to;
            next = next && next->order < to->order ? next : to;
          }
  return next;
}

/* Take the blocks from FIRST up to the next one that all ways lead through,
   and return that.  NULL if there is none in the region.  */

static struct ncx_block *
take_blocks (const struct ncx_guesses *guesses, struct ncx_block *first,
             bool *taken)
{
  for (struct ncx_block *next = first;;)
    {
      bool is_only;
      if (!guesses->covers[next->order] || !next->successors.count)
        return NULL;
      taken[next->order] = true;
      if (next->loop->parent == guesses->level)
        take_loop (guesses, next->loop, taken);
      next = frontier (guesses, taken, &is_only);
      if (!next || next->order <= first->order
          || !is_entered_only_from (taken, next))
        return NULL;
      if (is_only && next->loop == guesses->level
          && next != next->loop->header)
        return next;
    }
}

/* Can OP be in a group?  It may make UNIT one for the user's code alone.  */

static bool
admit (const struct ncx_guesses *guesses, struct ncx_unit *unit,
       const struct ncx_op *op)
{
  if (op->code == NCX_OP_CALL && ncx_op_only_prints (op))
    unit->shape.flags |= NCX_MACROTASK_LEFT | NCX_MACROTASK_PRINTS;
  else if (op->code == NCX_OP_CALL)
    {
      unit->has_call = true;
      return guesses->ranges_of (op)
             || guesses->reach_of (op) != NCX_REACH_UNKNOWN;
    }
  else if (op->is_call && op->code < NCX_OP_ALLOCATE
           && guesses->freedom_of (op) != NCX_CALL_ANYWHERE
           && guesses->reach_of (op) != NCX_REACH_NOTHING)
    unit->shape.flags |= NCX_MACROTASK_LEFT;
  return op->code != NCX_OP_ALLOCATE && op->code != NCX_OP_RELEASE
         && op->code != NCX_OP_UNSUPPORTED;
}

static bool
is_costly_call (const struct ncx_op *op)
{
  return op->is_call && !ncx_op_only_prints (op)
         && (op->code == NCX_OP_CALL || !op->name);
}

/* Does a costly loop start at BLOCK, or has it a costly call?  */

static bool
heads_work (const struct ncx_guesses *guesses, const struct ncx_block *block)
{
  if (block->loop != guesses->level)
    return block == block->loop->header
           && block->loop->parent == guesses->level
           && ncx_loop_cost (guesses->function, block->loop) >= NCX_LEAST_COST;
  NCX_FOR_EACH (op, block->ops)
    if (is_costly_call (op))
      return true;
  return false;
}

/* An `if' is one task, unless that would keep two costly pieces of it in order
   or hide a branch that is worth guessing.  */

static bool
weigh (const struct ncx_guesses *guesses, struct ncx_unit *unit)
{
  const bool *taken = unit->code.blocks;
  NCX_VECTOR (const struct ncx_block *) heads = { 0 };
  NCX_FOR_EACH_COVERED (block, guesses)
    if (taken[block->order] && heads_work (guesses, block))
      {
        NCX_FOR_EACH (earlier, heads)
          if (ncx_block_reaches (guesses, earlier, block))
            return false;
        NCX_PUSH (heads, block);
        unit->code.place = block->loop != guesses->level
                               ? block->loop->place
                               : block->ops.at[0]->place;
        unit->shape.flags |= NCX_MACROTASK_COSTLY;
      }
  NCX_FOR_EACH (branch, guesses->open_branches)
    if (heads.count && taken[branch->block->order])
      return false;
  return true;
}

/* A loop that is a nest has all threads to itself in the user's code.  */

static void
note_nests (const struct ncx_guesses *guesses, struct ncx_unit *unit)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    {
      if (!unit->code.blocks[block->order])
        continue;
      if (guesses->bars[block->order])
        unit->shape.flags |= NCX_MACROTASK_LEFT;
      if (guesses->heads_nest[block->order])
        unit->shape.flags
            |= block->loop->parent == guesses->level || guesses->is_distributed
                   ? NCX_MACROTASK_LEFT
                   : NCX_MACROTASK_HAS_NESTS;
    }
}

/* The smallest unit that starts at FIRST, or NULL.  */

static struct ncx_unit *
cut_unit (const struct ncx_guesses *guesses, struct ncx_block *first)
{
  struct ncx_unit *unit = NCX_NEW (struct ncx_unit);
  struct ncx_guessed_slice *code = &unit->code;
  code->blocks = ncx_arena_allocate ((size_t)guesses->function->blocks.count);
  struct ncx_block *past = take_blocks (guesses, first, code->blocks);
  if (!past || !weigh (guesses, unit))
    return NULL;
  note_nests (guesses, unit);
  code->start = (struct ncx_point){ first, 0 };
  code->end = (struct ncx_point){ past, 0 };
  code->blocks[past->order] = true;
  NCX_FOR_EACH (block, guesses->function->blocks)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      {
        struct ncx_op *op = ncx_block_op (block, i);
        if (!ncx_slice_includes (code, block, i))
          continue;
        if (!admit (guesses, unit, op))
          return NULL;
        if (op->code != NCX_OP_END_OF_LIFE)
          NCX_PUSH (code->ops, op);
      }
  return unit;
}

/* The units of GROUP that compute any of the COUNT VALUES.  */

static uint64_t
definers_of (const struct ncx_task_group_plan *group,
             struct ncx_value *const *values, int count)
{
  uint64_t set = 0;
  NCX_FOR_EACH (unit, group->units)
    for (int i = 0; i < count; i++)
      if (ncx_unit_defines (unit, values[i]))
        set |= bit (unit_index);
  return set;
}

static uint64_t
needs_of (const struct ncx_task_group_plan *group, const struct ncx_unit *unit)
{
  uint64_t needs = 0;
  NCX_FOR_EACH (op, unit->code.ops)
    needs |= definers_of (group, op->operands.at, op->operands.count);
  return needs;
}

/* Does UNIT have no memory that could make it wait, or make others wait?  */

static bool
is_arithmetic (const struct ncx_guesses *guesses, const struct ncx_unit *unit)
{
  NCX_FOR_EACH (op, unit->code.ops)
    if (op->effects.count && !ncx_op_is_stable_load (guesses, op))
      return false;
  return !unit->shape.flags && !unit->has_call;
}

/* The costly or waiting units behind SET.  */

static uint64_t
causes_of (const struct ncx_guesses *guesses,
           const struct ncx_task_group_plan *group, uint64_t set)
{
  uint64_t causes = 0;
  for (int i = group->units.count - 1; i >= 0; i--)
    if (set & bit (i) && is_arithmetic (guesses, group->units.at[i]))
      set |= group->units.at[i]->shape.needs;
    else
      causes |= set & bit (i);
  return causes;
}

/* Assignments join the run before them if that makes neither wait longer.  */

static bool
join_run (const struct ncx_guesses *guesses, struct ncx_task_group_plan *group,
          const struct ncx_unit *unit)
{
  int number = group->units.count - 1;
  struct ncx_unit *run = number >= 0 ? group->units.at[number] : NULL;
  if (!run || run->code.end.block != unit->code.start.block
      || !is_arithmetic (guesses, run) || !is_arithmetic (guesses, unit)
      || causes_of (guesses, group, run->shape.needs)
             != causes_of (guesses, group, unit->shape.needs))
    return false;
  run->shape.needs |= unit->shape.needs & ~bit (number);
  run->code.end = unit->code.end;
  NCX_FOR_EACH (op, unit->code.ops)
    NCX_PUSH (run->code.ops, op);
  NCX_FOR_EACH (block, guesses->function->blocks)
    run->code.blocks[block->order] |= unit->code.blocks[block->order];
  return true;
}

/* The group that starts at AT.  All its blocks join USED, since an empty one
   would otherwise start a second group with the same tasks.  */

static struct ncx_task_group_plan *
cut_group (const struct ncx_guesses *guesses, struct ncx_block *at, bool *used)
{
  struct ncx_task_group_plan *group = NCX_NEW (struct ncx_task_group_plan);
  for (struct ncx_unit *unit; group->units.count < NCX_MAX_MACROTASKS
                              && (unit = cut_unit (guesses, at));
       at = unit->code.end.block)
    {
      NCX_FOR_EACH (block, guesses->function->blocks)
        used[block_index]
            |= unit->code.blocks[block_index] && block != unit->code.end.block;
      unit->shape.needs = needs_of (group, unit);
      if (unit->code.ops.count && !join_run (guesses, group, unit))
        NCX_PUSH (group->units, unit);
    }
  return group;
}

static bool
touches_memory (const struct ncx_unit *unit)
{
  return unit->claims.count || unit->nests.count || unit->ranged_calls.count;
}

static bool
may_meet (const struct ncx_guesses *guesses, const struct ncx_unit *a,
          const struct ncx_unit *b)
{
  if (!touches_memory (a) || !touches_memory (b))
    return false;
  if (a->has_call || b->has_call)
    return true;
  NCX_FOR_EACH (first, a->code.ops)
    if (first->effects.count)
      NCX_FOR_EACH (second, b->code.ops)
        if (ncx_op_may_overwrite (guesses, first, second)
            || ncx_op_may_overwrite (guesses, second, first))
          return true;
  return false;
}

/* The runtime holds a fault back until earlier output is made.  It cannot do
   that for a sanitizer's report, or stop a task that never ends.  */

static bool
may_pass_output (const struct ncx_guesses *guesses,
                 const struct ncx_unit *unit)
{
  NCX_FOR_EACH (op, unit->code.ops)
    if (is_costly_call (op))
      return false;
  return !unit->has_open_loop && !guesses->is_sanitized;
}

/* Find each unit's claims, and the earlier units that it may wait for.  */

static void
relate (const struct ncx_guesses *guesses, struct ncx_task_group_plan *group)
{
  uint64_t printers = 0;
  NCX_FOR_EACH (unit, group->units)
    {
      ncx_slice_connect (guesses, &unit->code);
      struct ncx_values needed = ncx_unit_claim (guesses, unit);
      unit->shape.claims_need
          = definers_of (group, needed.all.at, needed.all.count);
      unit->shape.line = unit->code.place.line;
      if (printers && !may_pass_output (guesses, unit))
        unit->shape.needs |= printers;
      if (unit->shape.flags & NCX_MACROTASK_PRINTS)
        printers |= bit (unit_index);
      for (int i = 0; i < unit_index; i++)
        if (may_meet (guesses, group->units.at[i], unit))
          {
            unit->shape.may_meet |= bit (i);
            if (ncx_units_likely_meet (group->units.at[i], unit))
              unit->likely_meets |= bit (i);
          }
    }
}

uint64_t
ncx_unit_waits_for (const struct ncx_task_group_plan *group, int number,
                    enum ncx_waiting waiting)
{
  uint64_t set = bit (number);
  for (int i = number; i >= 0; i--)
    {
      const struct ncx_unit *unit = group->units.at[i];
      if (set & bit (i))
        set |= unit->shape.needs
               | (waiting == NCX_WAITS_POSSIBLY ? unit->shape.may_meet
                  : waiting == NCX_WAITS_LIKELY ? unit->likely_meets
                                                : 0);
    }
  return set & ~bit (number);
}

bool
ncx_task_group_has_pair (const struct ncx_task_group_plan *group,
                         enum ncx_waiting waiting)
{
  uint64_t earlier = 0;
  NCX_FOR_EACH (unit, group->units)
    if ((unit->shape.flags & ~NCX_MACROTASK_HAS_NESTS) == NCX_MACROTASK_COSTLY)
      {
        if (earlier & ~ncx_unit_waits_for (group, unit_index, waiting))
          return true;
        earlier |= bit (unit_index);
      }
  return false;
}

/* A task that ran early would find its variables still marked as dead.  */

static bool
has_marked_scope (const struct ncx_guesses *guesses)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      if (op->code == NCX_OP_END_OF_LIFE && block->loop == guesses->level)
        return guesses->is_sanitized;
  return false;
}

struct ncx_task_groups
ncx_task_groups_find (const struct ncx_guesses *guesses)
{
  struct ncx_task_groups groups = { 0 };
  bool *used = ncx_arena_allocate ((size_t)guesses->function->blocks.count);
  if (guesses->why_unfit || has_marked_scope (guesses))
    return groups;
  NCX_FOR_EACH_COVERED (block, guesses)
    {
      if (block->loop != guesses->level || used[block->order])
        continue;
      struct ncx_task_group_plan *group = cut_group (guesses, block, used);
      if (!ncx_task_group_has_pair (group, NCX_WAITS_SURELY))
        continue;
      relate (guesses, group);
      if (ncx_task_group_has_pair (group, NCX_WAITS_SURELY))
        NCX_PUSH (groups.all, group);
    }
  return groups;
}
