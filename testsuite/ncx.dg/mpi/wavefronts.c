/* A wavefront runs as a pipeline, in which each rank sends the next its last
   row, a slab at a time.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=5 threads=1" } */

#include <stdio.h>
#include "support/hash.h"

enum
{
  N = 122
};

static double cost[N][N], heat[N][N];

int
main (void)
{
  for (int k = 0; k < N * N; k++)
    cost[k / N][k % N] = heat[k / N][k % N] = k * k % 13;

  double worst = 0;
  int where = 0;
#pragma ncx parallel
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      {
        double c = cost[i][j] += (cost[i - 1][j] + cost[i][j - 1]) / 3;
        if (c > worst)
          worst = c, where = i * N + j;
      }
  /* A row of 120 doubles at each border, and what merges two results.  */
  /* { dg-profile { here | .pipelined == 1 and .gathers == 0 } .-8 } */
  /* { dg-profile { here | .bytes - ($ranks - 1) * 960 | . >= 0 and . < 128 * $ranks * $ranks } .-9 } */
  printf ("%a %d\n", worst, where);

  /* Upwards and skewed.  From the second sweep on, the old rows on both sides
     of a border are sent too.  */
  for (int t = 0; t < 10; t++)
    {
      int hot = 0;
#pragma ncx parallel
      for (int i = N - 2; i > 0; i--)
        for (int j = 1; j < N - 1; j++)
          hot += 6 < (heat[i][j] = (heat[i + 1][j + 1] + heat[i - 1][j] + heat[i][j - 1]) / 3);
      /* { dg-profile { here | .pipelined == 10 and .plans < 4 } .-3 } */
      /* { dg-profile { here | .bytes - ($ranks - 1) * (10 * 952 + 9 * (952 + 960)) | . >= 0 and . < 800 * $ranks * $ranks } .-4 } */
      printf ("%d\n", hot);
    }
  print_hash ("cost", cost, sizeof cost);
  print_hash ("heat", heat, sizeof heat);
  return 0;
}
