/* The profile has the time of a refused loop, and small calls within it do not
   reach the runtime.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=" "-O0 threads=2 NCX_MIN_WORK=" } */
/* { dg-additional-options "--ncx-quiet" } */
/* { dg-profile { [.lines[].calls] | add == 0 } } */
/* { dg-profile { .parallel_seconds == 0 } } */

#include <stdio.h>

static double x[8];
static volatile int width = 5;

int
main (void)
{
  int n = width;
  double state = 0.3;
#pragma ncx parallel
  for (int step = 0; step < 8000000; step++)
    /* { dg-profile { .seconds as $all | here | .sequential_seconds > $all / 4 } .-1 } */
    {
      state = 3.9 * state * (1 - state);
      for (int k = 0; k < n; k++)
        x[k] += state;
    }
  printf ("%a\n", x[n - 1]);
}
