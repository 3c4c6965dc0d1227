/* A rank runs its part of a batch in tiles, and a long nest that runs alone
   goes backwards every other time.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" } */

#include <stdlib.h>

#include "support/hash.h"

enum
{
  N = 1200,
  M = 600
};
typedef float row[M];

int
main (void)
{
  row *u = calloc (N, sizeof *u), *v = calloc (N, sizeof *v);
#pragma ncx field(u[:N][:M], v[:N][:M])

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      u[i][j] = i * j % 17;

#pragma ncx parallel
  for (int t = 0; t < 10; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .tiled == 10 and .messages <= 2 } } */
        for (int j = 1; j < M - 1; j++)
          v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
      row *old = u;
      u = v, v = old;
    }

  /* Ties must end as in order either way.  */
  for (int turn = 0; turn < 2; turn++)
    {
      int best = -1, first = -1;
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 2 } } */
        for (int j = 0; j < M; j++)
          if ((int)u[i][j] > best)
            best = u[i][j], first = i * M + j;
      printf ("%d at %d\n", best, first);
    }
  print_hash ("u", u, N * sizeof *u);
  return 0;
}
