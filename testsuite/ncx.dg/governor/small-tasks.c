/* Thousands of small nests cannot wait behind a large one.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK= NCX_CACHE=256K" } */
/* { dg-additional-options "--ncx-quiet" } */

#include <stdio.h>

enum
{
  N = 200000,
  TRACERS = 4000,
  STEPS = 20
};

static double u[N], x[TRACERS * 8];
static int next[TRACERS];
static volatile int dimensions = 3;

int
main (void)
{
  int n = dimensions;
  for (int k = 0; k < TRACERS; k++)
    next[k] = k - 1;
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .queued > 0 } } */
        u[i] = 0.5 * u[i] + t;
      for (int k = TRACERS - 1; k >= 0; k = next[k])
        for (int d = 0; d < n; d++)
          /* { dg-profile { [here.queued] | add // 0 | . < 2000 } .-1 } */
          x[8 * k + d] += t + d;
    }
  printf ("%a %a\n", u[5], x[41]);
}
