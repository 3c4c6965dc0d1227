/* Reading the parts of a model: its settings, units, modules, edges, templates
   and instances.  They may come in any order, so an id gets its record when it
   is first mentioned, and later steps check that it was defined.  */

#include <math.h>
#include <search.h>
#include <string.h>

#include "phml/mathml.h"
#include "phml/read-module.h"

static void *nodes, *templates; /* Trees for tsearch.  */

/* Ids are UUIDs, in either case.  Each record starts with its id.  */

static int
compare_ids (const void *a, const void *b)
{
  return strcasecmp (*(const char *const *)a, *(const char *const *)b);
}

/* The record in TREE for the id that is ELEMENT's ATTRIBUTE.  A new one has
   SIZE bytes.  */

static void *
intern (void **tree, const xmlNode *element, const char *attribute,
        size_t size)
{
  const char *id = phml_xml_attribute (element, attribute);
  if (!*id)
    phml_fail (phml_xml_where (element), "<%s> lacks its %s", element->name,
               attribute);

  void **entry = tsearch (&id, tree, compare_ids);
  if (!entry)
    phml_fail (phml_xml_where (element), "out of memory");
  if (*entry == &id)
    {
      *entry = ncx_arena_allocate (size);
      *(const char **)*entry = ncx_arena_format ("%s", id);
    }
  return *entry;
}

static struct phml_node *
node_of (const xmlNode *element, const char *attribute)
{
  return intern (&nodes, element, attribute, sizeof (struct phml_node));
}

static struct phml_template *
template_of (const xmlNode *element)
{
  return intern (&templates, element, "template-id",
                 sizeof (struct phml_template));
}

/* Read the time in ELEMENT, if there is one, into *TIME.  */

static bool
read_time (const xmlNode *element, double *time)
{
  const char *text = phml_xml_text (element);

  if (*text && (*time = phml_xml_number (element, text)) <= 0)
    phml_fail (phml_xml_where (element), "<%s> must be above 0",
               element->name);
  return *text;
}

static void
read_settings (const xmlNode *element, struct phml_model *model)
{
  const xmlNode *steps = phml_xml_child (element, "time-discretization");
  read_time (phml_xml_child (steps, "step"), &model->step);
  model->time_unit = phml_read_unit_id (steps);

  const xmlNode *span = phml_xml_child (element, "simulation-time-span");
  if (read_time (span, &model->length))
    model->length_unit = phml_read_unit_id (span);

  const xmlNode *method
      = phml_xml_child (phml_xml_child (element, "algorithm"), "integration");
  const char *name = phml_xml_attribute (method, "name");
  if (strcmp (name, "euler-maruyama") == 0)
    phml_fail (phml_xml_where (method),
               "stochastic equations are not supported: '%s'", name);
  if (strcmp (name, "euler") == 0)
    model->uses_runge_kutta = false;
  else if (*name && strcmp (name, "4th-rungekutta") != 0)
    phml_fail (phml_xml_where (method),
               "the method '%s' is not supported; use 'euler' or "
               "'4th-rungekutta'",
               name);
}

static double
read_prefix (const xmlNode *factor)
{
  static const struct
  {
    const char *name;
    double value;
  } prefixes[] = { { "yotta", 1e24 },  { "zetta", 1e21 }, { "exa", 1e18 },
                   { "peta", 1e15 },   { "tera", 1e12 },  { "giga", 1e9 },
                   { "mega", 1e6 },    { "kilo", 1e3 },   { "hecto", 1e2 },
                   { "deca", 1e1 },    { "deka", 1e1 },   { "", 1 },
                   { "deci", 1e-1 },   { "centi", 1e-2 }, { "milli", 1e-3 },
                   { "micro", 1e-6 },  { "nano", 1e-9 },  { "pico", 1e-12 },
                   { "femto", 1e-15 }, { "atto", 1e-18 }, { "zepto", 1e-21 },
                   { "yocto", 1e-24 } };
  const char *name = phml_xml_attribute (factor, "prefix");

  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strcmp (name, prefixes[i].name) == 0)
      return prefixes[i].value;
  return pow (10, phml_xml_number (factor, name));
}

static double
attribute_or (const xmlNode *element, const char *attribute, double otherwise)
{
  const char *text = phml_xml_attribute (element, attribute);
  return *text ? phml_xml_number (element, text) : otherwise;
}

static void
read_unit (const xmlNode *element, struct phml_model *model)
{
  struct phml_unit *unit = NCX_NEW (struct phml_unit);
  unit->id = phml_xml_id (element, "unit-id");
  unit->name = phml_xml_text (phml_xml_child (element, "name"));
  unit->where = phml_xml_where (element);
  PHML_FOR_EACH_CHILD (factor, element, "element")
    NCX_PUSH (unit->factors,
              (struct phml_unit_factor){
                  phml_xml_id (factor, "unit-id"), read_prefix (factor),
                  attribute_or (factor, "exponent", 1),
                  attribute_or (factor, "multiplier", 1),
                  attribute_or (factor, "offset", 0) });
  NCX_PUSH (model->units, unit);
}

