/* Decide for each costly macrotask of a block whether it runs in place, on a
   guess, or only in the user's code, and find what it waits for.  */

#include "speculate/tasks.h"

#include "speculate/flow.h"

static bool
overlap (const struct ncx_guessed_slice *a, const struct ncx_guessed_slice *b)
{
  NCX_FOR_EACH (op, a->ops)
    if (op->code != NCX_OP_PHI
        && ncx_slice_includes (b, op->block, ncx_op_position (op)))
      return true;
  return false;
}

static bool
is_in_group (const struct ncx_task_group_plan *group,
             const struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (unit, group->units)
    if (overlap (slice, &unit->code))
      return true;
  return false;
}

/* Clones can overlap a group with the tasks around it, and log nothing if
   its tasks only compute.  They can also overlap searches that meet on one
   board, each on a mirror of it.  */

static bool
is_better_guessed (const struct ncx_guesses *guesses,
                   const struct ncx_task_group_plan *group)
{
  bool has_others = false;
  bool meets = !ncx_task_group_has_pair (group, NCX_WAITS_LIKELY);
  NCX_FOR_EACH (slice, guesses->slices)
    has_others |= is_in_group (group, slice) ? meets && slice->calls_clones
                                             : !slice->why_left;
  NCX_FOR_EACH (unit, group->units)
    {
      bool is_served = !(unit->shape.flags & NCX_MACROTASK_COSTLY);
      NCX_FOR_EACH (slice, guesses->slices)
        is_served |= (slice->calls_clones ? meets : !slice->logging)
                     && overlap (slice, &unit->code);
      if (!is_served)
        return false;
    }
  return has_others;
}

static const char *
why_not_guessed (const struct ncx_guesses *guesses,
                 const struct ncx_guessed_slice *slice)
{
  if (ncx_slice_has_nest (guesses, slice))
    return "its own loops run in parallel";
  return ncx_slice_logs_too_much (slice)
             ? "logging its accesses would cost more than it gains"
             : NULL;
}

static void
choose_groups (struct ncx_tasks *tasks, struct ncx_guesses *guesses)
{
  struct ncx_task_groups found = ncx_task_groups_find (guesses);
  NCX_FOR_EACH (slice, guesses->slices)
    slice->why_left = why_not_guessed (guesses, slice);
  NCX_FOR_EACH (group, found.all)
    if (!is_better_guessed (guesses, group))
      NCX_PUSH (tasks->groups.all, group);
  NCX_FOR_EACH (group, tasks->groups.all)
    NCX_FOR_EACH (slice, guesses->slices)
      if (is_in_group (group, slice))
        {
          slice->why_left = "it runs in place";
          slice->is_in_group = true;
        }
}

static bool
has_guessed_pair (const struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (earlier, guesses->slices)
    NCX_FOR_EACH (later, guesses->slices)
      if (later_index > earlier_index && !earlier->why_left && !later->why_left
          && !(later->needs & 1u << earlier_index)
          && ncx_block_reaches (guesses, earlier->end.block,
                                later->start.block))
        return true;
  return false;
}

static struct ncx_task *
add_task (struct ncx_tasks *tasks, struct ncx_task task)
{
  struct ncx_task *added = NCX_NEW (struct ncx_task);
  *added = task;
  NCX_PUSH (tasks->all, added);
  added->number = tasks->all.count;
  return added;
}

static void
add_units_at (struct ncx_tasks *tasks, const struct ncx_block *block)
{
  NCX_FOR_EACH (group, tasks->groups.all)
    NCX_FOR_EACH (unit, group->units)
      if (unit->code.start.block == block
          && unit->shape.flags & NCX_MACROTASK_COSTLY)
        add_task (
            tasks,
            (struct ncx_task){
                .code = &unit->code,
                .group = group,
                .unit = unit_index,
                .why_left = !(unit->shape.flags & NCX_MACROTASK_LEFT) ? NULL
                            : ncx_slice_has_nest (tasks->guesses, &unit->code)
                                ? "its own loops run in parallel"
                                : "it prints, or has a directive" });
}

static void
list_tasks (struct ncx_tasks *tasks)
{
  NCX_FOR_EACH_COVERED (block, tasks->guesses)
    {
      add_units_at (tasks, block);
      NCX_FOR_EACH (slice, tasks->guesses->slices)
        if (slice->start.block == block && !slice->is_in_group)
          add_task (tasks,
                    (struct ncx_task){ .code = slice,
                                       .why_left
                                       = slice->why_left || tasks->uses_clone
                                             ? slice->why_left
                                             : "no other can run beside it" });
    }
}

