/* Single elements are read and written between regions, so cached copies and halos go stale. */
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
enum
{
  N = 120000
};
int
main (void)
{
  unsigned *a = calloc (N, sizeof *a), *b = calloc (N, sizeof *b);
#pragma ncx field(a[:N], b[:N])
  for (int t = 0; t < 12; t++)
    {
#pragma ncx parallel
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .spread == 12 and .bytes <= 12 * 8 * ($ranks - 1) } { target mpi } } */
        b[i] = a[i - 1] + 2 * a[i + 1] + i;
      printf ("%u %u\n", b[N / 2], b[N - 2]);
      b[N / 2 - t % 2] += b[1] + t;
      b[N / 4] = b[3 * N / 4];
      b[N / 3 - 1]++;
#pragma ncx parallel
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .spread == 12 and .bytes <= 12 * 24 * ($ranks - 1) } { target mpi } } */
        a[i] = b[i - 1] ^ b[i + 1];
    }
  mix (a, N * sizeof *a);
  free (a);
  free (b);
  printf ("%016llx\n", hash);
  return 0;
}
