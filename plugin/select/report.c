/* Word each decision: as one line for messages, as JSON for --ncx-report, and
   in full for --ncx-dump.  */

#include "select/report.h"

#include "analysis/references.h"
#include "model/dump.h"
#include "describe/report-json.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

enum
{
  REPORT_VERSION = 1
};

static const char *
merge_name (enum ncx_merge merge, int take)
{
  switch (merge)
    {
    case NCX_MERGE_ADD:
      return "a sum";
    case NCX_MERGE_MULTIPLY:
      return "a product";
    case NCX_MERGE_AND:
    case NCX_MERGE_OR:
    case NCX_MERGE_XOR:
      return "a bitwise reduction";
    case NCX_MERGE_MIN_SIGNED:
    case NCX_MERGE_MIN_UNSIGNED:
      return "a minimum";
    case NCX_MERGE_MAX_SIGNED:
    case NCX_MERGE_MAX_UNSIGNED:
      return "a maximum";
    case NCX_MERGE_SUM:
      return "a reordered sum";
    case NCX_MERGE_LAST:
      return "private, with its last value kept";
    case NCX_MERGE_FOLLOW:
      return "kept with an extremum";
    case NCX_MERGE_SCRATCH:
      return "private scratch";
    default:
      return take & NCX_LESS ? "a minimum" : "a maximum";
    }
}

static const char graph_loop_phrase[] = "it may share the layout of its graph";

/* What the user may want to know of a loop with ordered stages.  */

static const char *
stages_phrase (const struct ncx_decision *decision)
{
  const char *text = ncx_ordered_plan_phrase (decision->ordered);
  if (!decision->lacks_only_reduction)
    return text;
  return ncx_arena_format ("%s; to do without the tail: %s", text,
                           decision->plan->refusal.advice);
}

/* What the user may want to know of a parallel loop, a phrase at a time.  */
struct details
{
  NCX_VECTOR (const char *) phrases;
};

/* A complex variable is carried as two real ones.  */

static bool
is_second_part (const struct ncx_plan *plan, const struct ncx_carried *carried)
{
  const struct ncx_carried *first
      = plan->carried.at[carried->number - (carried->number > 0)];
  return first != carried && first->merge == carried->merge
         && first->phi->result->name
         && strcmp (first->phi->result->name, carried->phi->result->name) == 0;
}

static bool
checks_rows (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (array, plan->private_arrays)
    if (array->has_rows)
      return true;
  return false;
}

static struct details
details_of (const struct ncx_decision *decision)
{
  const struct ncx_plan *plan = decision->plan;
  struct details details = { 0 };
  if (plan->wavefront && plan->wavefront->skew)
    NCX_PUSH (details.phrases,
              ncx_arena_format ("as a wavefront, skewed by %d",
                                plan->wavefront->skew));
  else if (plan->wavefront)
    NCX_PUSH (details.phrases, "as a wavefront");
  else if (plan->box.count > 1)
    NCX_PUSH (details.phrases,
              ncx_arena_format ("%d loops can be split", plan->box.count));
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->phi->result->name && !is_second_part (plan, carried))
      NCX_PUSH (details.phrases,
                ncx_arena_format ("'%s' is %s", carried->phi->result->name,
                                  merge_name (carried->merge, carried->take)));
  NCX_FOR_EACH (array, plan->private_arrays)
    NCX_PUSH (details.phrases,
              ncx_arena_format ("%s is %s", array->name,
                                merge_name (array->merge, 0)));
  if (plan->flags & NCX_NEST_TRUSTED)
    NCX_PUSH (details.phrases, "independence is taken on trust");
  if (plan->checked_call)
    NCX_PUSH (details.phrases,
              ncx_arena_format ("%s must have been compiled by NCX, and touch "
                                "only what it is given",
                                plan->checked_call->text));
  bool is_traced = plan->is_doubtful && plan->doubted
                   && plan->doubted->private_array
                   && plan->doubted->private_array->is_traced;
  if (is_traced)
    NCX_PUSH (details.phrases, "the scratch is checked at run time");
  else if (plan->is_doubtful && plan->doubted)
    NCX_PUSH (details.phrases,
              ncx_arena_format ("overlap is tested at run time, and may well "
                                "be found in %s",
                                ncx_reference_describe (plan->doubted)));
  else if (plan->tests.count)
    NCX_PUSH (details.phrases, "overlap is tested at run time");
  if (decision->ordered)
    NCX_PUSH (details.phrases,
              ncx_arena_format ("it then runs with ordered stages: %s",
                                stages_phrase (decision)));
  if (plan->checks.count)
    NCX_PUSH (details.phrases, "its checks of invariants are made once");
  else if (checks_rows (plan))
    NCX_PUSH (details.phrases, "subscripts of rows are tested at run time");
  else if (plan->bounds.count && !is_traced && !plan->checked_call
           && !plan->spares_full_tile && !plan->body->root->privates.count)
    NCX_PUSH (details.phrases, "wrap-around is tested at run time");
  if (decision->is_graph_loop)
    NCX_PUSH (details.phrases, graph_loop_phrase);
  if (decision->waits)
    NCX_PUSH (details.phrases, "it may wait to be tiled with later nests");
  if (decision->waits && plan->flags & NCX_NEST_MOVABLE)
    NCX_PUSH (details.phrases, "dead temporaries may become line buffers");
  return details;
}

