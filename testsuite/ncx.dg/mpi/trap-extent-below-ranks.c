/* Fields of one and three rows leave ranks with nothing, and those ranks still join a minimum and a broadcast. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
enum
{
  M = 60000
};
static int a[3][M], one[1][M];
#pragma ncx field(a[:3][:M], one[:1][:M])
int
main (void)
{
  int low = 1 << 30;
#pragma ncx parallel
  {
    for (int i = 0; i < 3; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
      for (int j = 0; j < M; j++)
        a[i][j] = 10 + (i * 17 + j * 3) % 999;
    for (int j = 0; j < M; j++) /* { dg-profile { here | .spread == 1 and .bytes == 240000 } { target mpi } } */
      one[0][j] = a[0][j] + a[2][M - 1 - j];
    for (int i = 0; i < 3; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
      for (int j = 0; j < M; j++)
        {
          a[i][j] += one[0][j];
          if (a[i][j] < low)
            low = a[i][j];
        }
  }
  mix (a, sizeof a);
  mix (one, sizeof one);
  mix (&low, sizeof low);
  printf ("%016llx\n", hash);
  return 0;
}
