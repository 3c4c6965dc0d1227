/* A model on fields has no layout, and its loops are divided all the same.  A
   light scatter stays with its owners, so only the terms at the borders travel.
 */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" "ranks=3 threads=2" } */

#include <stdio.h>

enum
{
  N = 12000,
  STEPS = 10
};

static double v[N], current[N];
static int from[2 * N], to[2 * N];
#pragma ncx field(v[:N], current[:N])

int
main (void)
{
  for (int e = 0; e < 2 * N; e++)
    {
      from[e] = e / 2;
      to[e] = (e / 2 + 1 + e % 2 * 3) % N;
      v[e / 2] = e % 13;
    }
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int e = 0; e < 2 * N; e++) /* { dg-profile { here | .laid_out == 0 and .spread >= 9 and .bytes < 10 * 1000 * $ranks } } */
        {
          double flow = 0.1 * (v[from[e]] - v[to[e]]);
          current[to[e]] += flow;
          current[from[e]] -= flow;
        }
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread >= 9 and .bytes < 1000 } } */
        {
          v[i] += current[i];
          current[i] = 0;
        }
    }
  printf ("%a %a\n", v[1], v[N / 2]);
  return 0;
}