static const char *
reason_of (const struct ncx_decision *decision)
{
  return decision->plan ? decision->plan->refusal.reason
                        : "it is marked serial";
}

const char *
ncx_decision_schedule (const struct ncx_decision *decision)
{
  if (!decision->tiling)
    return NULL;
  const char *text = "nest runs in tiles";
  struct ncx_phrases phrases = ncx_tiling_phrases (decision->tiling);
  NCX_FOR_EACH (phrase, phrases.all)
    text
        = ncx_arena_format ("%s%s %s", text, phrase_index ? ";" : ":", phrase);
  return text;
}

const char *
ncx_decision_summary (const struct ncx_decision *decision)
{
  const char *layout = decision->is_graph_loop
                           ? ncx_arena_format ("; %s", graph_loop_phrase)
                           : "";
  if (decision->ordered && !decision->description)
    return ncx_arena_format ("loop runs in parallel with ordered stages: %s%s",
                             stages_phrase (decision), layout);
  if (decision->tiling && !decision->description)
    return ncx_decision_schedule (decision);
  if (decision->inspected)
    return ncx_arena_format ("loop runs in phases found at run time%s",
                             layout);
  if (!decision->description && decision->is_graph_loop)
    return ncx_arena_format ("loop runs in parallel only in the layout of its "
                             "graph; without one, %s",
                             reason_of (decision));
  if (!decision->description && decision->guessed_slices)
    return ncx_arena_format (
        "loop runs ahead on guesses, in %d %s", decision->guessed_slices,
        decision->guessed_slices > 1 ? "slices" : "slice");
  if (!decision->description)
    return ncx_arena_format ("loop stays in order: %s", reason_of (decision));

  const struct ncx_plan *plan = decision->plan;
  const char *text = plan->is_doubtful ? "loop may run in parallel"
                                       : "loop runs in parallel";
  if (decision->is_alternative)
    text = ncx_arena_format ("%s if the loop around it cannot", text);
  struct details details = details_of (decision);
  NCX_FOR_EACH (phrase, details.phrases)
    text
        = ncx_arena_format ("%s%s %s", text, phrase_index ? ";" : ":", phrase);
  return text;
}

/* The reasons are those of ncx_plan_make in runtime/mpi/plan/plan.c.  */

struct ncx_refusal
ncx_decision_why_unspread (const struct ncx_decision *decision)
{
  struct ncx_plan copy = { 0 };
  int flags = decision->description ? decision->plan->flags : 0;
  if (!(flags & (NCX_NEST_OPAQUE | NCX_NEST_ADDRESSES)))
    return copy.refusal;
  const struct ncx_op *cause = NULL;
  NCX_FOR_EACH_OP (op, decision->plan->body)
    if (!cause
        && (flags & NCX_NEST_OPAQUE
                ? op->code == NCX_OP_CALL
                : ncx_op_exposes_address (decision->plan->body, op)))
      cause = op;
  if (cause && flags & NCX_NEST_OPAQUE)
    ncx_plan_refuse (&copy,
                     ncx_arena_format ("it calls %s, which may touch anything",
                                       cause->text),
                     "call a function that is defined in this file", cause,
                     "the call is here");
  else
    ncx_plan_refuse (&copy, "it stores or yields addresses",
                     "keep indices in place of pointers", cause,
                     "that is here");
  return copy.refusal;
}

