/* Split a `tasks' block into a basic block for each statement, and report its
   macrotasks at their places in the source.  */

#include "gcc/speculate/task-blocks.h"

#include "options.h"
#include "gcc/notes.h"
#include "gcc/reading/reader.h"

void
ncx_tasks_separate (const ncx_region &region)
{
  class loop *level = gimple_bb (region.begin)->loop_father;
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (region.blocks.count (block) && block->loop_father == level)
      for (auto at = gsi_start_nondebug_after_labels_bb (block);
           !gsi_end_p (at); gsi_next_nondebug (&at))
        if (!stmt_ends_bb_p (gsi_stmt (at))
            && !ncx_directive_begun_by (gsi_stmt (at))
            && !ncx_directive_ended_by (gsi_stmt (at)))
          statements.push_back (gsi_stmt (at));
  for (gimple *stmt : statements)
    split_block (gimple_bb (stmt), stmt);
}

/* The first call or loop test of CODE.  */

static const gimple *
landmark (const ncx_guesses *guesses, const ncx_guessed_slice *code,
          const std::vector<basic_block> &blocks)
{
  NCX_FOR_EACH (op, code->ops)
    if (op->block->loop != guesses->level)
      return last_nondebug_stmt (blocks[op->block->order]);
    else if (op->is_call)
      return static_cast<const gimple *> (op->native);
  return nullptr;
}

/* A task that was inlined goes by the call that the block's author wrote.  */

static void
place_at_call (ncx_guessed_slice *code, const gimple *inside,
               const gimple *marker)
{
  std::set<tree> around;
  for (tree scope = gimple_block (marker); scope && TREE_CODE (scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT (scope))
    around.insert (scope);
  for (tree scope = inside ? gimple_block (inside) : NULL_TREE;
       scope && TREE_CODE (scope) == BLOCK && !around.count (scope);
       scope = BLOCK_SUPERCONTEXT (scope))
    if (inlined_function_outer_scope_p (scope))
      code->place = ncx_place_read (BLOCK_SOURCE_LOCATION (scope));
}

void
ncx_tasks_announce (const ncx_tasks *tasks, const ncx_region &region,
                    const std::vector<basic_block> &blocks)
{
  NCX_FOR_EACH (task, tasks->all)
    {
      place_at_call (task->code, landmark (tasks->guesses, task->code, blocks),
                     region.begin);
      for (int copy = task->copies > 0;
           ncx_options.report && copy <= task->copies; copy++)
        ncx_inform (task->code->place.native,
                    ncx_task_summary (tasks, task, copy));
    }
  if (ncx_options.report_path || ncx_options.dot_path)
    ncx_tasks_record (current_function_name (), tasks);
  if (tasks->obstacle && !ncx_options.quiet)
    warning_at (region.directive->location, 0,
                "the block%'s tasks run one after another: %s",
                tasks->obstacle);
}
