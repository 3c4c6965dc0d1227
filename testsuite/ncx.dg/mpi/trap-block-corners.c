/* A nine-point stencil on 2-D blocks of prime extents needs corners, and the pointers swap an odd number of times. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
#include <stdio.h>
#include <stdlib.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
int
main (void)
{
  int n = 211, m = 173;
  unsigned (*u)[m] = calloc (n, sizeof *u), (*v)[m] = calloc (n, sizeof *v);
#pragma ncx field(u[:n][:m], v[:n][:m]) distribute(block, block)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      u[i][j] = i * 977 + j * j;
#pragma ncx parallel
  for (int t = 0; t < 7; t++)
    {
      for (int i = 1; i < n - 1; i++) /* { dg-profile { here | .spread == 7 and .plans == 2 and .bytes < 7 * 4000 } { target mpi } } */
        for (int j = 1; j < m - 1; j++)
          v[i][j] = u[i - 1][j - 1] + 2 * u[i - 1][j] + 3 * u[i - 1][j + 1] + 5 * u[i][j - 1] + 7 * u[i][j]
                    + 11 * u[i][j + 1] + 13 * u[i + 1][j - 1] + 17 * u[i + 1][j] + 19 * u[i + 1][j + 1];
      unsigned (*old)[m] = u;
      u = v;
      v = old;
    }
  mix (u, n * sizeof *u);
  mix (v, n * sizeof *v);
  free (u);
  free (v);
  printf ("%016llx\n", hash);
  return 0;
}
