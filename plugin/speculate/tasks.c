#include "speculate/tasks.h"

#include "transform/report-json.h"

static bool
reaches (const struct ncx_guesses *guesses, const struct ncx_block *from,
         const struct ncx_block *goal)
{
  bool *seen = ncx_arena_allocate ((size_t)guesses->function->blocks.count);
  NCX_VECTOR (const struct ncx_block *) open = { 0 };
  NCX_PUSH (open, from);
  NCX_FOR_EACH (block, open)
    if (guesses->covers[block->order] && !seen[block->order])
      {
        seen[block->order] = true;
        NCX_FOR_EACH (to, block->successors)
          NCX_PUSH (open, to);
      }
  return seen[goal->order];
}

static void
find_guards (const struct ncx_guesses *guesses, struct ncx_task *task)
{
  const struct ncx_block *goal = task->slice->start.block;
  NCX_FOR_EACH (block, guesses->function->blocks)
    {
      const struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
      if (!branch || !guesses->covers[block->order]
          || block->loop != guesses->level)
        continue;
      bool truth = reaches (guesses, block->successors.at[0], goal);
      if (truth == reaches (guesses, block->successors.at[1], goal))
        continue;
      struct ncx_guard_of_task *guard = NCX_NEW (struct ncx_guard_of_task);
      *guard = (struct ncx_guard_of_task){ branch, truth };
      NCX_PUSH (task->guards, guard);
    }
}

static const char *
obstacle_in (const struct ncx_guesses *guesses)
{
  if (guesses->slices.count < 2)
    return "fewer than two of its loops and calls are costly, and safe to run "
           "ahead";
  NCX_FOR_EACH (earlier, guesses->slices)
    NCX_FOR_EACH (later, guesses->slices)
      if (later_index > earlier_index && !(later->needs & 1u << earlier_index)
          && reaches (guesses, earlier->end.block, later->start.block))
        return NULL;
  return "each may need the results of those before it";
}

struct ncx_tasks *
ncx_tasks_derive (const struct ncx_guesses *guesses, struct ncx_place place)
{
  struct ncx_tasks *tasks = NCX_NEW (struct ncx_tasks);
  tasks->place = place;
  tasks->obstacle = obstacle_in (guesses);
  NCX_FOR_EACH (slice, guesses->slices)
    {
      struct ncx_task *task = NCX_NEW (struct ncx_task);
      *task = (struct ncx_task){ .number = slice_index + 1, .slice = slice };
      find_guards (guesses, task);
      NCX_PUSH (tasks->all, task);
    }
  return tasks;
}

static const char *
join (const char *text, const char *word, const char *term)
{
  return text ? ncx_arena_format ("%s %s %s", text, word, term) : term;
}

static const char *
start_condition (const struct ncx_task *task)
{
  const char *text = NULL;
  for (int i = 0; i < task->number; i++)
    if (task->slice->needs & 1u << i)
      text = join (text, "and", ncx_arena_format ("task %d has ended", i + 1));
  return text ? text : "true";
}

/* The confirm condition if CONFIRMS, else its negation: the stop condition. */

static const char *
control_condition (const struct ncx_task *task, bool confirms)
{
  const char *text = NULL;
  NCX_FOR_EACH (guard, task->guards)
    text = join (
        text, confirms ? "and" : "or",
        ncx_arena_format ("the test at %d:%d is %s", guard->branch->place.line,
                          guard->branch->place.column,
                          guard->truth == confirms ? "true" : "false"));
  return text ? text : confirms ? "true" : "false";
}

const char *
ncx_task_summary (const struct ncx_task *task)
{
  return ncx_arena_format ("task %d: start: %s; confirm: %s; stop: %s",
                           task->number, start_condition (task),
                           control_condition (task, true),
                           control_condition (task, false));
}

static json_t *
task_json (const struct ncx_task *task)
{
  json_t *needs = json_array (), *guards = json_array ();
  for (int i = 0; i < task->number; i++)
    if (task->slice->needs & 1u << i)
      json_array_append_new (needs, json_integer (i + 1));
  NCX_FOR_EACH (guard, task->guards)
    {
      json_t *test = ncx_place_json (&guard->branch->place);
      json_object_set_new (test, "truth", json_boolean (guard->truth));
      json_array_append_new (guards, test);
    }
  json_t *json = ncx_place_json (&task->slice->place);
  json_object_update_new (
      json, json_pack ("{s:i, s:o, s:o, s:s, s:s, s:s}", "number",
                       task->number, "needs", needs, "guards", guards, "start",
                       start_condition (task), "confirm",
                       control_condition (task, true), "stop",
                       control_condition (task, false)));
  return json;
}

void
ncx_tasks_record (const char *function, const struct ncx_tasks *tasks)
{
  json_t *block = ncx_place_json (&tasks->place), *list = json_array ();
  NCX_FOR_EACH (task, tasks->all)
    json_array_append_new (list, task_json (task));
  json_object_update_new (block,
                          json_pack ("{s:o, s:s?, s:o}", "function",
                                     ncx_text_json (function), "obstacle",
                                     tasks->obstacle, "tasks", list));
  json_array_append_new (ncx_report_section ("blocks", json_array), block);
}

static int
number_in (const json_t *object, const char *key)
{
  return (int)json_integer_value (json_object_get (object, key));
}

/* Data edges are solid, and control edges dashed.  */

static void
draw_task (FILE *out, size_t block, const json_t *task)
{
  size_t i;
  const json_t *each;
  int number = number_in (task, "number");
  fprintf (out, "    t%zu_%d [shape=box, label=\"task %d\\nline %d\"];\n",
           block, number, number, number_in (task, "line"));
  json_array_foreach (json_object_get (task, "needs"), i, each)
    fprintf (out, "    t%zu_%d -> t%zu_%d;\n", block,
             (int)json_integer_value (each), block, number);
  json_array_foreach (json_object_get (task, "guards"), i, each)
    {
      int line = number_in (each, "line"), column = number_in (each, "column");
      fprintf (out,
               "    b%zu_%d_%d [shape=diamond, label=\"line %d\"];\n"
               "    b%zu_%d_%d -> t%zu_%d [style=dashed, label=\"%s\"];\n",
               block, line, column, line, block, line, column, block, number,
               json_is_true (json_object_get (each, "truth")) ? "true"
                                                              : "false");
    }
}

bool
ncx_tasks_draw (const char *path)
{
  FILE *out = fopen (path, "w");
  if (!out)
    return false;
  size_t i, j;
  const json_t *block, *task;
  fputs ("digraph tasks {\n", out);
  json_array_foreach (ncx_report_section ("blocks", json_array), i, block)
    {
      fprintf (out, "  subgraph cluster_%zu {\n    label=\"%s, line %d\";\n",
               i, json_string_value (json_object_get (block, "function")),
               number_in (block, "line"));
      json_array_foreach (json_object_get (block, "tasks"), j, task)
        draw_task (out, i, task);
      fputs ("  }\n", out);
    }
  fputs ("}\n", out);
  bool is_good = !ferror (out);
  return fclose (out) == 0 && is_good;
}