/* JSON must be UTF-8 and file names need not be, so other bytes are taken as
   Latin-1.  */

json_t *
ncx_text_json (const char *text)
{
  json_t *json = text ? json_string (text) : json_null ();
  if (json)
    return json;
  const char *recoded = "";
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    recoded = *c < 0x80 ? ncx_arena_format ("%s%c", recoded, *c)
                        : ncx_arena_format ("%s%c%c", recoded, 0xc0 | *c >> 6,
                                            0x80 | (*c & 0x3f));
  return json_string (recoded);
}

json_t *
ncx_place_json (const struct ncx_place *place)
{
  return json_pack ("{s:o, s:i, s:i}", "file", ncx_text_json (place->file),
                    "line", place->line, "column", place->column);
}

static void
add_cause (json_t *causes, const struct ncx_place *place, const char *role)
{
  if (!role)
    return;
  json_t *cause = ncx_place_json (place);
  json_object_set_new (cause, "text", ncx_text_json (role));
  json_array_append_new (causes, cause);
}

static void
add_refusal (json_t *loop, const struct ncx_decision *decision)
{
  struct ncx_refusal refusal = { 0 };
  if (decision->plan)
    refusal = decision->plan->refusal;
  json_t *causes = json_array ();
  add_cause (causes, &refusal.first, refusal.first_role);
  add_cause (causes, &refusal.second, refusal.second_role);
  json_object_update_new (
      loop, json_pack ("{s:o, s:o, s:o}", "reason",
                       ncx_text_json (reason_of (decision)), "advice",
                       ncx_text_json (refusal.advice), "causes", causes));
}

static void
add_details (json_t *loop, const struct ncx_decision *decision)
{
  const struct ncx_plan *plan = decision->plan;
  json_t *phrases = json_array ();
  struct details details = details_of (decision);
  NCX_FOR_EACH (phrase, details.phrases)
    json_array_append_new (phrases, ncx_text_json (phrase));
  json_object_update_new (loop,
                          json_pack ("{s:i, s:i, s:o}", "split_loops",
                                     plan->box.count, "run_time_tests",
                                     plan->tests.count + plan->bounds.count,
                                     "details", phrases));
}

static void
add_schedule (json_t *loop, const struct ncx_decision *decision)
{
  if (decision->untiled)
    json_object_set_new (loop, "not_tiled", ncx_text_json (decision->untiled));
  if (!decision->tiling)
    return;
  json_t *steps = json_array ();
  struct ncx_phrases phrases = ncx_tiling_phrases (decision->tiling);
  NCX_FOR_EACH (phrase, phrases.all)
    json_array_append_new (steps, ncx_text_json (phrase));
  json_object_set_new (loop, "schedule", steps);
}

static json_t *
loops (void)
{
  static json_t *array;
  if (!array)
    array = json_array ();
  return array;
}

static json_t *sections;

json_t *
ncx_report_section (const char *key, json_t *(*make) (void))
{
  if (!sections)
    sections = json_object ();
  if (!json_object_get (sections, key))
    json_object_set_new (sections, key, make ());
  return json_object_get (sections, key);
}

void
ncx_report_add (const char *function, const struct ncx_decision *decision)
{
  const char *verdict = decision->description        ? "parallel"
                        : decision->inspected        ? "phases"
                        : decision->ordered          ? "ordered"
                        : decision->tiling           ? "tiled"
                        : decision->guessed_slices   ? "speculative"
                        : !decision->plan            ? "serial"
                        : decision->stays_sequential ? "sequential"
                                                     : "in-order";
  json_t *loop = ncx_place_json (&decision->loop->place);
  json_object_update_new (loop, json_pack ("{s:o, s:s}", "function",
                                           ncx_text_json (function), "verdict",
                                           verdict));
  if (decision->description)
    add_details (loop, decision);
  else if (decision->ordered)
    json_object_set_new (loop, "stages",
                         ncx_text_json (stages_phrase (decision)));
  else if (!decision->inspected)
    add_refusal (loop, decision);
  add_schedule (loop, decision);
  json_array_append_new (loops (), loop);
}

