/* Finding the sources of each input.  Edges lead from an output port, through
   the ports of any capsules, to an input port, and are followed backwards.

   An edge between two modules of a template holds within each instance.  Any
   other edge that names a template's module holds for all of its instances.
   An input that only edges of the first sort reach is resolved once, and costs
   no table.  Any other is resolved for each instance.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "phml/model.h"

struct source
{
  struct phml_quantity *quantity;
  int instance;
};

/* The search for the sources of INPUT in one instance.  */
struct search
{
  const struct phml_model *model;
  struct phml_quantity *input;
  NCX_VECTOR (struct source) found;
  bool leaves_instance; /* Other instances may have other sources.  */
};

static const struct phml_port *
find_port (const struct phml_module *module, int id)
{
  for (int i = 0; i < module->ports.count; i++)
    if (module->ports.at[i].id == id)
      return &module->ports.at[i];
  return NULL;
}

static void
check_end (const struct phml_edge *edge, const struct phml_node *node,
           int port, const struct phml_node *other)
{
  if (!node->module)
    phml_fail ((struct phml_location){ edge->line, other->module
                                                       ? other->module->name
                                                       : NULL },
               "dangling edge: there is no module with the id '%s'", node->id);
  if (!find_port (node->module, port))
    phml_fail ((struct phml_location){ edge->line, node->module->name },
               "dangling edge: there is no port %d", port);
}

static void follow_port (struct search *search,
                         const struct phml_module *module, int instance,
                         int port);

/* Follow EDGE back from its head in INSTANCE.  */

static void
follow_edge (struct search *search, struct phml_edge *edge, int instance)
{
  const struct phml_module *tail = edge->tail->module;
  bool is_inner = edge->head->instance == PHML_EVERY_INSTANCE
                  && edge->tail->instance == PHML_EVERY_INSTANCE
                  && tail->kind == edge->head->module->kind;

  if (edge->is_being_followed)
    phml_fail ((struct phml_location){ edge->line, tail->name },
               "edges lead from a port back to itself");
  edge->is_being_followed = true;
  search->leaves_instance |= !is_inner;
  if (is_inner)
    follow_port (search, tail, instance, edge->tail_port);
  else if (edge->tail->instance != PHML_EVERY_INSTANCE)
    follow_port (search, tail, edge->tail->instance, edge->tail_port);
  else
    for (int i = 0; tail->kind && i < tail->kind->count; i++)
      follow_port (search, tail, i, edge->tail_port);
  edge->is_being_followed = false;
}

/* Follow the edges to PORT of NODE, and say whether there are any.  */

static bool
follow_edges (struct search *search, const struct phml_node *node,
              int instance, int port)
{
  bool any = false;

  for (struct phml_edge *edge = node->inbound; edge; edge = edge->next)
    if (edge->head_port == port)
      {
        follow_edge (search, edge, instance);
        any = true;
      }
  return any;
}

static void
follow_port (struct search *search, const struct phml_module *module,
             int instance, int port)
{
  bool has_edges = follow_edges (search, module->node, instance, port);

  if (module == module->kind->root)
    {
      const struct phml_node *node
          = module->kind->instances.at[instance]->node;
      has_edges |= follow_edges (search, node, instance, port);
      search->leaves_instance = true;
    }
  if (has_edges)
    return;

  struct phml_quantity *shown
      = phml_quantity_with_id (module, find_port (module, port)->quantity);
  if (shown)
    NCX_PUSH (search->found, (struct source){ shown, instance });
}

static int
compare_sources (const void *first, const void *second)
{
  const struct source *a = first, *b = second;
  return a->quantity != b->quantity ? a->quantity->index - b->quantity->index
                                    : a->instance - b->instance;
}

/* Find the input's sources in INSTANCE.  They are sorted, so that the order of
   the edges does not change a sum, and each counts once.  */

static void
find_sources (struct search *search, int instance)
{
  const struct phml_quantity *input = search->input;
  const struct phml_module *module = input->module;

  search->found.count = 0;
  follow_port (search, module, instance, input->port);
  if (!search->found.count)
    {
      /* Only some instances may lack sources, and only for these.  */
      if (input->reduction == PHML_SUM || input->reduction == PHML_DEGREE
          || !module->kind->root)
        return;
      phml_fail (input->where,
                 "no edge brings a value to the input '%s' of the instance on "
                 "line %ld",
                 input->name, module->kind->instances.at[instance]->line);
    }

  struct source *found = search->found.at;
  int count = 1;
  qsort (found, (size_t)search->found.count, sizeof *found, compare_sources);
  for (int i = 1; i < search->found.count; i++)
    if (compare_sources (&found[i], &found[count - 1]))
      found[count++] = found[i];
  search->found.count = count;
}

