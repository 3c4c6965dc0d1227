/* Whether GCC computes a call of libm, and in which order it passes the
   arguments of fmax, depends on code far from the loop.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 2000
};
static double x[N], y[N], z[N];

static void
show (const double *values)
{
  unsigned long hash = 0;
  for (int i = 0; i < N; i++)
    hash = hash * 31 + ((const unsigned char *)&values[i])[0]
           + !signbit (values[i]);
  printf ("%lx\n", hash);
}

static __attribute__ ((noipa)) void
unrolled (void)
{
  for (int k = 1; k <= 2; k++)
#pragma ncx parallel
    for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
      x[i] += cbrt (27.0 * k * k * k);
  show (x);
}

static inline void
raise_to (double *to, double power, double volume)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    to[i] = pow (1 + i / 977.0, power) * cbrt (volume);
}

static __attribute__ ((noipa)) void
in_used_block (void)
{
  double *block = malloc (N * sizeof *block);
  block[0] = 27;
#pragma ncx parallel
  for (int i = 1; i < N; i++) /* { dg-optimized "runs in parallel" } */
    block[i] = i;
  double volume = block[0];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    x[i] = block[i] * cbrt (volume);
  free (block);
  show (x);
}

#define RATE(name, steps)                      \
  static double name (double v, double volume) \
  {                                            \
    steps;                                     \
    return v * cbrt (volume);                  \
  }
#define STEP v = v * 0.99 + 0.01
#define FOUR(step) step, step, step, step

RATE (small, STEP)
RATE (middling, (FOUR (STEP), STEP))
RATE (larger, (FOUR (STEP), FOUR (STEP), STEP))
RATE (large, (FOUR (FOUR (STEP)), FOUR (FOUR (STEP))))

static __attribute__ ((noipa)) void
near_limit (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      x[i] = small (i, 27) + small (-i, 1) + large (i, 27) + large (-i, 1);
      y[i] = middling (i, 27) + middling (-i, 1);
      z[i] = larger (i, 27) + larger (-i, 1);
    }
  show (x), show (y), show (z);
}

static __attribute__ ((noipa)) void
zeros (double *to, const double *a, const double *b, double limit)
{
  double most = -1, least = 1, both = -1;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      double first = a[i], second = b[i] * 2;
      to[i] = i % 3 ? fmax (second, first) : fmin (limit, first);
      most = fmax (most, first);
      least = fmin (second, least);
      both = fmax (both, first);
      both = fmax (both, b[N - 1 - i] * 3);
    }
  show (to);
  printf ("%g %g %g\n", most, least, both);
}

static __attribute__ ((noipa)) void
pivot (const double *a, int n)
{
  int p = 0;
  feclearexcept (FE_INVALID);
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-optimized "runs in parallel" } */
    if (fabs (a[i]) > fabs (a[p]))
      p = i;
  printf ("%d %d\n", p, fetestexcept (FE_INVALID));
}

int
main (void)
{
  unrolled ();
  raise_to (x, 2, 27);
  raise_to (y, -1, 216);
  show (x), show (y);
  in_used_block ();
  near_limit ();
  for (unsigned seed = 1; seed < 9; seed++)
    {
      for (int i = 0; i < N; i++)
        {
          x[i] = rand () % 400 ? -1 : rand () % 2 ? 0.0
                                                  : -0.0;
          y[i] = rand () % (seed % 2 ? 2 : 900) ? -0.0 : 0.0;
          y[i] = seed % 4 == 1 && i % 700 != 5 ? -1 : y[i];
        }
      zeros (z, x, y, 0.0);
    }
  x[N / 2] = NAN;
  pivot (x, N);
}
