/* The model's data.  Whatever grows with the instances is a string that the
   program reads at its start: a compiler takes far longer over an initialiser.
   Runs of instances with like edges share a line, so a regular mesh takes
   little room.  program/model.h describes the formats.  */

#include "phml/write.h"

static void
write_structure (const struct phml_model *model, const struct phml_kind *kind)
{
  printf ("\nstruct %s\n{\n", kind->identifier);
  NCX_FOR_EACH (quantity, kind->quantities)
    if (quantity->holder == quantity)
      printf ("  double %s;\n", quantity->identifier);
  NCX_FOR_EACH (quantity, kind->quantities)
    if (quantity->rate && model->uses_runge_kutta)
      printf ("  struct runge_kutta %s_stages;\n", quantity->identifier);
  printf ("};\n\nstatic struct %s *%s;\n", kind->identifier,
          phml_instances (kind));
}

void
phml_write_declarations (const struct phml_model *model)
{
  NCX_FOR_EACH (kind, model->kinds)
    write_structure (model, kind);
  NCX_FOR_EACH (quantity, model->quantities)
    {
      if (quantity->is_delayed)
        printf ("static struct history %s_history;\n", quantity->identifier);
      NCX_FOR_EACH (feed, quantity->feeds)
        if (feed->first)
          printf ("static struct edges %s;\n", feed->identifier);
    }
  for (int phase = 0; phase < PHML_PHASES; phase++)
    NCX_FOR_EACH (pass, model->passes[phase])
      if (!pass->kind)
        printf ("static int *%s_order;\n", pass->identifier);
}

static void
write_quantities (const struct phml_model *model, const struct phml_kind *kind)
{
  static const char *const roles[] = { [PHML_PARAMETER] = "PARAMETER",
                                       [PHML_STATE] = "STATE",
                                       [PHML_VARIABLE] = "VARIABLE" };

  printf ("\nstatic const struct quantity %s_quantities[] = {\n",
          kind->identifier);
  NCX_FOR_EACH (quantity, kind->quantities)
    printf ("  { \"%s%s\", \"%s\",\n    offsetof (struct %s, %s), %s, %d },\n",
            phml_escape (quantity->module->path), phml_escape (quantity->name),
            phml_escape (phml_unit_name (model, quantity->unit)),
            kind->identifier, quantity->holder->identifier,
            quantity->holder == quantity ? roles[quantity->role] : "COPY",
            quantity->order);
  printf ("};\n");
}

static void
write_labels (const struct phml_kind *kind)
{
  bool any = false;
  NCX_FOR_EACH (instance, kind->instances)
    any |= instance->label != NULL;

  if (!any)
    printf (" NULL");
  else
    NCX_FOR_EACH (instance, kind->instances)
      printf ("\n    \"%s\\0\"",
              instance->label ? phml_escape (instance->label) : "");
}

static void
write_kinds (const struct phml_model *model)
{
  NCX_FOR_EACH (kind, model->kinds)
    write_quantities (model, kind);
  printf ("\nstatic struct kind kinds[] = {\n");
  NCX_FOR_EACH (kind, model->kinds)
    {
      printf ("  { \"%s\", ", phml_escape (kind->prefix));
      if (kind->root)
        printf ("\"%s\",", phml_escape (kind->root->name));
      else
        printf ("NULL,");
      write_labels (kind);
      printf (",\n    %d, sizeof (struct %s), %s_quantities, %d, NULL },\n",
              kind->count, kind->identifier, kind->identifier,
              kind->quantities.count);
    }
  printf ("};\n");
}

/* Does instance I have the sources of the one before it, each plus SHIFT?  */

static bool
continues_run (const struct phml_feed *feed, int i, int shift)
{
  int degree = feed->first[i + 1] - feed->first[i];

  if (degree != feed->first[i] - feed->first[i - 1])
    return false;
  for (int k = feed->first[i]; k < feed->first[i + 1]; k++)
    if (feed->from.at[k] != feed->from.at[k - degree] + shift)
      return false;
  return true;
}

static void
write_edges (const struct phml_feed *feed, int count)
{
  bool is_relative = feed->source->module->kind->count > 1;

  printf ("  %s = read_edges (", feed->identifier);
  for (int i = 0, end = 1; i < count; i = end++)
    {
      while (end < count && continues_run (feed, end, is_relative))
        end++;
      printf ("\n    \"%d %d", end - i, feed->first[i + 1] - feed->first[i]);
      for (int k = feed->first[i]; k < feed->first[i + 1]; k++)
        printf (" %d", feed->from.at[k] - (is_relative ? i : 0));
      printf ("\\n\"");
    }
  printf (",\n    %d, %d, %s);\n", count, feed->from.count,
          is_relative ? "true" : "false");
}

static void
write_chain_order (const struct phml_pass *pass)
{
  printf ("  %s_order = read_numbers (\n    \"", pass->identifier);
  for (int k = 0; k < pass->chain.count; k++)
    printf ("%d %d %s", pass->chain.at[k].equation, pass->chain.at[k].instance,
            k % 8 == 7 ? "\"\n    \"" : "");
  printf ("\",\n    2 * (size_t)%d);\n", pass->chain.count);
}

static void
write_create (const struct phml_model *model)
{
  printf ("\nstatic void\ncreate (double dt)\n{\n");
  NCX_FOR_EACH (kind, model->kinds)
    printf ("  %s = new_instances (&kinds[%d]);\n", phml_instances (kind),
            kind_index);
  NCX_FOR_EACH (quantity, model->quantities)
    {
      int count = quantity->module->kind->count;
      if (quantity->is_delayed)
        printf ("  %s_history = new_history (%d, %s, dt);\n",
                quantity->identifier, count, phml_real (quantity->max_delay));
      NCX_FOR_EACH (feed, quantity->feeds)
        if (feed->first)
          write_edges (feed, count);
    }
  for (int phase = 0; phase < PHML_PHASES; phase++)
    NCX_FOR_EACH (pass, model->passes[phase])
      if (!pass->kind)
        write_chain_order (pass);
  printf ("}\n");
}

static void
write_override (const struct phml_model *model)
{
  printf ("\nstatic void\noverride (void)\n{\n");
  NCX_FOR_EACH (kind, model->kinds)
    NCX_FOR_EACH (quantity, kind->quantities)
      if (quantity->overrides.count)
        {
          printf ("  read_values (");
          for (int i = 0; i < quantity->overrides.count; i++)
            printf ("\n    \"%d %s\\n\"", quantity->overrides.at[i].instance,
                    phml_real (quantity->overrides.at[i].value));
          printf (",\n    &kinds[%d], offsetof (struct %s, %s));\n",
                  kind_index, kind->identifier, quantity->identifier);
        }
  printf ("}\n");
}

void
phml_write_tables (const struct phml_model *model)
{
  write_kinds (model);
  write_create (model);
  write_override (model);
}
