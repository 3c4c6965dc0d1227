/* One owner's column reaches each other rank once, by a tree or by a ring.
   unit/mpi-broadcast.c checks who sends to whom.  */
/* Without tiles there are no panels, so every step is planned.  */
/* { dg-additional-options "--ncx-disable=tile" } */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=4 threads=1 NCX_BCAST=tree" "ranks=4 threads=1 NCX_BCAST=ring" } */
/* { dg-runs "ranks=3 threads=2" } */

#include "support/hash.h"

enum
{
  N = 70 /* Shorter columns would be scaled in order.  */
};
static double a[N][N];
#pragma ncx field(a[:N][:N]) distribute(cyclic, *)

int
main (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      a[j][i] = (i == j) * N + (i * 7 + j * 3) % 11 / 11.0;

      /* LU by columns.  Column K is scaled at its home, and then goes to all.  */
#pragma ncx parallel
  for (int k = 0; k < N - 2; k++)
    {
      for (int i = k + 1; i < N; i++) /* { dg-profile { here | .spread == 68 } } */
        a[k][i] /= N;
      for (int j = k + 1; j < N; j++)
        for (int i = k + 1; i < N; i++)
          a[j][i] -= a[j][k] * a[k][i];
      /* { dg-profile { here | .messages == 68 * ($ranks - 1) } .-3 } */
      /* { dg-profile { here | .bytes == 8 * 2414 * ($ranks - 1) } .-4 } */
    }
  print_hash ("a", a, sizeof a);
  return 0;
}
