/* The conditions of macrotasks, as in figure 2 of Yamana et al.  A task can
   start when its data is there, is confirmed or stopped by its branches, and
   without guessing would have to wait for both: its earliest condition.  */

#include "speculate/conditions.h"
#include "speculate/tasks.h"
#include "describe/report-json.h"

#include <string.h>

struct row
{
  const char *start, *confirm, *stop, *earliest;
};

/* A task that the way through VIA does not pass is not waited for.  */

static bool
is_on_way (const struct ncx_guesses *guesses, const struct ncx_block *start,
           const struct ncx_block *via, const struct ncx_block *join)
{
  return !via || ncx_block_reaches (guesses, start, via)
         || ncx_block_reaches (guesses, join, start);
}

static const char *
start_condition (const struct ncx_guesses *guesses,
                 const struct ncx_task *task, const struct ncx_block *via)
{
  const char *text = NULL;
  NCX_FOR_EACH (other, task->needs)
    if (is_on_way (guesses, other->code->start.block, via, task->join))
      text = ncx_text_join (
          text, "and", ncx_arena_format ("task %d has ended", other->number));
  NCX_FOR_EACH (other, task->may_need)
    text = ncx_text_join (
        text, "and",
        ncx_arena_format ("(task %d has ended or uses other memory)",
                          other->number));
  return text ? text : "true";
}

static const char *
both (const char *start, const char *confirm)
{
  if (strcmp (start, "true") == 0)
    return confirm;
  if (strcmp (confirm, "true") == 0)
    return start;
  return ncx_arena_format (
      strstr (confirm, " or ") ? "%s and (%s)" : "%s and %s", start, confirm);
}

static struct row
row_of (const struct ncx_tasks *tasks, const struct ncx_task *task, int copy)
{
  const struct ncx_block *via
      = copy ? task->join->predecessors.at[copy - 1] : NULL;
  const struct ncx_condition *control = ncx_condition_find (
      tasks->guesses, via, task->join, task->code->start.block);
  struct row row = { start_condition (tasks->guesses, task, via),
                     ncx_condition_text (control, true),
                     ncx_condition_text (control, false), NULL };
  row.earliest = both (row.start, row.confirm);
  return row;
}

static const char *
manner (const struct ncx_task *task)
{
  return task->why_left ? "in turn" : task->group ? "in place" : "ahead";
}

const char *
ncx_task_summary (const struct ncx_tasks *tasks, const struct ncx_task *task,
                  int copy)
{
  struct row row = row_of (tasks, task, copy);
  const char *text = ncx_arena_format (
      "task %d%s: start: %s; confirm: %s; stop: %s; earliest: %s; runs %s",
      task->number, copy ? ncx_arena_format (", copy %d", copy) : "",
      row.start, row.confirm, row.stop, row.earliest, manner (task));
  if (task->why_left)
    text = ncx_arena_format ("%s, since %s", text, task->why_left);
  if (task->code->fused)
    text = ncx_arena_format ("%s; fused from %d that need each other", text,
                             task->code->fused + 1);
  return text;
}

static json_t *
row_json (struct row row)
{
  return json_pack ("{s:s, s:s, s:s, s:s}", "start", row.start, "confirm",
                    row.confirm, "stop", row.stop, "earliest", row.earliest);
}

/* The branches that must go one way for GOAL to be reached.  */

static json_t *
guards_json (const struct ncx_guesses *guesses, const struct ncx_block *goal)
{
  json_t *guards = json_array ();
  NCX_FOR_EACH_COVERED (block, guesses)
    {
      const struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
      if (!branch || block->loop != guesses->level)
        continue;
      bool truth = ncx_block_reaches (guesses, block->successors.at[0], goal);
      if (truth == ncx_block_reaches (guesses, block->successors.at[1], goal))
        continue;
      json_t *test = ncx_place_json (&branch->place);
      json_object_set_new (test, "truth", json_boolean (truth));
      json_array_append_new (guards, test);
    }
  return guards;
}

static json_t *
task_json (const struct ncx_tasks *tasks, const struct ncx_task *task)
{
  json_t *needs = json_array (), *may_need = json_array ();
  json_t *copies = json_array (), *json = ncx_place_json (&task->code->place);
  NCX_FOR_EACH (other, task->needs)
    json_array_append_new (needs, json_integer (other->number));
  NCX_FOR_EACH (other, task->may_need)
    json_array_append_new (may_need, json_integer (other->number));
  for (int copy = 1; copy <= task->copies; copy++)
    json_array_append_new (copies, row_json (row_of (tasks, task, copy)));
  json_object_update_new (
      json,
      json_pack ("{s:i, s:o, s:o, s:o, s:s, s:s?, s:i, s:o}", "number",
                 task->number, "needs", needs, "may_need", may_need, "guards",
                 guards_json (tasks->guesses, task->code->start.block), "runs",
                 manner (task), "reason", task->why_left, "parts",
                 task->code->fused + 1, "copies", copies));
  json_object_update_new (json, row_json (row_of (tasks, task, 0)));
  return json;
}

void
ncx_tasks_record (const char *function, const struct ncx_tasks *tasks)
{
  json_t *block = ncx_place_json (&tasks->place), *list = json_array ();
  NCX_FOR_EACH (task, tasks->all)
    json_array_append_new (list, task_json (tasks, task));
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

/* Data edges are solid, those settled at run time dotted, and control edges
   dashed.  */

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
  json_array_foreach (json_object_get (task, "may_need"), i, each)
    fprintf (out, "    t%zu_%d -> t%zu_%d [style=dotted];\n", block,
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
