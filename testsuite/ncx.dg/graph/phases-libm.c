/* A loop that runs in phases gives libm several iterations at a time, and
   leaves errno as in order.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "-O3 -fchecking=2 threads=2" } */
/* { dg-additional-options "--ncx-report" } */
/* { dg-prune-output "note: " } */

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 3001,
  E = 7001
};

static int from[E], to[E];
static double v[N];

int
main (void)
{
  for (int e = 0; e < E; e++)
    {
      from[e] = e * 7919 % N;
      to[e] = e * 131 % N;
      v[from[e]] = e % 19 / 8.0;
    }
#pragma ncx graph
  for (int e = 0; e < E; e++) /* { dg-note "several iterations at a time" } */
    /* { dg-profile { here | .parallel == 1 } .-1 } */
    v[to[e]] = exp (e == 5000 ? -1e4 : -v[from[e]]) + log (1 + v[to[e]]);
  printf ("%d\n", errno);

  double sum = 0;
  for (int i = 0; i < N; i++)
    sum = 0.999 * sum + v[i];
  printf ("%a\n", sum);
  return 0;
}
