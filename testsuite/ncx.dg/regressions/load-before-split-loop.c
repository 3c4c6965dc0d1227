/* Each piece of a split inner loop repeats the loads in front of it, so it
   must not write what they read.  */
/* { dg-same-as gcc } */
/* { dg-runs threads "ranks=4 threads=1" } */

#include <stdio.h>

enum
{
  ROWS = 2,
  N = 600
};
static double grid[ROWS][N];
#pragma ncx field(grid[:ROWS][:N]) distribute(block, block)

static __attribute__ ((noipa)) void
scale (double *to, const double *from, int n, int k)
{
#pragma ncx parallel
  for (int i = 0; i < ROWS; i++) /* { dg-profile { here | .fallbacks == 1 } } */
    {
      double pivot = from[i * n + k];
      for (int j = 5; j < n; j++)
        to[i * n + j] /= pivot;
    }
}

static __attribute__ ((noipa)) void
eliminate (double *a, int n, int k)
{
#pragma ncx parallel
  for (int i = 0; i < ROWS; i++) /* { dg-optimized "2 loops can be split" } */
    { /* { dg-profile { here | .fallbacks == 0 } .-1 } */
      double pivot = a[i * n + k];
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= pivot;
    }
}

int
main (void)
{
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < N; j++)
      grid[i][j] = i + j + 2;
#pragma ncx parallel
  for (int i = 0; i < ROWS; i++) /* { dg-optimized "runs in parallel" } */
    { /* { dg-bogus "can be split" .-1 } */
      double pivot = grid[i][N / 2];
      for (int j = 0; j < N; j++)
        grid[i][j] /= pivot;
    }
  scale (grid[0], grid[0], N, 4);
  scale (grid[0], grid[0], N, N / 3);
  eliminate (grid[0], N, 7);
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < N; j++)
      printf ("%a\n", grid[i][j]);
  return 0;
}
