/* A row that is read backwards conflicts with itself, whatever its length is
   called.  So only the rows are shared out, and their test passes.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3 NCX_STRICT=1" "ranks=2 NCX_STRICT=1" } */

#include <stdio.h>

enum
{
  N = 40
};

static double grid[(N + 2) * (N + 2)];

static __attribute__ ((noipa)) void
mirror (int m, double a[][m + 1], double b[][m + 2], double *flat)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } } */
    for (int j = 0; j <= m; j++)
      a[i][m - j] += 2 * a[i][j];
#pragma ncx parallel
  for (int i = 1; i <= N; i++) /* { dg-profile { here | .parallel == 1 } } */
    for (int j = m; j >= 1; j--)
      b[i][j] -= b[i][m + 1 - j];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } } */
    for (int j = 0; j <= m; j++)
      flat[i * (m + 1) + j] += flat[i * (m + 1) + m - j];
}

int
main (void)
{
  for (int k = 0; k < (N + 2) * (N + 2); k++)
    grid[k] = k % 17;
  mirror (N, (void *)grid, (void *)grid, grid);
  for (int k = 0; k < (N + 2) * (N + 2); k++)
    printf ("%g\n", grid[k]);
}
