/* GCC folds these more exactly than libm computes them; and exception flags
   come back from every rank.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "ranks=3 threads=1" } */

#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 3000
};
static double x[N], y[N];

int
main (void)
{
  double volume = 27, side = 9;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    x[i] = (N - 1 - i) * (cbrt (3 * side) + (i % 2 ? cbrt (volume) : 1));
  feclearexcept (FE_ALL_EXCEPT);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    y[i] = 1 / x[i];
  printf ("%a %a %d\n", x[1], y[2], fetestexcept (FE_DIVBYZERO) != 0);
  return 0;
}
