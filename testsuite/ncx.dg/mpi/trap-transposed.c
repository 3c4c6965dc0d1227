/* A field is read transposed, then transposed in place by a statement pair that writes on two ranks. */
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
  N = 401
};
static int a[N][N], b[N][N];
#pragma ncx field(a[:N][:N], b[:N][:N])
int
main (void)
{
#pragma ncx parallel
  {
    for (int i = 0; i < N; i++) /* { dg-profile { here | .messages == 0 } { target mpi } } */
      for (int j = 0; j < N; j++)
        a[i][j] = i * 1000 + j;
    for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .messages == $ranks * ($ranks - 1) } { target mpi } } */
      for (int j = 0; j < N; j++)
        b[i][j] = a[j][i] * 2 + a[i][j];
    for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
      for (int j = 0; j < i; j++)
        {
          int t = b[i][j];
          b[i][j] = b[j][i];
          b[j][i] = t;
        }
  }
  mix (b, sizeof b);
  printf ("%016llx\n", hash);
  return 0;
}
