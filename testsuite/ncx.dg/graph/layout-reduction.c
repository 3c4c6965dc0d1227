/* A sum with a clause has the same bits in a layout as in its nest, here in
   conjugate gradients that run until they converge.  */
/* { dg-same-as serial } */
/* { dg-runs "threads=2" "-O3 threads=5" "ranks=3 threads=1" } */

#include <stdio.h>

enum
{
  N = 3001
};

static int left[N], right[N];
static double x[N], r[N], p[N], q[N];

int
main (void)
{
  double rho = 0, curvature, next;
  int steps = 0;
  for (int i = 0; i < N; i++)
    {
      left[right[i] = (i + 1237) % N] = i;
      p[i] = r[i] = i % 17 / 7.0;
      rho += r[i] * r[i];
    }
#pragma ncx graph reduction(+ : curvature, next)
  do /* { dg-profile { [.lines[] | .laid_out // 0 | select(. > 10)] | length == 3 } } */
    {
      curvature = next = 0;
      for (int i = 0; i < N; i++) /* { dg-optimized "reordered sum" } */
        {
          q[i] = 2.25 * p[i] - p[left[i]] - p[right[i]];
          curvature += p[i] * q[i];
        }
      for (int i = 0; i < N; i++) /* { dg-optimized "reordered sum" } */
        {
          x[i] += rho / curvature * p[i];
          r[i] -= rho / curvature * q[i];
          next += r[i] * r[i];
        }
      for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
        p[i] = r[i] + next / rho * p[i];
      rho = next;
    }
  while (++steps < 100 && rho > 1e-12);
  printf ("%d %a %a\n", steps, rho, x[N / 2]);
  return 0;
}
