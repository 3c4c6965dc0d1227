/* One task sets a variable to a floating constant, and the next one reads it.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O3 -march=native -g -fchecking=2 -ffp-contract=off threads=2" } */

#include <stdio.h>

static double
decay (double x, int rounds)
{
  double sum = 0;
  for (int r = 0; r < rounds; r++)
    for (int i = 0; i < rounds; i++)
      sum += x = 3.7 * x * (1 - x);
  return sum;
}

int
main (int argc, char **argv)
{
  double first, second;
  (void)argv;
#pragma ncx tasks /* { dg-profile { [.lines[].calls] | add > 0 } } */
  {
    first = decay (0.3, 300 * argc);
    second = decay (0.4, 300 * argc);
  }
  printf ("%a %a\n", first, second);
}
