/* A simulation of a PHML model, written by ncx-phml.  Compile it with
   `ncxcc -O2' or with `gcc -O2 -ffp-contract=off', and link it with -lm.

   It has three parts: what every model needs, the model, and the command.  */

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wunused-parameter"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum role
{
  PARAMETER,
  STATE,
  VARIABLE,
  COPY /* An input that shares the storage of its source.  */
};

struct quantity
{
  const char *name, *unit;
  size_t offset;
  enum role role;
  int order; /* In which values are computed.  */
};

/* A template with its instances, or all modules outside templates.  A full
   name is PREFIX, an instance's name, and a quantity's.  */
struct kind
{
  const char *prefix;
  const char *name;   /* Instance I is NAME#I, from 1; NULL for no name.  */
  const char *labels; /* Or NULL.  Else each one's own name, and a '\0'.  */
  int count;
  size_t size;
  const struct quantity *quantities;
  int quantity_count;
  char *instances;
};

/* A simulation under way.  */
struct run
{
  long step;
  double time, dt;
  long every; /* Steps from one row to the next.  */
  const double **columns;
  size_t column_count;
  double *rows; /* Not yet written.  */
  size_t row_count;
};

struct model
{
  const char *time_unit;
  double dt, length;
  struct kind *kinds;
  int kind_count;
  bool has_delays;
  void (*create) (double dt); /* Allocate everything, and read the tables.  */
  void (*override) (void);    /* Set the values that instances have changed. */
  void (*start) (double dt);  /* Compute all values that are still NaN.  */
  void (*advance) (struct run *run, long steps);
};

extern const struct model model;

__attribute__ ((noreturn, format (printf, 1, 2))) static void
fail (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  fputs ("error: ", stderr);
  vfprintf (stderr, format, arguments);
  fputc ('\n', stderr);
  va_end (arguments);
  exit (EXIT_FAILURE);
}

static void *
reallocate (void *old, double count, size_t size)
{
  double bytes = (count + 1) * (double)size;
  void *memory = bytes < (double)PTRDIFF_MAX ? realloc (old, bytes) : NULL;
  if (!memory)
    fail ("out of memory: %.3g bytes are needed", bytes);
  return memory;
}

static inline void *
new_instances (struct kind *kind)
{
  return kind->instances = reallocate (NULL, kind->count, kind->size);
}

/* By its bits, since -ffast-math would drop a call of isnan.  */

static inline bool
is_nan (double x)
{
  uint64_t bits;
  memcpy (&bits, &x, sizeof bits);
  return bits << 1 > UINT64_C (0x7ff) << 53;
}

/* MathML's operators that C lacks.  */

static inline double
larger (double a, double b)
{
  return a < b ? b : a;
}

static inline double
smaller (double a, double b)
{
  return b < a ? b : a;
}

static inline double
quotient (double a, double b)
{
  return trunc (a / b);
}

static inline double
factorial (double n)
{
  return round (tgamma (n + 1));
}

static inline bool
differ (bool a, bool b)
{
  return a != b;
}

static inline bool
implies (bool a, bool b)
{
  return !a || b;
}

/* Edges.  Instance I reads instances FROM[FIRST[I]] up to FROM[FIRST[I + 1]].
 */
struct edges
{
  int *first, *from;
};

/* Read TOTAL edges to COUNT instances.  Each line of TEXT serves a run of
   instances, and has their number, the number of edges to each, and the
   sources.  Those count from the instance itself if IS_RELATIVE, so that
   "998 2 -1 1" is the inside of a chain of 1,000.  */

static inline struct edges
read_edges (const char *text, int count, int total, bool is_relative)
{
  struct edges edges = { reallocate (NULL, count, sizeof (int)),
                         reallocate (NULL, total, sizeof (int)) };
  char *rest = (char *)text;
  int k = 0;

  for (int i = 0; i < count;)
    {
      int end = i + (int)strtol (rest, &rest, 10);
      int degree = (int)strtol (rest, &rest, 10);
      for (int start = i; i < end; i++)
        {
          edges.first[i] = k;
          for (int e = 0; e < degree; e++, k++)
            edges.from[k] = i == start ? (int)strtol (rest, &rest, 10)
                                             + (is_relative ? i : 0)
                                       : edges.from[k - degree] + is_relative;
        }
    }
  edges.first[count] = k;
  return edges;
}

/* The COUNT numbers in TEXT.  */

static inline int *
read_numbers (const char *text, size_t count)
{
  int *numbers = reallocate (NULL, (double)count, sizeof (int));
  char *rest = (char *)text;

  for (size_t i = 0; i < count; i++)
    numbers[i] = (int)strtol (rest, &rest, 10);
  return numbers;
}

/* Each line of TEXT has an instance of KIND, and its value at OFFSET.  */

static inline void
read_values (const char *text, const struct kind *kind, size_t offset)
{
  for (char *rest = (char *)text; *rest; rest++)
    {
      char *instance = kind->instances + strtol (rest, &rest, 10) * kind->size;
      *(double *)(instance + offset) = strtod (rest, &rest);
    }
}

/* The past of one quantity: a ring with the values of all instances at the
   start of each of the last SLOTS steps.  */
struct history
{
  double *ring;
  long slots, count;
  double max_delay;
};

static inline struct history
new_history (int count, double max_delay, double dt)
{
  double slots = ceil (max_delay / dt) + 2;
  double *ring = reallocate (NULL, slots * count, sizeof (double));
  return (struct history){ ring, (long)slots, count, max_delay };
}

static inline double *
history_at (const struct history *history, long step)
{
  return history->ring + step % history->slots * history->count;
}

/* Instance I's value at the step nearest to T - DELAY, among steps 0 to STEP.
   Runge-Kutta asks for times midway, which the margin sends to the later.  */

static inline double
delayed (const struct history *history, int i, double delay, double t,
         double dt, long step)
{
  if (!(delay <= history->max_delay))
    return NAN;
  double nearest
      = smaller (larger ((t - delay) / dt + 0.501, 0), (double)step);
  return history_at (history, (long)nearest)[i];
}

static inline void
check_delay (const struct history *history, double delay, const char *where)
{
  if (delay > history->max_delay)
    fail ("%s is delayed by %g, but its <max-delay> is %g", where, delay,
          history->max_delay);
}

/* Fourth-order Runge-Kutta for one state, in Flint's order of operations.  */
struct runge_kutta
{
  double start, k1, k2, k3;
};

/* The state's value after STAGE, from 0 to 3, where it had the value X and
   changed by K a step.  The stages differ only in which values they choose, so
   that one loop without jumps serves all.  */

static inline double
runge_kutta (struct runge_kutta *r, int stage, double x, double k)
{
  double start = stage == 0 ? x : r->start;
  double whole = (r->k1 + (2 * r->k2 + (2 * r->k3 + k))) / 6;

  r->start = start;
  r->k1 = r->k2;
  r->k2 = r->k3;
  r->k3 = k;
  return start + (stage == 3 ? whole : k * (stage == 2 ? 1 : 0.5));
}
