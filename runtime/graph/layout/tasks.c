/* Cutting a routine into tasks.  Thin levels go together into one, and a task
   waits only for the tasks up to the last one that it conflicts with, so there
   is no barrier between levels.  */

#include "core/environment.h"
#include "graph/layout/plan.h"

enum
{
  TASK_SIZE = 1 /* In units of NCX_MIN_WORK.  */
};

static int64_t
work_of (const struct ncx_routine *routine, const struct ncx_trip_block *block)
{
  const struct ncx_member_call *call = routine->call;
  return (int64_t)block->count
         * (call->shapes[block->shape].width + call->member->cost / 4 + 1);
}

/* Is the level that starts with block FIRST too small to share?  */

static bool
is_thin (const struct ncx_routine *routine, uint32_t first)
{
  int64_t work = 0;
  for (uint32_t i = first;
       i < routine->block_count
       && routine->blocks[i].stage == routine->blocks[first].stage;
       i++)
    work += work_of (routine, &routine->blocks[i]);
  return work < ncx_settings.min_work;
}

static void
cut_tasks (struct ncx_workshop *shop, struct ncx_routine *routine)
{
  bool has_tiles = routine->call->kind == NCX_CALL_SUMS, thin = false;
  int64_t work = 0;
  uint32_t pause = 0;
  NCX_TAKE (shop, routine->tasks, routine->block_count);
  for (uint32_t i = 0; i < routine->block_count; i++)
    {
      const struct ncx_trip_block *block = &routine->blocks[i];
      bool ends
          = !has_tiles && !thin && work / TASK_SIZE >= ncx_settings.min_work;
      if (!i || block->stage != block[-1].stage)
        {
          bool was_thin = thin;
          thin = !has_tiles && is_thin (routine, i);
          ends = !thin || !was_thin;
        }
      for (; pause < routine->pause_count
             && routine->pauses[pause].level < block->stage;
           pause++)
        ends = true;
      if (ends)
        {
          routine->task_count++;
          work = 0;
        }
      routine->tasks[routine->task_count - 1].end = i + 1;
      work += work_of (routine, block);
    }
}

/* Raise *AFTER to the tasks that BLOCK conflicts with or, if AFTER is NULL,
   mark its variables with NUMBER.  MARKS are by scale and slot.  */

static void
visit_marks (const struct ncx_routine *routine,
             const struct ncx_trip_block *block,
             struct ncx_marks *const *marks, uint32_t *after, uint32_t number)
{
  const struct ncx_shape *shape = &routine->call->shapes[block->shape];
  for (const struct ncx_part *part = shape->variables; part->uses; part++)
    {
      const uint32_t *slots = ncx_block_table (routine, block, part->same);
      for (uint32_t i = 0; i < block->count; i++)
        if (after)
          *after = ncx_marks_raise (&marks[part->scale][slots[i]], part->uses,
                                    *after);
        else
          ncx_marks_add (&marks[part->scale][slots[i]], part->uses, number);
    }
}

static void
find_waits (struct ncx_graph_plan *plan, struct ncx_routine *routine)
{
  struct ncx_marks *marks[NCX_SCALES];
  for (int scale = 0; scale < NCX_SCALES; scale++)
    NCX_TAKE (&plan->shop, marks[scale], plan->slot_counts[scale]);
  for (uint32_t number = 0, first = 0; number < routine->task_count; number++)
    {
      uint32_t end = routine->tasks[number].end, after = 0;
      for (uint32_t i = first; i < end; i++)
        visit_marks (routine, &routine->blocks[i], marks, &after, 0);
      routine->tasks[number].after = after;
      for (; first < end; first++)
        visit_marks (routine, &routine->blocks[first], marks, NULL,
                     number + 1);
    }
  for (int scale = 0; scale < NCX_SCALES; scale++)
    ncx_workshop_give (&plan->shop, marks[scale]);
}

void
ncx_routine_divide (struct ncx_graph_plan *plan, struct ncx_routine *routine)
{
  cut_tasks (&plan->shop, routine);
  if (routine->call->kind == NCX_CALL_LEVELS)
    find_waits (plan, routine);
}
