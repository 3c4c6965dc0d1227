/* A sheet of Morris-Lecar modules of 33 variables each, flattened into one
 * array of values and, per phase and formula shape, a table of two-operand
 * equations; forward Euler.  The variables' numbers and each table's order are
 * shuffled (args: modules steps shuffle).  */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP 0.05
#define MAX_PHASES 8

enum
{
  ADD,
  SUB,
  MUL,
  DIV,
  SIGMOID,
  BELL,
  SHAPES
};
enum
{
  SELF,
  EAST,
  SOUTH
};
enum
{
  V,
  N, /* states */
  G_CA,
  G_K,
  G_L,
  E_CA,
  E_K,
  E_L,
  V_M,
  V_N,
  GAP,
  DRIVE, /* parameters */
  M_INF,
  N_INF,
  TAU,
  F_CA,
  F_K,
  F_L,
  D_EAST,
  D_SOUTH,
  LAG,
  C_CA,
  C_K,
  I_L,
  D_SUM,
  I_CA,
  I_K,
  I_GAP,
  I_ION,
  I_EXT,
  I_REST,
  DN,
  DV,
  VARS
};

static const double initial[]
    = { -40, 0.1, 0.22, 0.4, 0.1, 120, -84, -60, -1.2, 2, 0.2, 4.5 };

/* out = shape(a of the module `from`, b), each after the equations that it
 * reads. */
static const struct
{
  int out, shape, from, a, b;
} module[] = {
  { M_INF, SIGMOID, SELF, V, V_M },
  { N_INF, SIGMOID, SELF, V, V_N },
  { TAU, BELL, SELF, V, V_N },
  { F_CA, SUB, SELF, E_CA, V },
  { F_K, SUB, SELF, E_K, V },
  { F_L, SUB, SELF, E_L, V },
  { D_EAST, SUB, EAST, V, V },
  { D_SOUTH, SUB, SOUTH, V, V },
  { LAG, SUB, SELF, N_INF, N },
  { C_CA, MUL, SELF, G_CA, M_INF },
  { C_K, MUL, SELF, G_K, N },
  { I_L, MUL, SELF, G_L, F_L },
  { I_CA, MUL, SELF, C_CA, F_CA },
  { I_K, MUL, SELF, C_K, F_K },
  { D_SUM, ADD, SELF, D_EAST, D_SOUTH },
  { I_GAP, MUL, SELF, GAP, D_SUM },
  { I_ION, ADD, SELF, I_CA, I_K },
  { I_EXT, ADD, SELF, I_L, DRIVE },
  { I_REST, ADD, SELF, I_EXT, I_GAP },
  { DN, DIV, SELF, LAG, TAU },
  { DV, ADD, SELF, I_ION, I_REST },
};
#define EQUATIONS ((int)(sizeof module / sizeof module[0]))

typedef struct
{
  int n, *out, *a, *b;
} Table;

static double *vals;
static Table table[MAX_PHASES][SHAPES],
    ode; /* in ode, out is the state and a its derivative */
static int phases;

static void
advance (void)
{
  for (int p = 0; p < phases; p++)
    {
      const Table *t = &table[p][ADD];
      for (int i = 0; i < t->n; i++)
        vals[t->out[i]] = vals[t->a[i]] + vals[t->b[i]];
      t = &table[p][SUB];
      for (int i = 0; i < t->n; i++)
        vals[t->out[i]] = vals[t->a[i]] - vals[t->b[i]];
      t = &table[p][MUL];
      for (int i = 0; i < t->n; i++)
        vals[t->out[i]] = vals[t->a[i]] * vals[t->b[i]];
      t = &table[p][DIV];
      for (int i = 0; i < t->n; i++)
        vals[t->out[i]] = vals[t->a[i]] / vals[t->b[i]];
      t = &table[p][SIGMOID];
      for (int i = 0; i < t->n; i++)
        vals[t->out[i]] = 1 / (1 + exp ((vals[t->b[i]] - vals[t->a[i]]) / 9));
      t = &table[p][BELL];
      for (int i = 0; i < t->n; i++)
        {
          double d = vals[t->a[i]] - vals[t->b[i]];
          vals[t->out[i]] = 25 / (1 + d * d / 7200);
        }
    }
  for (int i = 0; i < ode.n; i++)
    vals[ode.out[i]] += vals[ode.a[i]] * STEP;
}

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, sizeof z);
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

