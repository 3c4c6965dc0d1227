/* V-cycles on grids of different sizes.  No level is gathered, and the plans
   of all levels are reused.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1 NCX_MIN_WORK=" } */

#include <stdlib.h>
#include "support/hash.h"

enum
{
  LEVELS = 4,
  FINEST = 129
};
static double *u[LEVELS], *spare[LEVELS];

static int
side (int level)
{
  return ((FINEST - 1) >> level) + 1;
}

static void
smooth (int n, double to[n][n], double from[n][n])
{
#pragma ncx parallel
  for (int i = 1; i < n - 1; i++) /* { dg-profile { here | .spread == 80 and .plans == 8 } } */
    for (int j = 1; j < n - 1; j++)
      to[i][j] = 1 + (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 5;
}

static void
coarsen (int n, int m, double fine[n][n], double coarse[m][m])
{
#pragma ncx parallel
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < m - 1; j++)
      coarse[i][j] = (fine[2 * i - 1][2 * j] + fine[2 * i + 1][2 * j]) / 4
                     + fine[2 * i][2 * j] / 2;
  /* { dg-profile { here | .spread == 15 and .messages <= 15 * 2 * $ranks and .bytes < 15 * $ranks * 12000 } .-4 } */
}

static void
refine (int n, int m, double fine[n][n], double coarse[m][m])
{
#pragma ncx parallel
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      fine[i][j] += (coarse[i / 2][j / 2] + coarse[(i + 1) / 2][(j + 1) / 2]) / 8;
  /* { dg-profile { here | .spread == 15 and .bytes < 15 * $ranks * 3000 } .-3 } */
}

static void
relax (int level)
{
  int n = side (level);

  smooth (n, (void *)spare[level], (void *)u[level]);
  smooth (n, (void *)u[level], (void *)spare[level]);
}

static void
cycle (int level)
{
  relax (level);
  if (level + 1 < LEVELS)
    {
      int n = side (level), m = side (level + 1);
      coarsen (n, m, (void *)u[level], (void *)u[level + 1]);
      cycle (level + 1);
      refine (n, m, (void *)u[level], (void *)u[level + 1]);
    }
  relax (level);
}

int
main (void)
{
  for (int l = 0; l < LEVELS; l++)
    {
      int n = side (l);
      u[l] = calloc (n * n, sizeof (double));
      spare[l] = calloc (n * n, sizeof (double));
#ifndef NO_FIELD
#pragma ncx field(u[l][:n][:n], spare[l][:n][:n])
#endif
    }
  for (int k = 0; k < 5; k++)
    cycle (0);
  print_hash ("u", u[0], FINEST * FINEST * sizeof (double));
  return 0;
}
