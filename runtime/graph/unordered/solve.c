/* Evaluating the equations of a step in the order of their dependences,
   whatever their order in the source.  Given a = b + 1 and b = 2, the read of
   b in the first solves the second on demand.  A place that is wanted while it
   is open is a cycle, which ends the program.

   Once levels are known, places are solved in that order instead (run.c).
   Memory keeps the last step's values until all are known.  */

#include <stdio.h>
#include <string.h>

#include "core/fatal.h"
#include "graph/unordered/step.h"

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
  return step->all->open[step->open_count - 1];
}

static struct ncx_source
source_of (const struct ncx_step *step, const struct ncx_step_place *place)
{
  return step->all->instances.at[place->current].source;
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
  while (step->all->open[at] != start)
    at++;
  for (; at < step->open_count && count < MAX_LINES_NAMED; at++)
    {
      struct ncx_source source = source_of (step, step->all->open[at]);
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
  step->all->open[step->open_count++] = place;
}

static void
evaluate (struct ncx_step *step, struct ncx_step_place *place)
{
  const struct ncx_instance *instance
      = &step->all->instances.at[place->current];
  step->place = place;
  instance->evaluate (step->args, step, step->all->slots.at + instance->given);
}

/* An evaluator that gave up has left the place that it needs open.  */

static void
advance (struct ncx_step *step)
{
  struct ncx_step_place *place = innermost (step);
  evaluate (step, place);
  if (innermost (step) != place)
    return;
  place->current = step->all->instances.at[place->current].next;
  if (place->current == NCX_NONE)
    {
      place->progress = NCX_PLACE_SOLVED;
      step->open_count--;
    }
}

static void
solve (struct ncx_step *step, struct ncx_step_place *place)
{
  struct ncx_step_place *reader = step->place;
  open_place (step, place);
  step->depth++;
  while (place->progress != NCX_PLACE_SOLVED)
    advance (step);
  step->depth--;
  step->place = reader;
}

void
ncx_equations_solve (struct ncx_equations *all, const int64_t *args)
{
  struct ncx_step step = { .all = all, .args = args };
  for (int64_t i = 0; i < all->places.count; i++)
    if (all->places.at[i].progress == NCX_PLACE_WAITING)
      solve (&step, &all->places.at[i]);
  all->has_levels = true;
}

bool
ncx_step_try (struct ncx_step *step, struct ncx_step_place *place)
{
  step->is_put_off = false;
  step->source = step->all->sources + place->sources;
  step->last_source = step->source + place->source_count;
  for (; place->current != NCX_NONE;
       place->current = step->all->instances.at[place->current].next)
    {
      evaluate (step, place);
      if (step->is_put_off)
        {
          ncx_step_place_reset (place);
          return false;
        }
    }
  place->progress = NCX_PLACE_SOLVED;
  return true;
}

static const void *
value_of (const struct ncx_step_place *place)
{
  return place->assigner == NCX_NONE ? place->address : &place->value;
}

/* The place whose value of this step a read at ADDRESS sees, or NULL.  */

static struct ncx_step_place *
find_read (const struct ncx_step *step, const void *address, size_t size)
{
  return ncx_equations_is_state (step->all, address)
             ? NULL
             : ncx_equations_find (step->all, address, size,
                                   source_of (step, step->place));
}

static const void *
read_on_demand (struct ncx_step *step, const void *address, size_t size)
{
  struct ncx_step_place *reader = step->place;
  struct ncx_step_place *place = find_read (step, address, size);
  reader->source_count += !step->all->has_levels;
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
  if (reader->level <= place->level)
    reader->level = place->level + 1;
  return value_of (place);
}

/* A place mostly reads what it read in the last step, and in that order.  */

static const struct ncx_step_place *
recall_read (struct ncx_step *step, const void *address, size_t size)
{
  if (step->source == step->last_source)
    return find_read (step, address, size);
  struct ncx_step_source *source = step->source++;
  if (source->address != address)
    *source
        = (struct ncx_step_source){ address, find_read (step, address, size) };
  return source->place;
}

/* Other threads may be at work on any place of the reader's level.  */

const void *
ncx_step_read (struct ncx_step *step, const void *address, size_t size)
{
  if (!step->is_by_level)
    return read_on_demand (step, address, size);
  const struct ncx_step_place *place = recall_read (step, address, size);
  if (!place)
    return address;
  if (place->level < step->place->level && place->progress == NCX_PLACE_SOLVED)
    return value_of (place);
  step->is_put_off = true;
  return NULL;
}

const void *
ncx_step_sum (struct ncx_step *step)
{
  return value_of (step->place);
}

static _Noreturn void
report_double (const struct ncx_step *step)
{
  struct ncx_source first = source_of (step, step->place);
  struct ncx_source second
      = step->all->instances.at[step->place->assigner].source;
  ncx_fatal (first.file, first.line,
             "the equations at %s:%d and %s:%d assign the same place in one "
             "step",
             first.file, first.line, second.file, second.line);
}

/* An error is left for the calling thread to meet again, in a fixed order.  */

void *
ncx_step_assign (struct ncx_step *step)
{
  struct ncx_step_place *place = step->place;
  if (place->assigner != NCX_NONE
      && !step->all->instances.at[place->current].is_term)
    {
      if (!step->is_by_level)
        report_double (step);
      step->is_put_off = true;
    }
  place->assigner = place->current;
  return &place->value;
}
