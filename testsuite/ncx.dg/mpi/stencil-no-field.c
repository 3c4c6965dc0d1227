/* Arrays that are not fields exchange only halos, from region to region.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "--ncx-disable=fuse" } */
/* { dg-runs ranks } */

#include <stdlib.h>
#include "support/hash.h"

int
main (void)
{
  int n = 90;
  static double grid[90][90];
  double (*u)[n] = calloc (n, sizeof *u), (*v)[n] = grid;

  for (int j = 0; j < n; j++)
    u[0][j] = v[0][j] = j;
  for (int t = 0; t < 100; t++)
    {
#pragma ncx parallel
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
      /* Halos of 88 doubles, once the first step has written some.  */
      /* { dg-profile { here | .spread == 100 and .plans < 6 } .-4 } */
      /* { dg-profile { here | .bytes == ($ranks - 1) * 704 * 2 * 99 } .-5 } */
      double (*old)[n] = u;
      u = v;
      v = old;
    }
  /* U is gathered for this, but V is dead.  */
  /* { dg-profile { [.lines[].bytes] | add == ($ranks - 1) * 704 * (2 * 99 + 88) } } */
  print_hash ("u", u, n * sizeof *u);
  return 0;
}
