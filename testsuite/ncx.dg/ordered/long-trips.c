/* A trip that would log without end is undone, and left to the user's loop. */
/* { dg-same-as gcc } */
/* { dg-runs "threads=64" "ranks=2 threads=32" } */

#include <math.h>
#include <stdio.h>

static double ends[40];

int
main (void)
{
  double sum = 0;
#pragma ncx parallel
  for (int i = 0; i < 40; i++) /* { dg-optimized "a tail has 'sum'" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
      ends[i] += 1;
      for (int k = 0; k < (i == 20 ? 400000 : 10); k++)
        sum += sin (i + k);
    }
  for (int i = 0; i < 40; i++)
    sum += ends[i];
  printf ("%a\n", sum);
  return 0;
}
