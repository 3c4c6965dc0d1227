/* NCX_BCAST also chooses how a panel with cyclic rows is shared.  For each of
   the four panels a rank sends 3 messages by trees on 8 ranks, and 8 round a
   ring of 9.  The defaults are the other way round.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=8 threads=1 NCX_BCAST=tree" "ranks=9 threads=1 NCX_BCAST=ring" } */
/* { dg-additional-options "--ncx-quiet -lm" } */

#include "support/factorisations.h"

int
main (void)
{
  int n = 400;
  double (*a)[n] = fill (n, malloc (n * sizeof *a), 0);
#pragma ncx field(a[:n][:n]) distribute(cyclic, *)
#pragma ncx parallel
  for (int k = 0; k < 50; k++)
    {
      LU_PIVOT /* { dg-profile { here | .messages / $ranks | if $ranks == 8 then . < 16 else . > 31 end } } */
          LU_UPDATE
    }
  show ("LU", a, n * sizeof *a);
  return 0;
}
