/* Cutting a schedule into tasks.  Thin levels go together into one, and a task
   waits only for the tasks up to the last one that it conflicts with, so there
   is no barrier between levels.  */

#include "core/environment.h"
#include "graph/layout/plan.h"

enum
{
  /* In units of NCX_MIN_WORK.  A level's values must also cross to the threads
     that need them, so a shared one has several tasks.  */
  TASK_SIZE = 1,
  WIDE_LEVEL = 4
};

static int64_t
work_of (const struct ncx_layout_schedule *schedule,
         const struct ncx_trip_block *block)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  return (int64_t)block->count
         * (call->shapes[block->shape].width + call->graph_loop->cost / 4 + 1);
}

bool
ncx_level_is_thin (int64_t work)
{
  return work / WIDE_LEVEL < ncx_settings.min_work;
}

/* Is the level that starts with block FIRST too small to share?  */

static bool
is_thin (const struct ncx_layout_schedule *schedule, uint32_t first)
{
  int64_t work = 0;
  for (uint32_t i = first;
       i < schedule->block_count
       && schedule->blocks[i].stage == schedule->blocks[first].stage;
       i++)
    work += work_of (schedule, &schedule->blocks[i]);
  return ncx_level_is_thin (work);
}

static void
cut_tasks (struct ncx_arena *arena, struct ncx_layout_schedule *schedule)
{
  bool has_tiles = schedule->call->kind == NCX_CALL_SUMS, thin = false;
  int64_t work = 0;
  uint32_t pause = 0;
  NCX_TAKE (arena, schedule->tasks, schedule->block_count);
  for (uint32_t i = 0; i < schedule->block_count; i++)
    {
      const struct ncx_trip_block *block = &schedule->blocks[i];
      bool ends
          = !has_tiles && !thin && work / TASK_SIZE >= ncx_settings.min_work;
      if (!i || block->stage != block[-1].stage)
        {
          bool was_thin = thin;
          thin = !has_tiles && is_thin (schedule, i);
          ends = !thin || !was_thin;
        }
      for (; pause < schedule->pause_count
             && schedule->pauses[pause].level < block->stage;
           pause++)
        ends = true;
      if (ends)
        {
          schedule->task_count++;
          work = 0;
        }
      schedule->tasks[schedule->task_count - 1].end = i + 1;
      work += work_of (schedule, block);
    }
}

/* Raise *AFTER to the tasks that BLOCK conflicts with or, if AFTER is NULL,
   mark its variables with NUMBER.  MARKS are by scale and slot.  */

static void
visit_marks (const struct ncx_layout_schedule *schedule,
             const struct ncx_trip_block *block,
             struct ncx_marks *const *marks, uint32_t *after, uint32_t number)
{
  const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
  for (const struct ncx_reference *ref = shape->variables; ref->uses; ref++)
    {
      const uint32_t *slots = ncx_block_table (schedule, block, ref->same);
      for (uint32_t i = 0; i < block->count; i++)
        if (!slots[i])
          continue;
        else if (after)
          *after = ncx_marks_raise (&marks[ref->scale][slots[i]], ref->uses,
                                    *after);
        else
          ncx_marks_add (&marks[ref->scale][slots[i]], ref->uses, number);
    }
}

static void
find_waits (struct ncx_graph_plan *plan, struct ncx_layout_schedule *schedule)
{
  struct ncx_marks *marks[NCX_SCALES];
  for (int scale = 0; scale < NCX_SCALES; scale++)
    NCX_TAKE (&plan->arena, marks[scale], plan->slot_counts[scale]);
  for (uint32_t number = 0, first = 0; number < schedule->task_count; number++)
    {
      uint32_t end = schedule->tasks[number].end, after = 0;
      for (uint32_t i = first; i < end; i++)
        visit_marks (schedule, &schedule->blocks[i], marks, &after, 0);
      schedule->tasks[number].after = after;
      for (; first < end; first++)
        visit_marks (schedule, &schedule->blocks[first], marks, NULL,
                     number + 1);
    }
  for (int scale = 0; scale < NCX_SCALES; scale++)
    ncx_arena_give (&plan->arena, marks[scale]);
}

void
ncx_layout_schedule_divide (struct ncx_graph_plan *plan,
                            struct ncx_layout_schedule *schedule)
{
  cut_tasks (&plan->arena, schedule);
  if (schedule->call->kind == NCX_CALL_LEVELS)
    find_waits (plan, schedule);
}
