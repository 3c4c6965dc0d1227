/* A mode that keeps changing between two values: spare threads try both.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=8" } */

#include "support/work.h"

int
main (void)
{
  u64 mode = 0, total = 0;
#pragma ncx speculate
  for (int i = 0; i < 3000; i++) /* { dg-profile { here | .second_guesses_kept > 0 } } */
    {
      total = total * 31 + mode;
      if (stretch (i + mode, 300) >> 63)
        mode = mode ? 3 : 5;
      else
        mode = 0;
    }
  show (&total, 1);
}
