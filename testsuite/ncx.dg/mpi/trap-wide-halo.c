/* The stencil reaches five rows in a field of thirteen, past the neighbouring rank's whole block. */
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
  N = 13,
  M = 20000
};
static unsigned a[N][M], b[N][M];
#pragma ncx field(a[:N][:M], b[:N][:M])
int
main (void)
{
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      a[i][j] = i * 1000003 + j;
#pragma ncx parallel
  for (int t = 0; t < 4; t++)
    {
      for (int i = 5; i < N - 5; i++) /* { dg-profile { here | .spread == 4 } { target mpi } } */
        for (int j = 0; j < M; j++)
          b[i][j] = a[i - 5][j] * 3 + a[i + 5][j] + a[i - 1][j];
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 4 } { target mpi } } */
        for (int j = 0; j < M; j++)
          a[i][j] += b[(i + 7) % N][j];
    }
  mix (a, sizeof a);
  mix (b, sizeof b);
  printf ("%016llx\n", hash);
  return 0;
}
