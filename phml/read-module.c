/* An equation belongs to the quantity on its left, in whichever quantity's
   element it stands.  So all quantities are declared before any is defined. */

#include "phml/read-module.h"

#include <string.h>

#include "phml/mathml.h"

static const char *const role_names[]
    = { [PHML_PARAMETER] = "static-parameter",
        [PHML_STATE] = "state",
        [PHML_VARIABLE] = "variable-parameter",
        NULL };

static const char *const reduction_names[] = { [PHML_ONE_OR_SUM] = "",
                                               [PHML_SUM] = "sum",
                                               [PHML_MAX] = "max",
                                               [PHML_MIN] = "min",
                                               [PHML_MEAN] = "mean",
                                               [PHML_DEGREE] = "degree",
                                               NULL };

static const char *const event_names[]
    = { [PHML_BEFORE] = "before", [PHML_AFTER] = "after", NULL };

/* The position in NAMES of the value of ELEMENT's ATTRIBUTE.  */

static int
read_keyword (const xmlNode *element, const char *attribute,
              const char *const *names)
{
  for (int i = 0; names[i]; i++)
    if (phml_xml_attribute_is (element, attribute, names[i]))
      return i;
  phml_fail (phml_xml_where (element), "<%s> with %s=\"%s\" is not supported",
             element->name, attribute,
             phml_xml_attribute (element, attribute));
}

int
phml_read_unit_id (const xmlNode *element)
{
  return *phml_xml_attribute (element, "unit-id")
             ? phml_xml_id (element, "unit-id")
             : PHML_NO_UNIT;
}

static void
read_port (const xmlNode *element, struct phml_module *module)
{
  static const char shown[] = "ref-physical-quantity-id";
  struct phml_port port = { .id = phml_xml_id (element, "port-id") };

  if (phml_xml_attribute_is (element, "direction", "out")
      && *phml_xml_attribute (element, shown))
    port.quantity = phml_xml_id (element, shown);
  NCX_PUSH (module->ports, port);
}

/* A morphology is only a shape for editors to draw.  */

static bool
has_value (const xmlNode *quantity)
{
  return !phml_xml_attribute_is (quantity, "type", "morphology");
}

static void
declare_quantity (const xmlNode *element, struct phml_module *module)
{
  struct phml_quantity *quantity = NCX_NEW (struct phml_quantity);
  quantity->module = module;
  quantity->where = phml_xml_where (element);
  quantity->id = phml_xml_id (element, "physical-quantity-id");
  quantity->name = phml_xml_text (phml_xml_required_child (element, "name"));
  quantity->role = read_keyword (element, "type", role_names);
  quantity->unit = phml_read_unit_id (phml_xml_child (
      phml_xml_child (element, "value-type-set"), "value-type"));

  const xmlNode *max_delay = phml_xml_child (element, "max-delay");
  if (*phml_xml_text (max_delay))
    quantity->max_delay
        = phml_xml_number (max_delay, phml_xml_text (max_delay));

  const xmlNode *dimension = phml_xml_child (element, "dimension");
  if (dimension && !phml_xml_attribute_is (dimension, "type", "scalar"))
    phml_fail (phml_xml_where (dimension),
               "vectors and matrices are not supported: '%s'", quantity->name);
  if (!*quantity->name)
    phml_fail (quantity->where, "a quantity has no name");
  if (phml_quantity_named (module, quantity->name)
      || phml_quantity_with_id (module, quantity->id))
    phml_fail (quantity->where, "the name or the id of '%s' is used twice",
               quantity->name);
  NCX_PUSH (module->quantities, quantity);
}

/* Read the equation in DEFINITION into *EQUATION, and return its target.  */

static struct phml_quantity *
read_equation (const xmlNode *definition, const struct phml_module *module,
               struct phml_equation *equation)
{
  *equation = phml_read_equation (definition);
  struct phml_quantity *target
      = phml_quantity_named (module, equation->target);
  if (!target)
    phml_fail (phml_xml_where (definition), "there is no quantity '%s'",
               equation->target);
  return target;
}

/* Store EQUATION in SLOT, where one with IS_RATE is wanted.  */

static void
store (const xmlNode *definition, struct phml_equation equation, bool is_rate,
       struct phml_expression **slot)
{
  struct phml_location where = phml_xml_where (definition);

  if (equation.is_rate != is_rate)
    phml_fail (where,
               is_rate ? "the state '%s' needs a differential equation"
                       : "'%s' cannot have a differential equation here",
               equation.target);
  if (*slot)
    phml_fail (where, "'%s' has two equations", equation.target);
  *slot = equation.value;
}