/* Models often leave a quantity `dimensionless' for want of thought, so only
   other mismatches are worth a warning.  */

static void
convert_units (const struct phml_model *model,
               const struct phml_quantity *input, struct phml_feed *feed)
{
  const char *from = phml_unit_name (model, feed->source->unit);
  const char *to = phml_unit_name (model, input->unit);

  if (input->reduction != PHML_DEGREE
      && !phml_convert (model, feed->source->unit, input->unit,
                        &feed->conversion)
      && strcmp (from, "dimensionless") != 0
      && strcmp (to, "dimensionless") != 0)
    fprintf (stderr,
             "%s:%ld: warning: in module '%s': '%s' is in %s, but its source "
             "is in %s; the value is taken as it is\n",
             phml_file, input->where.line, input->where.module, input->name,
             to, from);
}

/* The input's feed from SOURCE, which is made on first use.  */

static struct phml_feed *
feed_from (const struct search *search, struct phml_quantity *source)
{
  struct phml_quantity *input = search->input;

  NCX_FOR_EACH (feed, input->feeds)
    if (feed->source == source)
      return feed;
  if (input->role == PHML_PARAMETER && source->role != PHML_PARAMETER
      && input->reduction != PHML_DEGREE)
    phml_fail (input->where,
               "the static parameter '%s' is fed by '%s', which changes",
               input->name, source->name);

  struct phml_feed *feed = NCX_NEW (struct phml_feed);
  feed->source = source;
  feed->identifier
      = ncx_arena_format ("%s_from_%s", input->identifier, source->identifier);
  convert_units (search->model, input, feed);
  if (search->leaves_instance)
    feed->first = ncx_arena_allocate ((input->module->kind->count + (size_t)1)
                                      * sizeof *feed->first);
  NCX_PUSH (input->feeds, feed);
  return feed;
}

static void
connect (const struct phml_model *model, struct phml_quantity *input)
{
  struct search search = { .model = model, .input = input };

  if (!find_port (input->module, input->port))
    phml_fail (input->where, "'%s' reads port %d, which does not exist",
               input->name, input->port);
  for (int i = 0;
       i == 0 || (search.leaves_instance && i < input->module->kind->count);
       i++)
    {
      find_sources (&search, i);
      for (int k = 0; k < search.found.count; k++)
        {
          struct source source = search.found.at[k];
          struct phml_feed *feed = feed_from (&search, source.quantity);
          NCX_PUSH (feed->from, source.instance);
        }
      NCX_FOR_EACH (feed, input->feeds)
        if (feed->first)
          feed->first[i + 1] = feed->from.count;
    }
  if (!input->feeds.count)
    phml_fail (input->where, "no edge brings a value to the input '%s'",
               input->name);
}

/* Is QUANTITY an input that always equals another quantity of its instance? */

static bool
only_repeats (const struct phml_quantity *quantity)
{
  if (quantity->feeds.count != 1)
    return false;
  const struct phml_feed *feed = quantity->feeds.at[0];
  return !feed->first && feed->conversion.scale == 1
         && feed->conversion.offset == 0 && quantity->reduction != PHML_DEGREE
         && !quantity->events[PHML_BEFORE] && !quantity->events[PHML_AFTER]
         && !quantity->overrides.count;
}

/* Most inputs only repeat, and need no storage.  Those on a cycle keep theirs,
   for the scheduler to report.  */

static void
find_holder (const struct phml_model *model, struct phml_quantity *quantity)
{
  struct phml_quantity *holder = quantity;

  for (int i = 0; i < model->quantities.count && only_repeats (holder); i++)
    holder = holder->feeds.at[0]->source;
  if (!only_repeats (holder))
    quantity->holder = holder;
}

void
phml_connect_inputs (struct phml_model *model)
{
  NCX_FOR_EACH (edge, model->edges)
    {
      check_end (edge, edge->tail, edge->tail_port, edge->head);
      check_end (edge, edge->head, edge->head_port, edge->tail);
    }
  NCX_FOR_EACH (quantity, model->quantities)
    if (quantity->port)
      connect (model, quantity);
  NCX_FOR_EACH (quantity, model->quantities)
    find_holder (model, quantity);
}
