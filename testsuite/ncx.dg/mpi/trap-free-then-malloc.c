/* A freed field's address comes back from malloc as a plain array, and then as a field of another shape. */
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
  N = 96,
  M = 120
};
int
main (void)
{
  for (int round = 0; round < 6; round++)
    {
      unsigned *a = malloc (N * M * sizeof *a);
      if (round % 3 == 0)
        {
#pragma ncx field(a[:N][:M])
        }
      else if (round % 3 == 2)
        {
#pragma ncx field(a[:M][:N]) distribute(*, cyclic)
        }
      for (int i = 0; i < N * M; i++)
        a[i] = i + round;
#pragma ncx parallel
      for (int i = 0; i < N * M; i++) /* { dg-profile { here | .spread == 6 } { target mpi } } */
        for (int k = 0; k < 50; k++)
          a[i] = a[i] * 5 + k;
      mix (a, N * M * sizeof *a);
      free (a);
    }
  printf ("%016llx\n", hash);
  return 0;
}