/* Editors leave empty definitions behind.  */

static bool
has_equation (const xmlNode *definition)
{
  return phml_xml_child (definition, "case-set")
         || phml_xml_child (phml_xml_child (definition, "math"), NULL);
}

static void
read_definition (const xmlNode *definition, struct phml_quantity *quantity)
{
  struct phml_location where = phml_xml_where (definition);

  if (phml_xml_attribute_is (definition, "type", "sde")
      || phml_xml_attribute_is (definition, "sub-type", "Wiener-process"))
    phml_fail (where, "stochastic equations are not supported: '%s'",
               quantity->name);
  if (phml_xml_attribute_is (definition, "type", "graph"))
    phml_fail (where, "state graphs are not supported: '%s'", quantity->name);

  const xmlNode *reference = phml_xml_child (definition, "reference");
  if (has_equation (definition))
    {
      struct phml_equation equation;
      struct phml_quantity *target
          = read_equation (definition, quantity->module, &equation);
      bool is_state = target->role == PHML_STATE;
      store (definition, equation, is_state,
             is_state ? &target->rate : &target->value);
    }
  else if (reference)
    {
      quantity->port = phml_xml_id (reference, "port-id");
      if (quantity->role == PHML_STATE)
        quantity->role = PHML_VARIABLE;
    }
}

/* An <extra-implementation> is an event, or says how inputs are combined.  */

static void
read_extra (const xmlNode *extra, struct phml_quantity *quantity)
{
  const xmlNode *definition = phml_xml_required_child (extra, "definition");

  if (phml_xml_attribute_is (extra, "type", "instantaneous")
      || has_equation (definition))
    {
      struct phml_equation equation;
      struct phml_quantity *target
          = read_equation (definition, quantity->module, &equation);
      store (definition, equation, false,
             &target->events[read_keyword (extra, "order", event_names)]);
    }
  else if (phml_xml_attribute_is (definition, "type", "reduction"))
    quantity->reduction
        = read_keyword (definition, "sub-type", reduction_names);
}

static void
read_initial_value (const xmlNode *definition,
                    const struct phml_module *module)
{
  struct phml_equation equation;
  struct phml_quantity *target = read_equation (definition, module, &equation);

  if (target->role != PHML_STATE)
    phml_fail (phml_xml_where (definition),
               "'%s' has an initial value, but is not a state", target->name);
  store (definition, equation, false, &target->value);
}

static void
define_quantity (const xmlNode *element, struct phml_quantity *quantity)
{
  const xmlNode *implementation = phml_xml_child (element, "implementation");

  PHML_FOR_EACH_CHILD (part, implementation, NULL)
    if (phml_xml_is (part, "definition"))
      read_definition (part, quantity);
    else if (phml_xml_is (part, "extra-implementation"))
      read_extra (part, quantity);
    else if (phml_xml_is (part, "bridge"))
      phml_fail (phml_xml_where (part), "the SBML bridge is not supported");

  const xmlNode *initial = phml_xml_child (
      phml_xml_child (element, "initial-value"), "definition");
  if (has_equation (initial))
    read_initial_value (initial, quantity->module);
}

static void
check_quantity (const struct phml_quantity *quantity)
{
  bool is_state = quantity->role == PHML_STATE;

  if (is_state ? !quantity->rate : !quantity->value && !quantity->port)
    phml_fail (quantity->where, "'%s' has no equation", quantity->name);
  if (is_state && !quantity->value)
    phml_fail (quantity->where, "the state '%s' has no initial value",
               quantity->name);
  if (quantity->value && quantity->port)
    phml_fail (quantity->where, "'%s' has both an equation and a port",
               quantity->name);
}

void
phml_read_module_contents (const xmlNode *element, struct phml_module *module)
{
  const xmlNode *import = phml_xml_child (element, "import");
  if (import)
    phml_fail (phml_xml_where (import), "the SBML bridge is not supported");

  PHML_FOR_EACH_CHILD (port, phml_xml_child (element, "port-set"), "port")
    read_port (port, module);

  const xmlNode *set = phml_xml_child (element, "physical-quantity-set");
  PHML_FOR_EACH_CHILD (quantity, set, "physical-quantity")
    if (has_value (quantity))
      declare_quantity (quantity, module);
  int defined = 0;
  PHML_FOR_EACH_CHILD (quantity, set, "physical-quantity")
    if (has_value (quantity))
      define_quantity (quantity, module->quantities.at[defined++]);
  NCX_FOR_EACH (quantity, module->quantities)
    check_quantity (quantity);
}
