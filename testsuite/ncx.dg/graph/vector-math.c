/* Kernels call libmvec and come close; the same call outside stays exact.  */
/* { dg-additional-options "--ncx-vector-math -fchecking=2" } */
/* { dg-runs "threads=2" } */

#include <math.h>

enum
{
  N = 10007
};
static double x[N], y[N], plain[N];
static float z[N];

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = 0.001 * (i + 1);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      y[i] = exp (x[i]) + pow (x[i], 1.7);
      plain[i] = x[i] / 3 + x[i] * x[i] + 0.1;
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    z[i] = logf (i + 2);

  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += fabs (y[i] / (exp (x[i]) + pow (x[i], 1.7)) - 1) > 1e-14
             || fabsf (z[i] / logf (i + 2) - 1) > 1e-6
             || plain[i] != x[i] / 3 + x[i] * x[i] + 0.1;
  return wrong != 0;
}
