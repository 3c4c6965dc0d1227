/* The program: the fixed text of program/, and between its two halves the
   model's functions and its time loop.  A step goes as in Flint:

       remember the values that are delayed
       events `before'; read again the inputs that they change
       for each stage of the method:
         move the states, by rates computed from the stored values
         compute the variables, pass by pass
       events `after', likewise

   The events of one moment all see the values from before any of them.  */

#include "phml/write.h"

/* The text of program/, from local.am.  */
extern const char phml_first_half[], phml_second_half[];

static const char *const event_names[]
    = { [PHML_BEFORE] = "events_before", [PHML_AFTER] = "events_after" };

static const char *
function_of (const struct phml_kind *kind, const char *job)
{
  return ncx_arena_format ("%s_%s", kind->identifier, job);
}

/* Functions for one instance.  */

static void
open_function (const struct phml_kind *kind, const char *name,
               const char *more)
{
  phml_put (
      "\nstatic inline void\n%s (int i, double t, double dt, long step%s)"
      "\n{\n  struct %s *m = &%s[i];\n\n",
      name, more, kind->identifier, phml_instances (kind));
}

static bool
has_states (const struct phml_kind *kind)
{
  NCX_FOR_EACH (quantity, kind->quantities)
    if (quantity->rate)
      return true;
  return false;
}

static bool
has_events (const struct phml_kind *kind, enum phml_phase phase)
{
  NCX_FOR_EACH (quantity, kind->quantities)
    if (quantity->events[phase])
      return true;
  return false;
}

static void
write_integrator (const struct phml_model *model, const struct phml_kind *kind)
{
  open_function (kind, function_of (kind, "states"),
                 model->uses_runge_kutta ? ", int stage" : "");
  NCX_FOR_EACH (state, kind->quantities)
    if (state->rate)
      {
        phml_put ("  double %s_rate = ", state->identifier);
        phml_write_value (state->rate, PHML_STEP, "0");
        phml_put (";\n");
      }
  phml_put ("\n");
  NCX_FOR_EACH (state, kind->quantities)
    {
      const char *x = state->identifier;
      if (state->rate && model->uses_runge_kutta)
        phml_put ("  m->%s = runge_kutta (&m->%s_stages, stage,\n"
                  "        m->%s, dt * %s_rate);\n",
                  x, x, x, x);
      else if (state->rate)
        phml_put ("  m->%s += dt * %s_rate;\n", x, x);
    }
  phml_put ("}\n");
}

static void
write_events (const struct phml_kind *kind, enum phml_phase phase)
{
  open_function (kind, function_of (kind, event_names[phase]), "");
  NCX_FOR_EACH (quantity, kind->quantities)
    if (quantity->events[phase])
      {
        phml_put ("  double %s = ", quantity->identifier);
        phml_write_value (quantity->events[phase], phase,
                          ncx_arena_format ("m->%s", quantity->identifier));
        phml_put (";\n");
      }
  phml_put ("\n");
  NCX_FOR_EACH (quantity, kind->quantities)
    if (quantity->events[phase])
      phml_put ("  m->%s = %s;\n", quantity->identifier, quantity->identifier);
  phml_put ("}\n");
}

static void
write_pass (const struct phml_model *model, const struct phml_pass *pass,
            enum phml_phase phase)
{
  open_function (pass->kind, pass->identifier, "");
  NCX_FOR_EACH (quantity, pass->equations)
    {
      phml_write_assignment (quantity, phase, "  ");
      if (phase == PHML_START && quantity->rate && model->uses_runge_kutta)
        phml_put ("  m->%s_stages = (struct runge_kutta){ 0, 0, 0, 0 };\n",
                  quantity->identifier);
    }
  phml_put ("}\n");
}

/* A chain's function computes one EQUATION of one instance.  */