static bool
needs_through_slices (const struct ncx_guesses *guesses,
                      const struct ncx_task *task,
                      const struct ncx_task *other)
{
  NCX_FOR_EACH (later, guesses->slices)
    NCX_FOR_EACH (earlier, guesses->slices)
      if (later->needs >> earlier_index & 1 && overlap (later, task->code)
          && overlap (earlier, other->code))
        return true;
  return false;
}

/* A group starts only when the user's code has come to it.  */

static void
find_needs (const struct ncx_tasks *tasks, struct ncx_task *task)
{
  const struct ncx_guesses *guesses = tasks->guesses;
  for (int i = 0; i < task->number - 1; i++)
    {
      const struct ncx_task *other = tasks->all.at[i];
      if (!task->group || task->group != other->group)
        {
          if (task->group ? ncx_block_reaches (guesses, other->code->end.block,
                                               task->code->start.block)
                          : needs_through_slices (guesses, task, other))
            NCX_PUSH (task->needs, other);
        }
      else if (ncx_unit_waits_for (task->group, task->unit, NCX_WAITS_SURELY)
                   >> other->unit
               & 1)
        NCX_PUSH (task->needs, other);
      else if (ncx_unit_waits_for (task->group, task->unit, NCX_WAITS_POSSIBLY)
                   >> other->unit
               & 1)
        NCX_PUSH (task->may_need, other);
    }
}

static bool
is_open_join (const struct ncx_guesses *guesses, const struct ncx_block *join)
{
  NCX_FOR_EACH (branch, guesses->open_branches)
    NCX_FOR_EACH (from, join->predecessors)
      if (ncx_block_reaches (guesses, branch->block->successors.at[0], from)
          != ncx_block_reaches (guesses, branch->block->successors.at[1],
                                from))
        return true;
  return false;
}

/* The clone passes through each way to the join, and runs the task for each.
 */

static void
find_copies (const struct ncx_guesses *guesses, struct ncx_task *task)
{
  NCX_FOR_EACH_COVERED (join, guesses)
    {
      if (join->loop != guesses->level || !join->phis.count
          || join->predecessors.count < 2 || !is_open_join (guesses, join))
        continue;
      int mark = ncx_mark_new ();
      NCX_FOR_EACH (phi, join->phis)
        phi->result->mark = mark;
      ncx_mark_spread (guesses, mark, NCX_FLOW_VALUES);
      NCX_FOR_EACH (input, task->code->inputs)
        if (input->mark == mark)
          {
            task->join = join;
            task->copies = join->predecessors.count;
          }
    }
}

static const char *
obstacle_in (const struct ncx_tasks *tasks)
{
  int unserved = 0;
  if (tasks->guesses->why_unfit)
    return tasks->guesses->why_unfit;
  NCX_FOR_EACH (group, tasks->groups.all)
    if (ncx_task_group_has_pair (group, NCX_WAITS_LIKELY))
      return NULL;
  if (tasks->uses_clone)
    return NULL;
  NCX_FOR_EACH (task, tasks->all)
    if (!ncx_slice_has_nest (tasks->guesses, task->code))
      unserved += 1 + task->code->fused;
  if (unserved < 2)
    return "fewer than two of its sequential loops and calls are costly, and "
           "safe to run ahead";
  NCX_FOR_EACH (task, tasks->all)
    if (task->number > 1 && !task->group && !task->needs.count)
      return "a branch or a call separates them, and they move too much "
             "memory to run on a guess";
  return "each may need the results of those before it";
}

struct ncx_tasks *
ncx_tasks_derive (struct ncx_guesses *guesses, struct ncx_place place)
{
  struct ncx_tasks *tasks = NCX_NEW (struct ncx_tasks);
  tasks->guesses = guesses;
  tasks->place = place;
  choose_groups (tasks, guesses);
  tasks->uses_clone = has_guessed_pair (guesses);
  ncx_guesses_plan (guesses, NULL);
  list_tasks (tasks);
  NCX_FOR_EACH (task, tasks->all)
    {
      find_needs (tasks, task);
      if (!task->group && !task->why_left)
        find_copies (guesses, task);
    }
  tasks->obstacle = obstacle_in (tasks);
  return tasks;
}
