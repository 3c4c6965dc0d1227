/* Strips whose lanes have scratch of a size that only the launch knows, also
   swapped or allocated.  Where that is too large, a plain kernel runs.  */
/* { dg-additional-options "-fchecking=2 -Wl,--wrap=ncx_strip_call" } */
/* { dg-runs "-O2 threads=3" "-O3 ranks=2 threads=1" } */

#include "support/count-calls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 203,
  LARGE = 3000
};

static double x[N], y[N], expected[N];

static inline double
relax (double *from, double *to, int size, int rounds, double v)
{
  for (int k = 0; k < size; k++)
    from[k] = v * k;
  double rate = exp (from[1]) + pow (2 + from[1], 0.3) + log (3 + from[1]);
  for (int r = 0; r < rounds; r++)
    {
      for (int k = 0; k < size; k++)
        to[k] = from[size - 1 - k] + rate;
      double *old = from;
      from = to, to = old;
    }
  return from[size - 1] * rate;
}

static inline double
decay (double *work, int size, double v)
{
  for (int k = 0; k < size; k++)
    work[k] = v * k;
  double rate = exp (work[1]) + pow (2 + work[1], 0.3) + log (3 + work[1]);
  double sum = 0;
  for (int k = 0; k < size; k++)
    sum += work[k] * rate;
  return sum;
}

static void
check (int size)
{
  for (int i = 0; i < N; i++)
    assert (y[i] == expected[i]);
  assert (made_calls () == (size < LARGE)
          || !has_vectors ());
  memset (y, 0, sizeof y);
}

static __attribute__ ((noipa)) void
run (int size, double *a, double *b)
{
  for (int i = 0; i < N; i++)
    expected[i] = decay (a, size, x[i]);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    y[i] = decay (a, size, x[i]);
  check (size);

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      double own[size];
      y[i] = decay (own, size, x[i]);
    }
  check (size);

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      double *own = calloc (size, sizeof *own);
      y[i] = decay (own, size, x[i]);
      free (own);
    }
  check (size);

  for (int i = 0; i < N; i++)
    expected[i] = relax (a, b, size, i % 4, x[i]);
#pragma ncx parallel private(a[0:size], b[0:size])
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    y[i] = relax (a, b, size, i % 4, x[i]);
  check (size);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % N * 0.003;
  double *a = calloc (LARGE, sizeof *a), *b = calloc (LARGE, sizeof *b);
  run (5, a, b);
  run (LARGE, a, b);
  free (a);
  free (b);
  return 0;
}
