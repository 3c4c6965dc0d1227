/* A source or a probe in every step of a stencil runs only the cone of rows
   that it depends on, so the steps still share tiles.  */
/* { dg-same-as gcc } */
/* { dg-runs threads } */

#include <stdio.h>

enum
{
  ROWS = 400,
  COLUMNS = 23,
  STEPS = 30
};

static double level[3][ROWS][COLUMNS], trace[STEPS], line[STEPS];

static void
wave (void)
{
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      double (*old)[COLUMNS] = level[t % 3], (*u)[COLUMNS] = level[(t + 1) % 3];
      double (*next)[COLUMNS] = level[(t + 2) % 3];
      for (int i = 1; i < ROWS - 1; i++) /* { dg-profile { here | .tiled == 30 and .slices >= 465 } } */
        for (int j = 1; j < COLUMNS - 1; j++)
          next[i][j] = u[i][j] - old[i][j]
                       + 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
      next[130][11] += t % 5;
      trace[t] = next[150][7];
      /* A sequential loop, and a small nest with a result.  */
      double sum = 0, most = 0;
#pragma ncx serial
      for (int j = 0; j < COLUMNS; j++)
        sum += next[300][j] + next[131][j];
      for (int j = 0; j < COLUMNS; j++)
        most = next[128][j] > most ? next[128][j] : most;
      line[t] = sum + most;
    }
}

int
main (void)
{
  wave ();
  for (int t = 0; t < STEPS; t++)
    printf ("%a %a\n", trace[t], line[t]);
  for (int i = 0; i < ROWS; i++)
    printf ("%a\n", level[0][i][9] + level[1][i][10] + level[2][i][11]);
  return 0;
}
