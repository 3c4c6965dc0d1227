/* The statements of tiles call libm in strips.  */
/* { dg-additional-options "-fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 threads=3" "-O3 -march=native ranks=2 threads=1" } */

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 83
};

static double a[N][N], b[N][N], c[N][N], row[N], column[N];

static __attribute__ ((noipa)) void
margins (int n)
{
#pragma ncx parallel
  for (int j = 0; j < n; j++) /* { dg-optimized "tile" } */
    for (int i = 0; i < n; i++) /* { dg-optimized "several iterations" } */
      {
        double weight = exp (a[i][j]) / (1 + exp (b[i][j] * 500));
        if (a[i][j] > 0)
          weight += exp (-a[i][j]) * exp (a[i][j] * b[i][j]);
        row[i] += weight;
        column[j] += weight;
      }
}

static __attribute__ ((noipa)) void
sweep (int n)
{
#pragma ncx parallel
  for (int j = 1; j < n; j++) /* { dg-optimized "tile" } */
    for (int i = 1; i < n; i++) /* { dg-optimized "several iterations" } */
      c[i][j] = (c[i - 1][j] + c[i][j - 1]) * 0.4 + exp (a[i][j])
                + exp (b[i][j]);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = (i * 7 + j) % 13 * 0.1 - 0.5, b[i][j] = (i + j * 5) % 17 * 0.1;
  margins (N);
  sweep (N);
  printf ("%d\n", errno);
  for (int i = 0; i < N; i++)
    printf ("%a %a %a\n", c[i][i * 5 % N], row[i], column[i]);
  return 0;
}
