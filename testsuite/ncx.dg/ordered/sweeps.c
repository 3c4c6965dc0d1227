/* A sweep that sums its squared changes keeps gcc's order of addition.  Its
   inner loop makes room for its terms at once, and logs no stores.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-O3 -march=native threads=2" "ranks=3 threads=1" } */

#include <stdio.h>
#include <stdlib.h>

static __attribute__ ((noinline)) double
sweep (int m, int n, double a[m][n], double b[m][n])
{
  double squares = 0;
#pragma ncx parallel
  for (int i = 1; i < m - 1; i++) /* { dg-profile { here | .parallel + .spread >= 6 } } */
    {
      squares += a[i][0];
      for (int j = 1; j < n - 1; j++)
        {
          b[i][j] = 0.24 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
          squares += (b[i][j] - a[i][j]) * (b[i][j] - a[i][j]);
        }
      squares -= b[i][0];
    }
  return squares;
}

int
main (void)
{
  /* The inner loop may be empty, or outgrow a new log.  */
  static const int widths[] = { 1, 37, 2500 };
  for (int w = 0; w < 3; w++)
    {
      int m = 90, n = widths[w];
      double (*a)[n] = malloc (m * sizeof *a), (*b)[n] = malloc (m * sizeof *b);
      for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
          a[i][j] = b[i][j] = (i * 37 + j * j) % 101;
      for (int t = 0; t < 4; t++)
        printf ("%a\n", t % 2 ? sweep (m, n, b, a) : sweep (m, n, a, b));
      free (a);
      free (b);
    }
  return 0;
}
