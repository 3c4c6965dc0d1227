/* One deep exchange serves many steps, through pointer swaps, rotating time
   levels and regions that end at every step.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=1" "ranks=2 threads=2" "-O3 ranks=3 threads=1" "ranks=5 threads=1 --ncx-disable=tile" } */

#include <stdlib.h>

#include "support/hash.h"

enum
{
  N = 203,
  M = 24,
  STEPS = 12
};
typedef double row[M];

static void
wide_step (row *next, row *now, row *before, row *speed)
{
#pragma ncx parallel
  for (int i = 3; i < N - 2; i++) /* { dg-profile { $ranks == 1 or (here | .spread == 12 and .messages <= 4 * ($ranks - 1)) } } */
    for (int j = 1; j < M - 1; j++)
      next[i][j] = 2 * now[i][j] - before[i][j]
                   + speed[i - 1][j] * (now[i - 3][j] - now[i + 2][j - 1]);
}

int
main (void)
{
  row *u = calloc (N, sizeof *u), *v = calloc (N, sizeof *v);
  row *w = calloc (N, sizeof *w), *speed = calloc (N, sizeof *speed);
#pragma ncx field(u[:N][:M], v[:N][:M], w[:N][:M], speed[:N][:M])

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      u[i][j] = i * j % 17, v[i][j] = i + j, speed[i][j] = (i - j) / 900.0;
  printf ("%a\n", u[1][1]);

#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { $ranks == 1 or (here | .messages == 2 * ($ranks - 1) and .plans == 2) } } */
        for (int j = 1; j < M - 1; j++)
          v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
      row *old = u;
      u = v, v = old;
    }
  printf ("%a\n", u[N / 2][3]);

  for (int t = 0; t < STEPS; t++)
    {
      wide_step (w, u, v, speed);
      row *old = v;
      v = u, u = w, w = old;
    }
  print_hash ("u", u, N * sizeof *u);
  print_hash ("v", v, N * sizeof *v);
  return 0;
}
