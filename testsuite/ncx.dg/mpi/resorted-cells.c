/* Sequential code rewrites the counts of a cell list in every step, and looks
   at all its slots.  A light loop over those is then not worth a plan.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=" } */

#include <stdlib.h>
#include "support/hash.h"

enum
{
  CELLS = 2000,
  CAP = 16
};

static __attribute__ ((noipa)) void
move (const int *count, double (*at)[3])
{
#pragma ncx parallel
  for (int b = 0; b < CELLS; b++) /* { dg-profile { here | .calls == 12 and .plans <= 4 and .bytes < 10000 } } */
    for (int k = b * CAP, used = 0; used < count[b]; k++, used++)
      at[k][0] += 1, at[k][1] += 2, at[k][2] += 3;
}

int
main (void)
{
  int *count = malloc (CELLS * sizeof *count);
  double (*at)[3] = calloc (CELLS * CAP, sizeof *at);

  for (int t = 0; t < 12; t++)
    {
      for (int b = 0; b < CELLS; b++)
        count[b] = (b + t) % CAP;
      move (count, at);
      print_hash ("at", at, CELLS * CAP * sizeof *at);
    }
  return 0;
}
