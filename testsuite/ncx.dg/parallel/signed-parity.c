/* The colour of a red-black sweep may be negative, for all that is known, and
   its rows still need no walk at run time to be shown apart.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=8192" } */

#include "../mpi/support/hash.h"

enum
{
  N = 601
};
static double grid[N][N];

__attribute__ ((noipa)) static void
sweep (int n, double a[n][n], int colour)
{
#pragma ncx parallel
  for (int i = 1; i < n - 1; i++) /* { dg-profile { here | .fallbacks == 0 and .calls == 3 } } */
    for (int j = 2 + (i + colour) % 2; j < n - 1; j += 2)
      a[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4 + j;
}

int
main (void)
{
  sweep (N, grid, 0);
  sweep (N, grid, 1);
  sweep (N, grid, -N / 2);
  print_hash ("grid", grid, sizeof grid);
  return 0;
}
