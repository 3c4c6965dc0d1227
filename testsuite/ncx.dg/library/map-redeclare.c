/* What was stored before a field is declared, or under its last distribution,
   reaches the file once the homes have changed.  */
/* { dg-runs "ranks=3 threads=1" "ranks=2 threads=1 NCX_MEMORY=64K" } */
/* { dg-same-as gcc } */

#include "support/mapped.h"

enum
{
  N = 100003
};

static void
step (long *a)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 4 } } */
    a[i] = 3 * a[i] + i;
  for (int i = 0; i < N; i += 1000)
    a[i]++;
}

int
main (void)
{
  long *a = ncx_map ("numbers", N * sizeof *a);

  step (a);
#pragma ncx field(a[:N])
  step (a);
#pragma ncx field(a[:N]) distribute(cyclic(10007))
  step (a);
#pragma ncx field(a[:N / 2]) distribute(cyclic(100))
  step (a);
  return ncx_unmap (a);
}
