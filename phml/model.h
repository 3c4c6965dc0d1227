/* A PHML model as plain C data, and the steps that take it from XML to C.

   A model is a tree of modules.  A module has quantities with equations, and
   ports, which edges connect.  A template is a subtree that is copied for each
   of its instances.  Here each template is one `kind', with one structure and
   one set of functions in the C; all other modules together are a kind with
   one instance.  Everything lives in the arena until the program ends.  */

#ifndef NCX_PHML_MODEL_H
#define NCX_PHML_MODEL_H

#include <stdbool.h>

#include "model/arena.h"

/* Where something stands in the file, for errors.  MODULE may be NULL.  */
struct phml_location
{
  long line;
  const char *module;
};

extern const char *phml_file;

/* Print the file, WHERE and the message, and exit with status 1.  */
_Noreturn void phml_fail (struct phml_location where, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Units.  */

struct phml_unit_factor
{
  int unit;
  double prefix, exponent, multiplier, offset;
};

struct phml_unit
{
  int id;
  const char *name;
  struct phml_location where;
  NCX_VECTOR (struct phml_unit_factor) factors; /* None in a base unit.  */
  bool is_being_reduced;
};

/* X in one unit is X * SCALE + OFFSET in another.  */
struct phml_conversion
{
  double scale, offset;
};

/* Expressions.  */

/* A MathML operator, and how C writes it: BEFORE a BETWEEN b AFTER.  */
struct phml_operator
{
  const char *name;
  int least, most; /* Operands.  */
  const char *before, *between, *after;
  int precedence; /* Higher binds tighter; 0 for a call.  */
  bool takes_truth, gives_truth;
};

enum phml_form
{
  PHML_NUMBER,
  PHML_TIME,
  PHML_TIME_STEP,
  PHML_NAME,
  PHML_OPERATION, /* Of one or two operands.  */
  PHML_CHOICE,    /* operands[0] ? operands[1] : operands[2].  */
  PHML_DELAY,     /* The name operands[0], as it was operands[1] ago.  */
  PHML_NO_CASE    /* The end of a case-set in which no case applies.  */
};

struct phml_expression
{
  enum phml_form form;
  long line;
  double number;
  const char *name;
  struct phml_quantity *quantity; /* What NAME means, once linked.  */
  const struct phml_operator *op;
  struct phml_expression *operands[3];
};

/* Modules.  */

enum phml_role
{
  PHML_PARAMETER, /* Evaluated once.  */
  PHML_STATE,     /* Integrated.  */
  PHML_VARIABLE   /* Evaluated whenever the states have changed.  */
};

enum phml_reduction
{
  PHML_ONE_OR_SUM, /* None is named, so there must be a source.  */
  PHML_SUM,
  PHML_MAX,
  PHML_MIN,
  PHML_MEAN,
  PHML_DEGREE
};

/* The times at which equations are evaluated.  */
enum phml_phase
{
  PHML_BEFORE, /* Events before a step, and the inputs that they change.  */
  PHML_AFTER,  /* Likewise after it.  */
  PHML_STEP,
  PHML_START,
  PHML_PHASES
};

/* One quantity as the source of an input.  Without FIRST it is that of the
   input's own instance.  Otherwise instance I reads it in the instances
   FROM[FIRST[I]] up to FROM[FIRST[I + 1]] of the source's kind.  */
struct phml_feed
{
  struct phml_quantity *source;
  struct phml_conversion conversion;
  int *first;
  NCX_VECTOR (int) from;
  const char *identifier;
};

struct phml_instance_value
{
  int instance;
  double value;
};

struct phml_quantity
{
  int id;
  const char *name;
  struct phml_location where;
  struct phml_module *module;
  enum phml_role role;
  int unit;
  double max_delay;
  struct phml_expression *value;     /* For a state, the initial one.  */
  struct phml_expression *rate;      /* Of a state.  */
  struct phml_expression *events[2]; /* By phase.  */
  int port;                          /* It is an input, unless this is 0.  */
  enum phml_reduction reduction;

  /* From linking.  */
  int index; /* In the whole model.  */
  const char *identifier;
  NCX_VECTOR (struct phml_feed *) feeds;
  NCX_VECTOR (struct phml_instance_value) overrides;
  /* The quantity that holds its value: itself, unless it is an input that
     only repeats another one of its instance.  */
  struct phml_quantity *holder;
  bool is_delayed;

  int order; /* In which values are first computed.  */
};

struct phml_port
{
  int id;
  int quantity; /* That an output port shows, or 0.  */
};

struct phml_module
{
  const char *name;
  struct phml_location where;
  struct phml_node *parent;
  struct phml_node *node;
  bool is_in_template;
  NCX_VECTOR (struct phml_port) ports;
  NCX_VECTOR (struct phml_quantity *) quantities;

  /* From linking.  KIND is NULL if no template covers it, though one should.
   */
  struct phml_kind *kind;
  const char *path; /* From below the root of its kind; each name has a `/'. */
};

/* What a module-id stands for: a module, or an instance of a template.  */
struct phml_node
{
  const char *id;
  struct phml_module *module; /* For an instance, the template's root.  */
  int instance;               /* PHML_EVERY_INSTANCE for a module.  */
  struct phml_edge *inbound;
};

enum
{
  PHML_EVERY_INSTANCE = -1
};

struct phml_edge
{
  struct phml_edge *next; /* With the same head.  */
  struct phml_node *tail, *head;
  int tail_port, head_port;
  long line;
  bool is_being_followed;
};

struct phml_template
{
  const char *id;
  struct phml_node *root;
  long line;
};

struct phml_instance
{
  struct phml_node *node;
  struct phml_template *of;
  const char *label; /* Or NULL.  */
  long line;
};

/* A value that one instance has in place of its template's.  */
struct phml_override
{
  struct phml_node *instance, *module;
  int quantity;
  double value;
  long line;
};

struct phml_kind
{
  struct phml_module *root; /* NULL for the modules outside templates.  */
  const char *prefix;       /* The path of the modules around ROOT.  */
  const char *identifier;
  int count;
  NCX_VECTOR (struct phml_instance *) instances;
  NCX_VECTOR (struct phml_quantity *) quantities;
};

/* Schedules.  */

struct phml_evaluation
{
  int equation, instance;
};

/* One loop of the C.  With a KIND it evaluates EQUATIONS, in order, for each
   instance, and the instances are independent.  Without one, the equations
   form chains through instances, and CHAIN gives their order.  */
struct phml_pass
{
  int level; /* It needs only passes of lower levels.  */
  struct phml_kind *kind;
  NCX_VECTOR (struct phml_quantity *) equations;
  NCX_VECTOR (struct phml_evaluation) chain;
  const char *identifier;
};

struct phml_model
{
  bool uses_runge_kutta;
  double step, length;
  int time_unit, length_unit;
  NCX_VECTOR (struct phml_unit *) units;
  NCX_VECTOR (struct phml_module *) modules;
  NCX_VECTOR (struct phml_template *) templates;
  NCX_VECTOR (struct phml_instance *) instances;
  NCX_VECTOR (struct phml_edge *) edges;
  NCX_VECTOR (struct phml_override) overrides;

  /* From linking; only what has instances.  */
  NCX_VECTOR (struct phml_kind *) kinds;
  NCX_VECTOR (struct phml_quantity *) quantities;
  NCX_VECTOR (struct phml_expression *) delays;

  NCX_VECTOR (struct phml_pass *) passes[PHML_PHASES];
};

enum
{
  PHML_NO_UNIT = -1
};

/* The steps, in order.  Each fails on what is wrong with the model.  */

/* read.c: read phml_file.  */
void phml_read (struct phml_model *model);

/* kinds.c: group modules into kinds, and give names their meaning.  */
void phml_find_kinds (struct phml_model *model);

/* inputs.c: follow the edges from each input back to its sources.  */
void phml_connect_inputs (struct phml_model *model);

/* schedule.c: sort the equations into passes.  */
void phml_schedule (struct phml_model *model);

/* write-program.c: print the C on standard output.  */
void phml_write_program (const struct phml_model *model);

/* units.c.  */

/* The conversion between two units.  It changes nothing, and the result is
   false, if they measure different things.  */
bool phml_convert (const struct phml_model *model, int from, int to,
                   struct phml_conversion *conversion);

/* The name of the unit ID; empty if there is none.  */
const char *phml_unit_name (const struct phml_model *model, int id);

/* kinds.c.  Either may give NULL.  */

struct phml_quantity *phml_quantity_named (const struct phml_module *module,
                                           const char *name);
struct phml_quantity *phml_quantity_with_id (const struct phml_module *module,
                                             int id);

#endif
