/* A pointer just below its array was taken for one into the block before.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 2001
};

static __attribute__ ((noipa)) void
gather (const double *from, double *to, const int *pick)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .calls == 8 and .fallbacks == 4 } .-1 { target threads } } */
    to[i] = from[pick[i]] * 0.5 + i;
}

int
main (void)
{
  for (int base = 1; base <= 8; base *= 2)
    {
      double *before = calloc (N, sizeof *before), *a = calloc (N, sizeof *a);
      int *pick = calloc (N, sizeof *pick);
      for (int i = 0; i < N; i++)
        pick[i] = (i * 7 + 3) % N + base;
      gather (a - base, a, pick);
      gather (a - base, before, pick);
      double sum = 0;
      for (int i = 0; i < N; i++)
        sum = sum * 0.999 + a[i] + before[i];
      printf ("%a\n", sum);
    }
}
