/* By default, loops call libm in strips, with libm's bits, errno and flags:
   in nests, and in the kernels of a layout.  */
/* { dg-additional-options "-fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 threads=3" "-O3 ranks=2" "-O2 threads=2 NCX_LAYOUT=auto" } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum
{
  N = 1003
};

static struct cell
{
  double v, w, gate[3];
  float small;
  int kind, next;
} cells[N];
static double x[N], y[N];

static void
show (const char *name)
{
  int error = errno, flags = fetestexcept (FE_ALL_EXCEPT);
  unsigned long hash = 0, bits;
  for (int i = 0; i < N; i++)
    {
      const struct cell *c = &cells[i];
      double all[] = { c->v, c->w, c->gate[0], c->gate[2], c->small, y[i] };
      for (int k = 0; k < 6; k++)
        {
          memcpy (&bits, &all[k], sizeof bits);
          hash = (hash + (isnan (all[k]) ? 1 : bits)) * 0x9e3779b97f4a7c15;
          hash ^= hash >> 29;
        }
    }
  printf ("%s %016lx errno %d flags %d\n", name, hash, error, flags);
  errno = 0;
  feclearexcept (FE_ALL_EXCEPT);
}

static void
model (struct cell *c, double tau)
{
  double rates[3];
  double v = c->v, opening = v < 0 ? 0.1 * exp (-v / 7) : pow (v, 1.3) / 9;
  rates[0] = 1 / (1 + exp (v)) + pow (v, 2) * sqrt (tau) + pow (v, 3);
  rates[1] = opening * exp (-0.1 / (tau + opening)) + expm1 (v / 4);
  rates[2] = log (1 + exp (rates[0] / 50)) + sqrt (fabs (v)) + pow (tau, v);
  for (int k = 0; k < 3; k++)
    c->gate[k] += 0.01 * rates[k];
  c->small = expf ((float)v) + logf (2 + c->small) * powf (1.5f, (float)v);
}

static void
models (double tau)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "libm gets several" } */
    for (int step = 0; step <= cells[i].kind; step++)
      model (&cells[i], tau);
  show ("models");
}

/* The second log is made before the first, and acos after both.  */

static void
failures (int first, double a, int second, double b)
{
  for (int i = 0; i < N; i++)
    x[i] = 0.5;
  x[first] = a, x[second] = b;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "libm gets several" } */
    {
      double v = x[i], sum = log (exp (v) - 1);
      if (v > 900)
        sum += acos (v);
      y[i] = sum + log (v + 2) + pow (1.5, v);
    }
  show ("failures");
}

/* gcc multiplies these powers out, which libm would round otherwise.  */

static void
constant_powers (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "libm gets several" } */
    {
      cells[i].w = 2;
      y[i] = pow (exp (cells[i].v), cells[i].w) + exp (cells[i].w);
    }
  show ("constant powers");
}

static void
tissue (int steps)
{
#pragma ncx graph
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-optimized "layout" } */
        cells[i].w = cells[cells[i].next].v - cells[i].v;
      for (int i = 0; i < N; i++) /* { dg-optimized "libm gets several" } */
        {
          struct cell *c = &cells[i];
          c->gate[0] = log (c->kind == 2 ? x[i] : 3 + c->v);
          c->v += 0.1 * c->w + (c->v > 0 ? -0.01 * exp (-c->v) : 0.01);
        }
    }
  show ("tissue");
}

int
main (int argc, char **argv)
{
  (void)argv;
  for (int i = 0; i < N; i++)
    cells[i] = (struct cell){ .v = (i * 37 % N - 500.3) / 200,
                              .kind = i * i % 7,
                              .next = (i * 11 + 5) % N };
  models (1.5 + argc);
  fesetround (FE_UPWARD);
  models (1.5 + argc);
  fesetround (FE_TONEAREST);
  failures (0, 0.5, 1, 0.25);
  failures (700, 0, 701, -1);
  failures (700, -1, 701, 0);
  failures (3, 0, N - 1, -2);
  failures (3, 0, 9, 1000);
  failures (3, -1, 9, 2000);
  constant_powers ();
  for (int i = 0; i < N; i++)
    x[i] = i < 900 ? -1 : i < 930 ? 0
                                  : 2;
  tissue (6);
  return 0;
}
