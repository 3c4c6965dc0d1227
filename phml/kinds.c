/* Grouping modules into kinds, naming them, and binding the names in equations
   to quantities.  */

#include <ctype.h>
#include <string.h>

#include "phml/model.h"

struct phml_quantity *
phml_quantity_named (const struct phml_module *module, const char *name)
{
  NCX_FOR_EACH (quantity, module->quantities)
    if (strcmp (quantity->name, name) == 0)
      return quantity;
  return NULL;
}

struct phml_quantity *
phml_quantity_with_id (const struct phml_module *module, int id)
{
  NCX_FOR_EACH (quantity, module->quantities)
    if (quantity->id == id)
      return quantity;
  return NULL;
}

static struct phml_location
on_line (long line)
{
  return (struct phml_location){ line, NULL };
}

/* A C identifier that looks like NAME.  Its ending, TAG and NUMBER, keeps it
   apart from others, and from keywords and macros.  */

static const char *
make_identifier (const char *name, char tag, int number)
{
  char *identifier = (char *)ncx_arena_format (
      "%s%.40s_%c%d", isalpha ((unsigned char)*name) ? "" : "x", name, tag,
      number);
  for (char *c = identifier; *c; c++)
    if (!isalnum ((unsigned char)*c))
      *c = '_';
  return identifier;
}

/* The module that NODE stands for, which must not be an instance.  */

static struct phml_module *
module_of (const struct phml_node *node, struct phml_location where)
{
  if (!node->module || node->instance != PHML_EVERY_INSTANCE)
    phml_fail (where, "there is no module with the id '%s'", node->id);
  return node->module;
}

static void
make_template_kinds (const struct phml_model *model)
{
  NCX_FOR_EACH (template, model->templates)
    {
      struct phml_module *root
          = module_of (template->root, on_line (template->line));
      if (!root->kind)
        root->kind = NCX_NEW (struct phml_kind);
      root->kind->root = root;
    }
  NCX_FOR_EACH (instance, model->instances)
    {
      struct phml_location where = on_line (instance->line);
      if (!instance->of->root)
        phml_fail (where, "there is no template with the id '%s'",
                   instance->of->id);
      if (instance->node->module)
        phml_fail (where, "this instance's module-id is used twice");
      struct phml_module *root = instance->of->root->module;
      instance->node->module = root;
      instance->node->instance = root->kind->count++;
      NCX_PUSH (root->kind->instances, instance);
    }
}

/* MODULE's name; followed by #2, #3... if earlier siblings have it too.  */

static const char *
distinct_name (const struct phml_model *model,
               const struct phml_module *module)
{
  int count = 1;
  for (struct phml_module **other = model->modules.at; *other != module;
       other++)
    count += (*other)->parent == module->parent
             && (*other)->is_in_template == module->is_in_template
             && strcmp ((*other)->name, module->name) == 0;
  return count == 1 ? module->name
                    : ncx_arena_format ("%s#%d", module->name, count);
}

/* Give MODULE, and first its capsules, a kind and a path.  PLAIN is the kind
   outside templates, and DEPTH the number of capsules climbed so far.  */

static void
place_module (const struct phml_model *model, struct phml_module *module,
              struct phml_kind *plain, int depth)
{
  if (module->path)
    return;
  if (depth > model->modules.count)
    phml_fail (module->where, "it is inside itself");

  struct phml_kind *around = plain;
  const char *path = "";
  if (module->parent)
    {
      struct phml_module *parent = module_of (module->parent, module->where);
      place_module (model, parent, plain, depth + 1);
      around = parent->kind;
      path = parent->path;
    }

  if (module->kind)
    {
      if (around && around->count && around != plain && module->kind->count)
        phml_fail (module->where, "templates in templates are not supported");
      module->kind->prefix = path;
      module->path = "";
      return;
    }
  module->kind = module->is_in_template && around == plain ? NULL : around;
  module->path
      = ncx_arena_format ("%s%s/", path, distinct_name (model, module));
}

static void
bind_names (struct phml_model *model, const struct phml_module *module,
            struct phml_expression *expression)
{
  if (!expression)
    return;
  for (int i = 0; i < 3; i++)
    bind_names (model, module, expression->operands[i]);

  struct phml_location where = { expression->line, module->name };
  if (expression->form == PHML_NAME)
    {
      expression->quantity = phml_quantity_named (module, expression->name);
      if (!expression->quantity)
        phml_fail (where, "there is no quantity '%s'", expression->name);
    }
  else if (expression->form == PHML_DELAY)
    {
      struct phml_quantity *delayed = expression->operands[0]->quantity;
      if (delayed->max_delay <= 0)
        phml_fail (where, "'%s' is delayed, but has no <max-delay>",
                   delayed->name);
      delayed->is_delayed = true;
      NCX_PUSH (model->delays, expression);
    }
}

static void
add_quantity (struct phml_model *model, struct phml_quantity *quantity)
{
  struct phml_module *module = quantity->module;
  struct phml_kind *kind = module->kind;

  if (!kind->identifier)
    {
      kind->identifier = make_identifier (
          kind->root ? kind->root->name : "model", 'k', model->kinds.count);
      NCX_PUSH (model->kinds, kind);
    }
  quantity->index = model->quantities.count;
  quantity->identifier
      = make_identifier (quantity->name, 'q', quantity->index);
  quantity->holder = quantity;
  NCX_PUSH (model->quantities, quantity);
  NCX_PUSH (kind->quantities, quantity);

  bind_names (model, module, quantity->value);
  bind_names (model, module, quantity->rate);
  bind_names (model, module, quantity->events[PHML_BEFORE]);
  bind_names (model, module, quantity->events[PHML_AFTER]);
}

static void
add_override (const struct phml_override *override)
{
  const struct phml_module *module
      = module_of (override->module, on_line (override->line));
  struct phml_location where = { override->line, module->name };
  struct phml_quantity *quantity
      = phml_quantity_with_id (module, override->quantity);

  if (module->kind != override->instance->module->kind)
    phml_fail (where, "the module is not in this instance's template");
  if (!quantity)
    phml_fail (where, "there is no quantity with the id %d",
               override->quantity);
  if (quantity->role == PHML_VARIABLE)
    phml_fail (where, "an instance cannot set the variable '%s'",
               quantity->name);
  NCX_PUSH (quantity->overrides,
            (struct phml_instance_value){ override->instance->instance,
                                          override->value });
}

void
phml_find_kinds (struct phml_model *model)
{
  struct phml_kind *plain = NCX_NEW (struct phml_kind);
  plain->count = 1;
  plain->prefix = "";

  make_template_kinds (model);
  NCX_FOR_EACH (module, model->modules)
    {
      place_module (model, module, plain, 0);
      if (module->kind && module->kind->count)
        NCX_FOR_EACH (quantity, module->quantities)
          add_quantity (model, quantity);
    }
  for (int i = 0; i < model->overrides.count; i++)
    add_override (&model->overrides.at[i]);
  if (!model->quantities.count)
    phml_fail (on_line (0), "the model has no quantities to simulate");
}