static void
read_module (const xmlNode *element, struct phml_model *model)
{
  const xmlNode *property = phml_xml_required_child (element, "property");
  struct phml_module *module = NCX_NEW (struct phml_module);
  module->name = phml_xml_text (phml_xml_child (property, "name"));
  if (!*module->name)
    phml_fail (phml_xml_where (element), "a module has no name");
  phml_xml_module = module->name;
  module->where = phml_xml_where (element);

  module->node = node_of (element, "module-id");
  if (module->node->module)
    phml_fail (module->where, "its module-id is used twice");
  module->node->module = module;
  module->node->instance = PHML_EVERY_INSTANCE;

  const xmlNode *capsulation = phml_xml_child (property, "capsulation");
  if (phml_xml_attribute_is (capsulation, "state", "true"))
    module->parent = node_of (
        phml_xml_required_child (capsulation, "capsulated-by"), "module-id");
  module->is_in_template = phml_xml_attribute_is (
      phml_xml_child (property, "template"), "state", "true");

  phml_read_module_contents (element, module);
  NCX_PUSH (model->modules, module);
  phml_xml_module = NULL;
}

static void
read_edge (const xmlNode *element, struct phml_model *model)
{
  /* These only draw the model's structure, and carry no values.  */
  if (phml_xml_attribute_is (element, "type", "capsular")
      || phml_xml_attribute_is (element, "type", "structural"))
    return;

  const xmlNode *tail = phml_xml_required_child (element, "tail");
  const xmlNode *head = phml_xml_required_child (element, "head");
  struct phml_edge *edge = NCX_NEW (struct phml_edge);
  *edge = (struct phml_edge){ .tail = node_of (tail, "module-id"),
                              .head = node_of (head, "module-id"),
                              .tail_port = phml_xml_id (tail, "port-id"),
                              .head_port = phml_xml_id (head, "port-id"),
                              .line = xmlGetLineNo (element) };
  edge->next = edge->head->inbound;
  edge->head->inbound = edge;
  NCX_PUSH (model->edges, edge);
}

static void
read_template (const xmlNode *element, struct phml_model *model)
{
  struct phml_template *template = template_of (element);
  if (template->root)
    phml_fail (phml_xml_where (element), "this template-id is used twice");
  template->root = node_of (element, "ref-module-id");
  template->line = xmlGetLineNo (element);
  NCX_PUSH (model->templates, template);
}

/* The number that an instance gives a parameter, or a state at the start.  */

static double
read_override_value (const xmlNode *target)
{
  const xmlNode *holder = phml_xml_child (target, "initial-value");
  if (!holder)
    holder = phml_xml_required_child (target, "implementation");

  const void *mark = ncx_arena_mark ();
  struct phml_equation equation
      = phml_read_equation (phml_xml_required_child (holder, "definition"));
  const struct phml_expression *value = equation.value;
  bool is_negated = value->op && strcmp (value->op->before, "-") == 0;
  if (is_negated)
    value = value->operands[0];
  if (value->form != PHML_NUMBER || equation.is_rate)
    phml_fail (phml_xml_where (holder),
               "an instance can only set '%s' to a number", equation.target);
  double number = is_negated ? -value->number : value->number;
  ncx_arena_rewind (mark);
  return number;
}

static void
read_instance (const xmlNode *element, struct phml_model *model)
{
  struct phml_instance *instance = NCX_NEW (struct phml_instance);
  const char *label = phml_xml_attribute (element, "label");
  instance->node = node_of (element, "module-id");
  instance->of
      = template_of (phml_xml_required_child (element, "instance-of"));
  instance->label = *label ? ncx_arena_format ("%s", label) : NULL;
  instance->line = xmlGetLineNo (element);
  NCX_PUSH (model->instances, instance);

  const xmlNode *modules = phml_xml_child (element, "target-module-set");
  PHML_FOR_EACH_CHILD (module, modules, "target-module")
    PHML_FOR_EACH_CHILD (
        target, phml_xml_child (module, "target-physical-quantity-set"),
        "target-physical-quantity")
      {
        struct phml_override override
            = { instance->node, node_of (module, "module-id"),
                phml_xml_id (target, "physical-quantity-id"),
                read_override_value (target), xmlGetLineNo (target) };
        NCX_PUSH (model->overrides, override);
      }
}

static void
read_part (const xmlNode *element, struct phml_model *model)
{
  if (phml_xml_is (element, "edge"))
    read_edge (element, model);
  else if (phml_xml_is (element, "instance"))
    read_instance (element, model);
  else if (phml_xml_is (element, "module"))
    read_module (element, model);
  else if (phml_xml_is (element, "template"))
    read_template (element, model);
  else if (phml_xml_is (element, "unit"))
    read_unit (element, model);
  else if (phml_xml_is (element, "numerical-configuration"))
    read_settings (element, model);
}

void
phml_read (struct phml_model *model)
{
  /* Flint's defaults.  */
  *model = (struct phml_model){ .uses_runge_kutta = true,
                                .step = 0.01,
                                .length = 100,
                                .time_unit = PHML_NO_UNIT,
                                .length_unit = PHML_NO_UNIT };
  phml_xml_stream (read_part, model);

  struct phml_conversion conversion;
  phml_convert (model, model->length_unit, model->time_unit, &conversion);
  model->length *= conversion.scale;
}