static void
write_chain (const struct phml_pass *pass, enum phml_phase phase)
{
  phml_put ("\nstatic inline void\n%s (int i, double t, double dt, long step, "
            "int equation)\n{\n",
            pass->identifier);
  NCX_FOR_EACH (quantity, pass->equations)
    {
      const struct phml_kind *kind = quantity->module->kind;
      phml_put (
          "  %sif (equation == %d)\n    {\n      struct %s *m = &%s[i];\n",
          quantity_index ? "else " : "", quantity_index, kind->identifier,
          phml_instances (kind));
      phml_write_assignment (quantity, phase, "      ");
      phml_put ("    }\n");
    }
  phml_put ("}\n");
}

static void
write_functions (const struct phml_model *model)
{
  NCX_FOR_EACH (kind, model->kinds)
    {
      if (has_states (kind))
        write_integrator (model, kind);
      for (enum phml_phase phase = PHML_BEFORE; phase <= PHML_AFTER; phase++)
        if (has_events (kind, phase))
          write_events (kind, phase);
    }
  for (enum phml_phase phase = 0; phase < PHML_PHASES; phase++)
    NCX_FOR_EACH (pass, model->passes[phase])
      if (!pass->kind)
        write_chain (pass, phase);
      else if (pass->equations.count)
        write_pass (model, pass, phase);
}

/* Loops over instances.  */

struct call
{
  const char *function; /* Or NULL, for no call.  */
  const char *time, *more;
};

/* Make the calls FIRST and SECOND for each instance of KIND.  */

static void
write_loop (int indent, const struct phml_kind *kind, struct call first,
            struct call second)
{
  bool is_loop = kind->count > 1;
  bool has_braces = is_loop && first.function && second.function;

  if (is_loop)
    phml_put ("%*sfor (int i = 0; i < %d; i++)\n", indent, "", kind->count);
  if (has_braces)
    phml_put ("%*s{\n", indent + 2, "");
  for (struct call *call = (struct call[]){ first, second }, *end = call + 2;
       call < end; call++)
    if (call->function)
      phml_put ("%*s%s (%s, %s, dt, step%s);\n",
                indent + 2 * is_loop + 2 * has_braces, "", call->function,
                is_loop ? "i" : "0", call->time, call->more);
  if (has_braces)
    phml_put ("%*s}\n", indent + 2, "");
}

/* The passes of PHASE, at TIME.  */

static void
write_passes (const struct phml_model *model, int indent,
              enum phml_phase phase, const char *time)
{
  NCX_FOR_EACH (pass, model->passes[phase])
    {
      const char *name = pass->identifier;
      if (!pass->kind)
        {
          phml_put (
              "%*sfor (long k = 0; k < %d; k++)\n%*s  %s (%s_order[2 * k "
              "+ 1], %s, dt, step, %s_order[2 * k]);\n",
              indent, "", pass->chain.count, indent, "", name, name, time,
              name);
          continue;
        }
      struct call states
          = { NULL, "t", model->uses_runge_kutta ? ", stage" : "" };
      if (phase == PHML_STEP && pass->level == 0 && has_states (pass->kind))
        states.function = function_of (pass->kind, "states");
      write_loop (
          indent, pass->kind, states,
          (struct call){ pass->equations.count ? name : NULL, time, "" });
    }
}

static void
write_event_loops (const struct phml_model *model, enum phml_phase phase)
{
  NCX_FOR_EACH (kind, model->kinds)
    if (has_events (kind, phase))
      write_loop (
          6, kind, (struct call){ 0 },
          (struct call){ function_of (kind, event_names[phase]), "t", "" });
  write_passes (model, 6, phase, "t");
}

static bool
is_constant (const struct phml_expression *expression)
{
  if (!expression)
    return true;
  if (expression->form == PHML_NAME)
    return expression->quantity->role == PHML_PARAMETER;
  return expression->form != PHML_TIME && is_constant (expression->operands[0])
         && is_constant (expression->operands[1])
         && is_constant (expression->operands[2]);
}

