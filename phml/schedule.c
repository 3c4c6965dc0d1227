/* Sorting equations into as few loops over instances as their dependences
   allow.  This decides only the order of the sequential program: what runs in
   parallel is left to `graph'.

   The sort is over quantities, not instances, so its result does not grow with
   the model.  An equation joins the loop of what it reads in its own instance.
   If it reads other instances, it goes a level after them:

       V = state                     level 0:  for each cell: V, Ion
       Ion = f (V)             =>    level 2:  for each cell: sum, Gap
       sum = neighbours' V
       Gap = g (sum, V)

   Quantities may form a cycle although their instances do not, as when each
   cell computes its output from its left neighbour's.  Such a strongly
   connected component gets an odd level of its own, and is sorted instance by
   instance.  A cycle that remains then is an error.  */

#include <stdlib.h>
#include <string.h>

#include "phml/model.h"

/* An equation reads QUANTITY: in other instances, if it has a TABLE.  */
struct dependence
{
  struct phml_quantity *quantity;
  const struct phml_feed *table;
};

enum visit
{
  UNVISITED,
  OPEN,
  CLOSED
};

/* A quantity in the graph of one phase.  */
struct vertex
{
  bool is_evaluated;
  NCX_VECTOR (struct dependence) reads;
  int number, low;        /* As in Tarjan's algorithm; from 1.  */
  struct phml_pass *pass; /* Set when its component is complete.  */
  int equation;           /* Its position in a chain's equations.  */
  unsigned char *visits;  /* In a chain: an enum visit for each instance.  */
};

struct scheduler
{
  struct phml_model *model;
  enum phml_phase phase;
  struct vertex *vertices; /* By index.  */
  NCX_VECTOR (struct phml_quantity *) stack;
  int numbered, placed;
};

static struct vertex *
vertex_of (const struct scheduler *s, const struct phml_quantity *quantity)
{
  return &s->vertices[quantity->index];
}

/* After events, the inputs that they feed are read again, and nothing else. */

static void
mark_inputs_of_events (const struct scheduler *s)
{
  for (bool grew = true; grew;)
    {
      grew = false;
      NCX_FOR_EACH (input, s->model->quantities)
        NCX_FOR_EACH (feed, input->feeds)
          {
            const struct phml_quantity *source = feed->source->holder;
            if (input->holder == input && !input->events[s->phase]
                && !vertex_of (s, input)->is_evaluated
                && (source->events[s->phase]
                    || vertex_of (s, source)->is_evaluated))
              grew = vertex_of (s, input)->is_evaluated = true;
          }
    }
}

static void
mark_equations (const struct scheduler *s)
{
  if (s->phase == PHML_BEFORE || s->phase == PHML_AFTER)
    mark_inputs_of_events (s);
  else
    NCX_FOR_EACH (quantity, s->model->quantities)
      vertex_of (s, quantity)->is_evaluated
          = quantity->holder == quantity
            && (s->phase == PHML_START || quantity->role == PHML_VARIABLE);
}

static void
note_reads (const struct scheduler *s, struct vertex *reader,
            const struct phml_expression *expression)
{
  if (!expression)
    return;
  if (expression->form == PHML_NAME)
    NCX_PUSH (reader->reads,
              (struct dependence){ expression->quantity->holder, NULL });
  /* A delayed value comes from the past, except at the start.  */
  bool skips_name = expression->form == PHML_DELAY && s->phase != PHML_START;
  for (int i = skips_name; i < 3; i++)
    note_reads (s, reader, expression->operands[i]);
}

static void
find_reads (const struct scheduler *s, const struct phml_quantity *quantity)
{
  struct vertex *reader = vertex_of (s, quantity);

  note_reads (s, reader, quantity->value);
  if (quantity->reduction != PHML_DEGREE)
    NCX_FOR_EACH (feed, quantity->feeds)
      NCX_PUSH (reader->reads,
                (struct dependence){ feed->source->holder,
                                     feed->first ? feed : NULL });
}

/* The lowest even level for QUANTITY, by what has been placed so far.  */