static json_t *lockstep_remarks;

void
ncx_report_add_lockstep (const char *function, const struct ncx_place *place,
                         const char *kind, const char *text)
{
  json_t *remark = ncx_place_json (place);
  json_object_update_new (remark,
                          json_pack ("{s:o, s:s, s:o}", "function",
                                     ncx_text_json (function), "kind", kind,
                                     "text", ncx_text_json (text)));
  if (!lockstep_remarks)
    lockstep_remarks = json_array ();
  json_array_append_new (lockstep_remarks, remark);
}

/* Sources of one name in different folders must not share a report.  */

static const char *
name_in_folder (const char *folder, const char *source)
{
  const char *name = ncx_arena_format ("%s/", folder);
  for (const char *c = source; *c; c++)
    name = ncx_arena_format (*c == '/' || *c == '%' ? "%s%%%02X" : "%s%c",
                             name, *c);
  return ncx_arena_format ("%s.json", name);
}

const char *
ncx_report_write (const char *path, const char *source)
{
  struct stat status;
  if (stat (path, &status) == 0 && S_ISDIR (status.st_mode))
    path = name_in_folder (path, source);
  json_t *report = json_pack ("{s:s, s:i, s:o, s:O}", "format", "ncx-report",
                              "version", REPORT_VERSION, "source",
                              ncx_text_json (source), "loops", loops ());
  if (lockstep_remarks)
    json_object_set (report, "lockstep", lockstep_remarks);
  if (sections)
    json_object_update (report, sections);
  int failed = json_dump_file (report, path, JSON_INDENT (2));
  json_decref (report);
  return failed ? path : NULL;
}

static void
dump_labelled (FILE *out, const char *label, const struct ncx_poly *poly)
{
  fputs (label, out);
  ncx_poly_dump (out, poly);
}

static void
dump_footprints (FILE *out, const struct ncx_plan *plan)
{
  static const char *const kinds[]
      = { "loop",   "range", "mod",  "div",  "min",  "max",    "choice",
          "select", "fit",   "load", "load", "load", "unknown" };
  NCX_FOR_EACH (index, plan->indices)
    {
      fprintf (out, "  index x%d %s", index->id, kinds[index->kind]);
      const struct ncx_poly *forms[] = { index->a, index->b, index->c };
      for (int i = 0; i < 3; i++)
        if (forms[i])
          dump_labelled (out, i ? ", " : " ", forms[i]);
      fputc ('\n', out);
    }
  NCX_FOR_EACH (reference, plan->references)
    {
      fprintf (out, "  %s%s %s", reference->is_conditional ? "may " : "",
               reference->is_write ? "write" : "read",
               ncx_reference_describe (reference));
      dump_labelled (out, " at ", reference->address);
      fputc ('\n', out);
    }
}

static void
dump_tests (FILE *out, const struct ncx_plan *plan)
{
  NCX_FOR_EACH (bound, plan->bounds)
    {
      dump_labelled (out, "  require ", bound->low);
      dump_labelled (out, " <= ", bound->value);
      dump_labelled (out, " <= ", bound->high);
      fputc ('\n', out);
    }
  NCX_FOR_EACH (test, plan->tests)
    {
      dump_labelled (out, "  test ", test->first->address);
      dump_labelled (out, " against ", test->second->address);
      fprintf (out, " at %d levels, %d proved\n", test->levels.count,
               test->proved.count);
    }
}

void
ncx_decision_dump (FILE *out, const struct ncx_decision *decision)
{
  fprintf (out, "%s:%d: %s\n", decision->loop->place.file,
           decision->loop->place.line, ncx_decision_summary (decision));
  if (!decision->plan)
    return;
  ncx_body_dump (out, decision->plan->body);
  dump_footprints (out, decision->plan);
  dump_tests (out, decision->plan);
}
