/* isl's search for this nest's schedule took over a quarter of an hour, within
   its budget of operations.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 --ncx-quiet threads=2" } */

#include <stdio.h>

static double a[120][115], b[120][115], c[119];

static void
mix (int n)
{
#pragma ncx parallel
  for (int t = 0; t < 8; t++)
    for (int i = 1; i <= 111; i++)
      for (int j = 1; j <= i; j++)
        {
          a[j][i] = 0.28 * a[i][j] + 0.21 * a[j][i] + 0.2 * a[j][i];
          a[j][i] = 0.29 * b[i][n + 1 - j] + 0.3 * c[j] + 0.2 * a[j][i];
          c[j] = 0.33 * b[i][j] + 0.32 * c[j - 1];
          a[i][j] = 0.29 * b[i][j] + 0.23 * a[i + 1][j] + 0.29 * i;
        }
}

int
main (void)
{
  for (int i = 0; i < 120; i++)
    for (int j = 0; j < 115; j++)
      a[i][j] = b[i][j] = (i * 7 + j) % 13;
  mix (114);
  printf ("%a %a\n", a[50][70], c[100]);
}
