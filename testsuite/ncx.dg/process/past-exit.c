/* A search whose bound lies beyond its mapping is not run ahead of its exit.
   One that stays within a heap block is.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum
{
  N = 1 << 13 /* Whole pages.  */
};

static __attribute__ ((noipa)) int
find (double *a, int bound)
{
  a[N - 1] = 9;
#pragma ncx parallel
  for (int i = 0; i < bound; i++)
    /* { dg-profile { here | .parallel == 1 and .fallbacks == 1 } .-1 } */
    if (exp (a[i]) + cbrt (a[i]) > 100)
      return i;
  return -1;
}

int
main (void)
{
  double *mapped = mmap (NULL, 2 * N * sizeof *mapped, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect (mapped + N, N * sizeof *mapped, PROT_NONE);
  printf ("%d\n", find (mapped, 2 * N));
  printf ("%d\n", find (calloc (N, sizeof (double)), N));
}
