/* A check of invariants is made at the launch, and tile buffers are scratch.  */
/* { dg-same-as gcc } */
/* { dg-runs threads "ranks=3 threads=1" } */
/* { dg-status 3 } */

#include <stdio.h>
#include <stdlib.h>

#define APART static __attribute__ ((noipa))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum
{
  N = 75
};

static double limits[2] = { 4, 1e300 }, a[N * N], buffer[24 * N];

static double
power (double x, int sign, int order, double step)
{
  if ((sign != 1 && sign != -1) || order > (int)limits[0] || step <= 0)
    {
      printf ("bad order %d after %g\n", order, a[0]);
      exit (3);
    }
  for (int k = 1; k < order; k++)
    x = x * step + sign;
  return x;
}

APART void
apply (int n, int sign, int order, double step)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel: .*checks of invariants are made once" } */
    a[i] = power (a[i] + i, sign, order, step); /* { dg-profile { here | .calls == 3 and .fallbacks == 1 } .-1 } */
}

/* The last tile is short, and leaves part of the buffer as it was.  */

APART void
transpose_tiles (int n, int size, int pitch, double *t)
{
#pragma ncx parallel
  for (int jj = 0; jj < n; jj += size) /* { dg-optimized "in parallel: 't' is private scratch" } */
    { /* { dg-profile { here | .parallel >= 1 and .fallbacks == 0 } .-1 { target threads } } */
      for (int j = jj; j < MIN (jj + size, n); j++)
        for (int k = 0; k < n; k++)
          t[k * pitch + j - jj] = a[j * n + k] + k;
      for (int k = 0; k < n; k++)
        for (int j = jj; j < MIN (jj + size, n); j++)
          a[j * n + n - 1 - k] = t[k * pitch + j - jj] / 2;
    }
}

/* This reads one element more than it wrote.  */

APART void
shift_tiles (int n, int size, int pitch, double *t)
{
#pragma ncx parallel
  for (int jj = 0; jj < n; jj += size) /* { dg-bogus "private scratch" } */
    {
      for (int j = jj + 1; j < MIN (jj + size, n); j++)
        t[(j - jj) * pitch] = a[j];
      for (int j = jj; j < MIN (jj + size, n); j++)
        a[j] = t[(j - jj) * pitch]++;
    }
}

static void
show (const double *x, int count)
{
  double total = 0;
  for (int k = 0; k < count; k++)
    total = total * 0.999 + x[k];
  printf ("%a\n", total);
}

int
main (void)
{
  apply (N * N, 1, 3, 0.5);
  apply (N * N, -1, 4, 0.25);
  transpose_tiles (N, 8, 11, buffer);
  shift_tiles (N, 8, 11, buffer);
  show (a, N * N);
  show (buffer, 24 * N);
  apply (N * N, 1, 5, 0.5);
  return 0;
}
