/* A variable that a nest sets before it reads it may come with any value, such
   as an address on a rank's own stack.  The ranks stay together.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" } */

#include <stdint.h>
#include "support/hash.h"

enum
{
  N = 4096,
  STEPS = 7
};

static long a[N];

static __attribute__ ((noipa)) long
step (int n, long last)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 7 } } */
    if (a[i] % 3 != 1)
      {
        last = a[i] + i;
        a[i] = last * 2;
      }
  return last;
}

int
main (void)
{
  long sum = 0;

  for (int t = 0; t < STEPS; t++)
    sum += step (N, t == 4 ? (long)(intptr_t)&sum : 0);
  print_hash ("sum", &sum, sizeof sum);
  return 0;
}
