/* Evaluating the equations of a step, each when its value is first wanted.
   Memory keeps the last step's values until all are known.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "graph/step.h"

enum
{
  /* Deeper than this, an evaluator gives up and is run again, so that a chain
     of any length needs little stack.  */
  MAX_DEPTH = 32,
  MAX_LINES_NAMED = 32
};

static struct ncx_step_place *
innermost (const struct ncx_step *step)
{
  return step->open[step->open_count - 1];
}

static struct ncx_source
source_of (const struct ncx_step *step, const struct ncx_step_place *place)
{
  return step->instances.at[place->current].source;
}

static bool
is_among (struct ncx_source source, const struct ncx_source *known, int count)
{
  for (int i = 0; i < count; i++)
    if (known[i].line == source.line && !strcmp (known[i].file, source.file))
      return true;
  return false;
}

static _Noreturn void
report_cycle (const struct ncx_step *step, const struct ncx_step_place *start)
{
  struct ncx_source named[MAX_LINES_NAMED];
  int count = 0;
  char text[1800] = "";
  int64_t at = 0;
  while (step->open[at] != start)
    at++;
  for (; at < step->open_count && count < MAX_LINES_NAMED; at++)
    {
      struct ncx_source source = source_of (step, step->open[at]);
      if (is_among (source, named, count))
        continue;
      size_t used = strlen (text);
      snprintf (text + used, sizeof text - used, "%s%s:%d", count ? ", " : "",
                source.file, source.line);
      named[count++] = source;
    }
  struct ncx_source first = source_of (step, start);
  ncx_fatal (first.file, first.line,
             "the equations at %s form a cycle; name a variable in 'state' to "
             "read its value from the last step",
             text);
}

static void
open_place (struct ncx_step *step, struct ncx_step_place *place)
{
  place->progress = NCX_PLACE_OPEN;
  step->open[step->open_count++] = place;
}

/* An evaluator that gave up has left the place that it needs open.  */

static void
advance (struct ncx_step *step)
{
  struct ncx_step_place *place = innermost (step);
  const struct ncx_instance *instance = &step->instances.at[place->current];
  instance->evaluate (step->args, step, step->slots.at + instance->given);
  if (innermost (step) != place)
    return;
  place->current = instance->next;
  if (place->current == NCX_NONE)
    {
      place->progress = NCX_PLACE_SOLVED;
      step->open_count--;
    }
}

static void
solve (struct ncx_step *step, struct ncx_step_place *place)
{
  open_place (step, place);
  step->depth++;
  while (place->progress != NCX_PLACE_SOLVED)
    advance (step);
  step->depth--;
}

static const void *
value_of (const struct ncx_step_place *place)
{
  return place->assigner == NCX_NONE ? place->address : &place->value;
}

const void *
ncx_step_read (struct ncx_step *step, const void *address, size_t size)
{
  if (ncx_step_is_state (step, address))
    return address;
  struct ncx_step_place *place = ncx_step_find (
      step, address, size, source_of (step, innermost (step)));
  if (!place)
    return address;
  if (place->progress == NCX_PLACE_OPEN)
    report_cycle (step, place);
  if (place->progress == NCX_PLACE_WAITING && step->depth >= MAX_DEPTH)
    {
      open_place (step, place);
      return NULL;
    }
  if (place->progress == NCX_PLACE_WAITING)
    solve (step, place);
  return value_of (place);
}

const void *
ncx_step_sum (struct ncx_step *step)
{
  return value_of (innermost (step));
}

void *
ncx_step_assign (struct ncx_step *step)
{
  struct ncx_step_place *place = innermost (step);
  const struct ncx_instance *instance = &step->instances.at[place->current];
  if (!instance->is_term && place->assigner != NCX_NONE)
    {
      struct ncx_source first = instance->source;
      struct ncx_source second = step->instances.at[place->assigner].source;
      ncx_fatal (first.file, first.line,
                 "the equations at %s:%d and %s:%d assign the same place in "
                 "one step",
                 first.file, first.line, second.file, second.line);
    }
  place->assigner = place->current;
  return &place->value;
}

static void
check_wiring (const struct ncx_step *step)
{
  for (int64_t i = 0; i < step->wires.count; i++)
    {
      const struct ncx_wire *wire = &step->wires.at[i];
      const struct ncx_step_place *place
          = ncx_step_find (step, wire->address, wire->size, wire->source);
      if (place)
        ncx_fatal (wire->source.file, wire->source.line,
                   "a loop's course or an assigned place depends on what the "
                   "equation at %s:%d assigns in the same step; only 'state' "
                   "variables may change the wiring",
                   source_of (step, place).file, source_of (step, place).line);
    }
}

static void
release (struct ncx_step *step)
{
  free (step->instances.at);
  free (step->places.at);
  free (step->slots.at);
  free (step->wires.at);
  free (step->buckets);
  free (step->open);
}

void
ncx_step_run (ncx_step_lister *list, const int64_t *args,
              const struct ncx_state_variable *state, int state_count)
{
  struct ncx_step step
      = { .args = args, .state = state, .state_count = state_count };
  list (args, &step);
  check_wiring (&step);

  struct ncx_step_place *places = step.places.at;
  step.open = ncx_allocate ((size_t)step.places.count, sizeof (void *));
  for (int64_t i = 0; i < step.places.count; i++)
    if (places[i].progress == NCX_PLACE_WAITING)
      solve (&step, &places[i]);
  for (int64_t i = 0; i < step.places.count; i++)
    if (places[i].assigner != NCX_NONE)
      memcpy (places[i].address, &places[i].value, (size_t)places[i].size);
  release (&step);
}
