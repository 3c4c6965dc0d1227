/* What each iteration keeps to itself, wherever it is declared.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
/* { dg-env NCX_STRICT=1 } */

#include "support/digest.h"
#include <assert.h>
#include <complex.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 53
};
static double a[N][N], b[N][N], line[N], shared;
static int i, j;

static void
split (double x, double *low, double *high)
{
  *low = x - 1;
  *high = x + 1;
}

static int
fibonacci (int n)
{
  return n < 2 ? n : fibonacci (n - 1) + fibonacci (n - 2);
}

static void
run (int n, double *scratch)
{
  double c[N], low, high;
#pragma ncx parallel
  {
    for (i = 0; i < n; i++) /* { dg-optimized "'shared' is private" } */
      for (j = 0; j < n; j++)
        {
          shared = i * 0.5 + j;
          a[i][j] = shared * shared;
        }
    for (int r = 0; r < n; r++) /* { dg-optimized "'c' is private scratch" } */
      {
        c[0] = 1;
        for (int k = 1; k < n; k++)
          c[k] = 1 / (a[r][k] + c[k - 1]);
        for (int k = n - 1; k >= 0; k--)
          b[r][k] = c[k];
      }
    for (int r = 0; r < n; r++) /* { dg-optimized "'scratch' is private scratch" } */
      {
        memset (scratch, 0, n * sizeof *scratch);
        for (int k = 0; k < n; k++)
          for (int q = 0; q < n; q++)
            scratch[q] += a[r][k] * b[k][q];
        memcpy (a[r], scratch, n * sizeof *scratch);
      }
    for (int r = 0; r < n; r++) /* { dg-optimized "'low' is private" } */
      {
        split (a[r][0], &low, &high);
        assert (low <= high && r < N);
        b[r][0] = cabs (low + high * I) + fibonacci (r % 9);
      }
    for (int r = 0; r < n; r++) /* { dg-optimized "runs in parallel" } */
      {
        double copy[n], *heap = malloc (n * sizeof *heap);
        for (int k = 0; k < n; k++)
          copy[k] = heap[k] = b[r][k];
        for (int k = 0; k < n; k++)
          b[r][k] = copy[n - 1 - k] + heap[k];
        free (heap);
      }
  }
  SHOW (low);
}

int
main (void)
{
  run (N, line);
  SHOW (a);
  SHOW (b);
  SHOW (line);
  SHOW (shared);
  SHOW (j);
  return 0;
}