static int
earliest_level (const struct scheduler *s,
                const struct phml_quantity *quantity)
{
  const struct vertex *reader = vertex_of (s, quantity);
  int earliest = 0;

  for (int i = 0; i < reader->reads.count; i++)
    {
      struct dependence read = reader->reads.at[i];
      const struct phml_pass *pass = vertex_of (s, read.quantity)->pass;
      int level = 0;
      if (pass)
        level = pass->level + (!pass->kind ? 1 : read.table ? 2 : 0);
      else if (read.table && s->phase == PHML_STEP
               && read.quantity->role == PHML_STATE)
        level = 2; /* Level 0 also moves the states.  */
      earliest = level > earliest ? level : earliest;
    }
  return earliest;
}

/* The pass for KIND at LEVEL; always a new one for a chain.  */

static struct phml_pass *
find_pass (const struct scheduler *s, struct phml_kind *kind, int level)
{
  static const char *const names[] = { [PHML_BEFORE] = "inputs_before",
                                       [PHML_AFTER] = "inputs_after",
                                       [PHML_STEP] = "variables",
                                       [PHML_START] = "start" };

  NCX_FOR_EACH (pass, s->model->passes[s->phase])
    if (kind && pass->kind == kind && pass->level == level)
      return pass;
  struct phml_pass *pass = NCX_NEW (struct phml_pass);
  pass->kind = kind;
  pass->level = level;
  pass->identifier = ncx_arena_format (
      "%s_%s_%d", kind ? kind->identifier : "chain", names[s->phase],
      kind ? level : s->model->passes[s->phase].count);
  NCX_PUSH (s->model->passes[s->phase], pass);
  return pass;
}

/* A depth-first search's place in the reads of one instance's equation.  */
struct frame
{
  struct phml_quantity *quantity;
  int instance;
  int read, entry; /* The next dependence, and the next entry of its table.  */
};

typedef NCX_VECTOR (struct frame) frame_stack;

/* Move FRAME on to the next thing that it reads, and store that in *NEXT.  */

static bool
next_read (const struct scheduler *s, struct frame *frame, struct frame *next)
{
  const struct vertex *reader = vertex_of (s, frame->quantity);

  for (; frame->read < reader->reads.count; frame->read++, frame->entry = 0)
    {
      struct dependence read = reader->reads.at[frame->read];
      int first = read.table ? read.table->first[frame->instance] : 0;
      int end = read.table ? read.table->first[frame->instance + 1] : 1;
      if (first + frame->entry < end)
        {
          int instance = read.table ? read.table->from.at[first + frame->entry]
                                    : frame->instance;
          *next = (struct frame){ read.quantity, instance, 0, 0 };
          frame->entry++;
          return true;
        }
    }
  return false;
}

/* The top of PATH reads AGAIN, which is on it.  */

static _Noreturn void
fail_on_cycle (frame_stack path, struct frame again)
{
  enum
  {
    MOST_NAMED = 8
  };
  int first = path.count - 1;
  while (path.at[first].quantity != again.quantity
         || path.at[first].instance != again.instance)
    first--;

  const char *names = "";
  for (int i = first; i < path.count && i < first + MOST_NAMED; i++)
    names = ncx_arena_format ("%s'%s/%s' needs ", names,
                              path.at[i].quantity->module->name,
                              path.at[i].quantity->name);
  phml_fail (again.quantity->where, "equations form a cycle: %s%s'%s'", names,
             path.count - first > MOST_NAMED ? "... " : "",
             again.quantity->name);
}

/* Append to CHAIN the evaluation of START, after all of the chain's that it
   needs.  PATH is room for the search, which may be too deep to recurse.  */

static void
sort_from (const struct scheduler *s, struct phml_pass *chain,
           struct frame start, frame_stack *path)
{
  vertex_of (s, start.quantity)->visits[start.instance] = OPEN;
  NCX_PUSH (*path, start);
  while (path->count)
    {
      struct frame *top = &path->at[path->count - 1], next;
      if (!next_read (s, top, &next))
        {
          struct vertex *done = vertex_of (s, top->quantity);
          done->visits[top->instance] = CLOSED;
          NCX_PUSH (chain->chain,
                    (struct phml_evaluation){ done->equation, top->instance });
          path->count--;
          continue;
        }
      struct vertex *read = vertex_of (s, next.quantity);
      if (read->pass != chain || read->visits[next.instance] == CLOSED)
        continue;
      if (read->visits[next.instance] == OPEN)
        fail_on_cycle (*path, next);
      read->visits[next.instance] = OPEN;
      NCX_PUSH (*path, next);
    }
}