static double
uniform (void)
{
  static uint64_t s = 2463534242u;
  s = s * 6364136223846793005u + 1442695040888963407u;
  return (double)(s >> 11) * 0x1p-53;
}

static void *
zalloc (size_t count, size_t size)
{
  void *p = calloc (count ? count : 1, size);
  if (!p)
    {
      fputs ("out of memory\n", stderr);
      exit (1);
    }
  return p;
}

static void
reserve (Table *t, int n)
{
  t->out = zalloc (n, sizeof (int));
  t->a = zalloc (n, sizeof (int));
  t->b = zalloc (n, sizeof (int));
}

static void
insert (Table *t, int out, int a, int b, int shuffle)
{
  int i = t->n++, j = shuffle ? (int)(uniform () * t->n) : i;
  t->out[i] = t->out[j], t->a[i] = t->a[j], t->b[i] = t->b[j];
  t->out[j] = out, t->a[j] = a, t->b[j] = b;
}

int
main (int argc, char **argv)
{
  int modules = argc > 1 ? atoi (argv[1]) : 701;
  int steps = argc > 2 ? atoi (argv[2]) : 120;
  int shuffle = argc > 3 ? atoi (argv[3]) : 1;
  if (modules < 1 || modules > 1 << 24 || steps < 0)
    {
      fprintf (stderr,
               "usage: graph-flat [modules >= 1] [steps >= 0] [shuffle]\n");
      return 2;
    }
  int n = modules * VARS, width = (int)sqrt (modules);

  int *id = zalloc (n, sizeof *id);
  for (int i = 0; i < n; i++)
    {
      int j = shuffle ? (int)(uniform () * (i + 1)) : i;
      id[i] = id[j];
      id[j] = i;
    }

  /* A variable's level is the number of phases that must pass before it is
   * known. */
  int level[VARS] = { 0 }, size[MAX_PHASES][SHAPES] = { { 0 } };
  for (int e = 0; e < EQUATIONS; e++)
    {
      int p = level[module[e].a] > level[module[e].b] ? level[module[e].a]
                                                      : level[module[e].b];
      level[module[e].out] = p + 1;
      size[p][module[e].shape] += modules;
      if (p >= phases)
        phases = p + 1;
    }
  for (int p = 0; p < phases; p++)
    for (int s = 0; s < SHAPES; s++)
      reserve (&table[p][s], size[p][s]);
  reserve (&ode, 2 * modules);

  vals = zalloc (n, sizeof *vals);
  for (int m = 0; m < modules; m++)
    {
      const int *own = id + m * VARS;
      const int *near[] = { own, id + (m + 1) % modules * VARS,
                            id + (m + width) % modules * VARS };
      for (int v = 0; v <= DRIVE; v++)
        vals[own[v]] = initial[v] * (0.9 + 0.2 * uniform ());
      for (int e = 0; e < EQUATIONS; e++)
        insert (&table[level[module[e].out] - 1][module[e].shape],
                own[module[e].out], near[module[e].from][module[e].a],
                own[module[e].b], shuffle);
      insert (&ode, own[V], own[DV], 0, shuffle);
      insert (&ode, own[N], own[DN], 0, shuffle);
    }

#pragma ncx graph
  for (int s = 0; s < steps; s++)
    advance ();

  uint64_t hash = 0;
  for (int i = 0; i < n; i++)
    hash += mix (vals[i], i);
  printf ("flat variables=%d phases=%d steps=%d\n", n, phases, steps);
  printf ("first module V %.17g N %.17g\n", vals[id[V]], vals[id[N]]);
  printf ("hash %016" PRIx64 "\n", hash);

  for (int p = 0; p < phases; p++)
    for (int s = 0; s < SHAPES; s++)
      free (table[p][s].out), free (table[p][s].a), free (table[p][s].b);
  free (ode.out), free (ode.a), free (ode.b), free (id), free (vals);
  return 0;
}
