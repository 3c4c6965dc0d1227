/* A second nest with a result in every Kth step gives the calls a longer
   period, which may show only while a block of steps has run ahead.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 threads=2" "-O2 ranks=2 threads=1" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 48,
  STEPS = 90
};

static double grids[2][N][N], tops[STEPS];

static void
relax (int every)
{
  double (*u)[N] = grids[0], (*v)[N] = grids[1], total = 0;
  for (int i = 0; i < N * N; i++)
    u[i / N][i % N] = v[i / N][i % N] = 100 + i * i % 23;
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      double change = 0, top = 0;
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .ahead > 20 } } */
        for (int j = 1; j < N - 1; j++)
          {
            v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
            if (fabs (v[i][j] - u[i][j]) > change)
              change = fabs (v[i][j] - u[i][j]);
          }
      double (*old)[N] = u;
      u = v;
      v = old;
      if (t % every == every - 1)
        for (int i = 1; i < N - 1; i++)
          for (int j = 1; j < N - 1; j++)
            if (u[i][j] > top)
              top = u[i][j];
      total = total / 2 + change + top;
      tops[t] = total;
    }
  for (int t = every - 1; t < STEPS; t += every)
    printf ("%a\n", tops[t]);
}

int
main (void)
{
  for (int every = 6; every < 24; every += 2)
    relax (every);
  return 0;
}
