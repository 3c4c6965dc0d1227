/* Solves along the distributed axis go from rank to rank, which sends a row at
   each border and not the array; so does a wavefront through the stack.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK= NCX_STRICT=1" "ranks=3 threads=1" } */

#include "support/hash.h"

enum
{
  N = 1024, /* A row has 8,192 bytes.  */
  M = 120
};

static double x[N][N];

static __attribute__ ((noipa)) void
sweep (long (*d)[M])
{
  int hot = 0;

#pragma ncx parallel
  for (int i = 1; i < M; i++) /* { dg-profile { here | .pipelined == 1 or $ranks == 2 } } */
    for (int j = 1; j < M; j++)
      hot += 60 < (d[i][j] = (d[i - 1][j] + d[i][j - 1] + d[i][j]) / 2);
  printf ("%d\n", hot);
}

int
main (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      x[i][j] = i % 7 + j;
  for (int t = 0; t < 3; t++)
    {
#pragma ncx parallel
      for (int j = 0; j < N; j++) /* { dg-profile { here | .pipelined == 3 and .bytes < 3 * ($ranks - 1) * 16 * 8192 } } */
        for (int i = 1; i < N; i++)
          x[i][j] = (x[i][j] + x[i - 1][j]) * 0.5;
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 3 and .bytes < 3 * ($ranks - 1) * 16 * 8192 } } */
        for (int j = 1; j < N; j++)
          x[i][j] = (x[i][j] + x[i][j - 1]) * 0.5;
    }
  print_hash ("x", x[N - 1], sizeof *x);

  long d[M][M];
  for (int i = 0; i < M; i++)
    for (int j = 0; j < M; j++)
      d[i][j] = i + j * j;
  sweep (d);
  print_hash ("d", d, sizeof d);
  return 0;
}
