/* A nest whose output is gathered in every step stops being spread.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=" } */

#include <stdlib.h>
#include "support/hash.h"

enum
{
  N = 1 << 16,
  STEPS = 1500
};

int
main (void)
{
  long *a = calloc (N, sizeof *a);

  for (int t = 0; t < STEPS; t++)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread < 750 and .unspread_losing > 0 } } */
        a[i] += i ^ t;
      for (int i = t % 64; i < N; i += 64)
        a[t] += a[i] % 7;
    }
  print_hash ("a", a, N * sizeof *a);
  return 0;
}