static void
write_delay_check (const struct phml_expression *delay)
{
  const struct phml_quantity *quantity = delay->operands[0]->quantity;
  const struct phml_kind *kind = quantity->module->kind;
  const char *where
      = ncx_arena_format ("%s:%ld: in module '%s': '%s'", phml_file,
                          delay->line, quantity->module->name, quantity->name);

  phml_put ("  for (struct %s *m = %s; m < %s + %d; m++)\n"
            "    check_delay (&%s_history, ",
            kind->identifier, phml_instances (kind), phml_instances (kind),
            kind->count, quantity->identifier);
  phml_write_value (delay->operands[1], PHML_START, "0");
  phml_put (",\n                 \"%s\");\n", phml_escape (where));
}

static void
write_start (const struct phml_model *model)
{
  phml_put ("\nstatic void\nstart (double dt)\n{\n  const long step = 0;\n\n");
  write_passes (model, 2, PHML_START, "0");
  NCX_FOR_EACH (delay, model->delays)
    if (is_constant (delay->operands[1]))
      write_delay_check (delay);
  phml_put ("}\n");
}

static void
write_step (const struct phml_model *model)
{
  NCX_FOR_EACH (quantity, model->quantities)
    if (quantity->is_delayed)
      phml_put ("      for (int i = 0; i < %d; i++)\n"
                "        history_at (&%s_history, step)[i] = %s[i].%s;\n",
                quantity->module->kind->count, quantity->identifier,
                phml_instances (quantity->module->kind),
                quantity->holder->identifier);
  write_event_loops (model, PHML_BEFORE);
  if (model->uses_runge_kutta)
    {
      phml_put ("      const double middle = t + dt / 2, end = t + dt;\n"
                "      for (int stage = 0; stage < 4; stage++)\n        {\n"
                "          const double next = stage < 2 ? middle : end;\n");
      write_passes (model, 10, PHML_STEP, "next");
      phml_put ("          t = next;\n        }\n");
    }
  else
    {
      write_passes (model, 6, PHML_STEP, "t + dt");
      phml_put ("      t += dt;\n");
    }
  write_event_loops (model, PHML_AFTER);
}

static void
write_advance (const struct phml_model *model)
{
  bool has_loops = false;
  NCX_FOR_EACH (kind, model->kinds)
    has_loops |= kind->count > 1;

  phml_put ("\nstatic void\nrun_steps (struct run *run, long steps)\n{\n"
            "  const double dt = run->dt, **columns = run->columns;\n"
            "  const size_t column_count = run->column_count;\n"
            "  const long first = run->step, every = run->every;\n"
            "  double t = run->time, *row = run->rows;\n\n%s"
            "  for (long step = first; step < first + steps; step++)\n    {\n",
            has_loops ? "#pragma ncx graph\n" : "");
  write_step (model);
  phml_put ("      if ((step + 1) %% every == 0)\n%s"
            "        for (size_t c = 0; c < column_count; c++)\n"
            "          *row++ = *columns[c];\n    }\n"
            "  run->step = first + steps;\n  run->time = t;\n"
            "  run->row_count = run->step / every - first / every;\n}\n",
            has_loops ? "#pragma ncx serial\n" : "");
}

void
phml_write_program (const struct phml_model *model)
{
  fputs (phml_first_half, stdout);
  phml_put ("\n/* The model.  */\n");
  phml_write_declarations (model);
  write_functions (model);
  write_start (model);
  write_advance (model);
  phml_write_tables (model);

  phml_put ("\nconst struct model model = {\n  \"%s\", %s, ",
            phml_escape (phml_unit_name (model, model->time_unit)),
            phml_real (model->step));
  phml_put ("%s, kinds, %d, %s,\n  create, override, start, run_steps\n};\n\n",
            phml_real (model->length), model->kinds.count,
            model->delays.count ? "true" : "false");
  fputs (phml_second_half, stdout);
}
