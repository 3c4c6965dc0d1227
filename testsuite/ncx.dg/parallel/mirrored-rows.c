/* A row that is read backwards is still the row that its subscript names.  */
/* { dg-same-as gcc } */
/* { dg-runs threads } */

#include "../mpi/support/hash.h"

enum
{
  N = 40,
  M = 301
};
static double grid[N][M];

__attribute__ ((noipa)) static void
from_above (int n, int m, double a[n][m])
{
#pragma ncx parallel
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) /* { dg-profile { here | .fallbacks == 0 and .calls == 39 } } */
      a[i][j] = a[i - 1][m - j] / 2 + j;
}

__attribute__ ((noipa)) static void
from_itself (int n, int m, double *a)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .fallbacks == 0 and .calls == 1 } } */
    for (int j = 0; j < m; j++)
      a[i * m + j] += a[i * m + m - 1 - j] / 3;
}

int
main (void)
{
  from_above (N, M, grid);
  from_itself (N, M, *grid);
  print_hash ("grid", grid, sizeof grid);
  return 0;
}