static void
sort_chain (const struct scheduler *s, struct phml_pass *chain)
{
  frame_stack path = { 0 };

  NCX_FOR_EACH (quantity, chain->equations)
    {
      vertex_of (s, quantity)->equation = quantity_index;
      vertex_of (s, quantity)->visits
          = ncx_arena_allocate ((size_t)quantity->module->kind->count);
    }
  NCX_FOR_EACH (quantity, chain->equations)
    for (int i = 0; i < quantity->module->kind->count; i++)
      if (vertex_of (s, quantity)->visits[i] == UNVISITED)
        sort_from (s, chain, (struct frame){ quantity, i, 0, 0 }, &path);
}

/* Put the component that is on the stack from FIRST on into a pass.  */

static void
place_component (struct scheduler *s, int first, bool is_cyclic)
{
  int level = 0;
  for (int i = first; i < s->stack.count; i++)
    {
      int earliest = earliest_level (s, s->stack.at[i]);
      level = earliest > level ? earliest : level;
    }

  struct phml_pass *pass
      = is_cyclic ? find_pass (s, NULL, level + 1)
                  : find_pass (s, s->stack.at[first]->module->kind, level);
  for (int i = first; i < s->stack.count; i++)
    {
      vertex_of (s, s->stack.at[i])->pass = pass;
      s->stack.at[i]->order = s->placed++;
      NCX_PUSH (pass->equations, s->stack.at[i]);
    }
  s->stack.count = first;
  if (is_cyclic)
    sort_chain (s, pass);
}

/* Tarjan's algorithm, which completes each component after all that it reads.
 */

static void
visit (struct scheduler *s, struct phml_quantity *quantity)
{
  struct vertex *vertex = vertex_of (s, quantity);
  int first = s->stack.count;
  bool is_cyclic = false;

  vertex->number = vertex->low = ++s->numbered;
  NCX_PUSH (s->stack, quantity);
  find_reads (s, quantity);
  for (int i = 0; i < vertex->reads.count; i++)
    {
      struct phml_quantity *needed = vertex->reads.at[i].quantity;
      const struct vertex *other = vertex_of (s, needed);
      if (other->is_evaluated && !other->number)
        visit (s, needed);
      if (other->is_evaluated && !other->pass)
        {
          is_cyclic = true;
          vertex->low = other->low < vertex->low ? other->low : vertex->low;
        }
    }
  if (vertex->low == vertex->number)
    place_component (s, first, is_cyclic);
}

static int
compare_passes (const void *first, const void *second)
{
  const struct phml_pass *a = *(struct phml_pass *const *)first;
  const struct phml_pass *b = *(struct phml_pass *const *)second;
  return a->level != b->level ? a->level - b->level
                              : strcmp (a->identifier, b->identifier);
}

static void
schedule_phase (struct phml_model *model, enum phml_phase phase)
{
  struct scheduler s = { .model = model, .phase = phase };

  s.vertices = ncx_arena_allocate ((size_t)model->quantities.count
                                   * sizeof *s.vertices);
  mark_equations (&s);
  NCX_FOR_EACH (quantity, model->quantities)
    {
      if (phase == PHML_STEP && quantity->role == PHML_STATE)
        find_pass (&s, quantity->module->kind, 0);
      if (vertex_of (&s, quantity)->is_evaluated
          && !vertex_of (&s, quantity)->number)
        visit (&s, quantity);
    }
  if (model->passes[phase].count)
    qsort (model->passes[phase].at, (size_t)model->passes[phase].count,
           sizeof (struct phml_pass *), compare_passes);
}

void
phml_schedule (struct phml_model *model)
{
  /* The start comes last, so that each quantity keeps its order from there. */
  for (enum phml_phase phase = 0; phase < PHML_PHASES; phase++)
    schedule_phase (model, phase);
}
