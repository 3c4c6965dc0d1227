/* A step sends one message to each neighbour, for all arrays together, and the
   halo of an array that does not change is sent once.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "--ncx-disable=fuse" } */
/* { dg-runs ranks "ranks=4 threads=1 --ncx-disable=overlap" } */

#include "support/hash.h"

enum
{
  N = 64,
  M = 100,
  STEPS = 10
};
static double u[N][M], v[N][M], w[N][M], fixed[N][M];
#pragma ncx field(u[:N][:M], v[:N][:M], w[:N][:M], fixed[:N][:M])

int
main (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .messages == 0 } } */
    for (int j = 0; j < M; j++)
      u[i][j] = i * j % 17, v[i][j] = i + j, fixed[i][j] = i - j;

#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < M; j++)
          w[i][j] = u[i - 1][j] + u[i + 1][j] + v[i - 1][j] + v[i + 1][j]
                    + fixed[i - 1][j] + fixed[i + 1][j];
      /* { dg-profile { here | .spread == 10 and .plans == 1 } .-4 } */
      /* { dg-profile { here | .messages == 10 * 2 * ($ranks - 1) } .-5 } */
      /* { dg-profile { here | .bytes == 21 * 800 * 2 * ($ranks - 1) } .-6 } */
      for (int i = 0; i < N; i++) /* { dg-profile { here | .messages == 0 } } */
        for (int j = 0; j < M; j++)
          u[i][j] = w[i][j] / 8, v[i][j] += w[i][j] / 16;
    }
  print_hash ("w", w, sizeof w);
  return 0;
}
