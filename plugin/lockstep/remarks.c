/* Word the report on a lockstep nest: its emulation loops, the conflict behind
   each cut, and what became of each variable.  */

#include "lockstep/remarks.h"

#include "lockstep/stages.h"

#include <string.h>

struct author
{
  struct ncx_lockstep *lockstep;
  const struct ncx_lockstep_schedule *schedule;
  struct ncx_place directive;
  struct ncx_remarks remarks;
  NCX_VECTOR (const char *) variables; /* Those described so far.  */
};

static void
say (struct author *author, struct ncx_place place, const char *kind,
     const char *text)
{
  struct ncx_remark *remark = NCX_NEW (struct ncx_remark);
  *remark = (struct ncx_remark){ place.line ? place : author->directive, kind,
                                 text };
  NCX_PUSH (author->remarks.all, remark);
}

static const char *
counted (int count, const char *noun)
{
  return ncx_arena_format ("%d %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *
summary (const struct ncx_lockstep_schedule *schedule)
{
  static const char *const shapes[] = { "", ", row by row", ", rolling" };
  return ncx_arena_format (
      "%s and %s%s%s", counted (schedule->segments.count, "emulation loop"),
      counted (schedule->vectors.count, "vector"),
      schedule->has_mask ? ", with a mask" : "", shapes[schedule->shape]);
}

static const char *
describe_conflict (const struct ncx_lockstep *lockstep,
                   const struct ncx_lockstep_conflict *conflict)
{
  const struct ncx_effect *const *effect = conflict->effect;
  return ncx_arena_format (
      "one processor may %s %s at line %d where another %s %s at line %d",
      effect[0]->is_write ? "write" : "read",
      ncx_lockstep_place_name (effect[0]),
      lockstep->steps.at[conflict->first]->op->place.line,
      effect[1]->is_write ? "writes" : "reads",
      ncx_lockstep_place_name (effect[1]),
      lockstep->steps.at[conflict->second]->op->place.line);
}

/* Where SEGMENT first touches memory, or else first does anything.  */

static struct ncx_place
start_of (const struct author *author,
          const struct ncx_lockstep_segment *segment)
{
  struct ncx_place place = author->directive;
  for (int i = segment->end; i-- > segment->first;)
    {
      const struct ncx_op *op = author->lockstep->steps.at[i]->op;
      if (op && op->effects.count)
        place = op->place;
    }
  return place;
}

static void
describe_loops (struct author *author)
{
  const struct ncx_lockstep *lockstep = author->lockstep;
  NCX_FOR_EACH (segment, author->schedule->segments)
    {
      struct ncx_place place = start_of (author, segment);
      say (author, place, "loop",
           ncx_arena_format ("emulation loop %d starts here%s",
                             segment_index + 1,
                             segment->is_masked ? ", under a mask" : ""));
      if (segment->cause)
        say (author, lockstep->steps.at[segment->cause->second]->op->place,
             "split",
             ncx_arena_format ("split before emulation loop %d: %s",
                               segment_index + 1,
                               describe_conflict (lockstep, segment->cause)));
    }
  NCX_FOR_EACH (round, author->schedule->rounds)
    say (author, round->cycle->header->loop->place, "split",
         ncx_arena_format ("the processors go round this loop together: %s",
                           describe_conflict (lockstep, round->cause)));
}

static void
describe_variable (struct author *author, const char *name,
                   struct ncx_place place, const char *fate)
{
  NCX_FOR_EACH (old, author->variables)
    if (strcmp (old, name) == 0)
      return;
  NCX_PUSH (author->variables, name);
  say (author, place, "variable", ncx_arena_format ("'%s' is %s", name, fate));
}

static const char *
vector_fate (const struct ncx_lockstep_schedule *schedule)
{
  if (schedule->shape == NCX_LOCKSTEP_WHOLE)
    return "a vector";
  return ncx_arena_format ("a vector of %s",
                           counted (schedule->delay + 1, "row"));
}

static void
describe_vectors (struct author *author)
{
  const char *fate = vector_fate (author->schedule);
  NCX_FOR_EACH (value, author->schedule->vectors)
    {
      const char *name = value->object ? value->object->name : value->name;
      struct ncx_place place
          = value->definition ? value->definition->place : author->directive;
      if (name)
        describe_variable (author, name, place, fate);
      else
        say (author, place, "variable",
             ncx_arena_format ("a temporary is %s", fate));
    }
}

static bool
is_outer (const struct ncx_lockstep *lockstep, const struct ncx_value *value)
{
  for (int i = 0; i < lockstep->source.outer.count; i++)
    if (lockstep->source.outer.at[i] == value->variable)
      return true;
  return false;
}

static void
describe_others (struct author *author)
{
  const struct ncx_lockstep *lockstep = author->lockstep;
  NCX_FOR_EACH (reduction, lockstep->reductions)
    if (reduction->store->effects.at[0]->text)
      describe_variable (author, reduction->store->effects.at[0]->text,
                         reduction->store->place, "a reduction");
  NCX_FOR_EACH (step, lockstep->steps)
    {
      const struct ncx_op *op = step->op;
      if (op && op->result && op->result->name
          && !is_outer (lockstep, op->result))
        describe_variable (author, op->result->name, op->place, "a scalar");
      if (op && op->code == NCX_OP_STORE
          && ncx_lockstep_scalar_of (lockstep, op))
        describe_variable (author, op->effects.at[0]->text, op->place,
                           "shared, and its last writer wins");
    }
  NCX_FOR_EACH (object, lockstep->body->locals)
    if (object->name && !object->is_temporary)
      describe_variable (author, object->name, author->directive, "a scalar");
}

struct ncx_remarks
ncx_lockstep_remarks (struct ncx_lockstep *lockstep, struct ncx_place place)
{
  struct author author = { .lockstep = lockstep,
                           .schedule = lockstep->best,
                           .directive = place };
  say (&author, place, "region",
       ncx_arena_format ("lockstep region has %s", summary (lockstep->best)));
  if (lockstep->fallback)
    say (&author, place, "region",
         ncx_arena_format ("if arrays overlap or subscripts leave their rows, "
                           "it has %s",
                           summary (lockstep->fallback)));
  describe_loops (&author);
  describe_vectors (&author);
  describe_others (&author);
  return author.remarks;
}
