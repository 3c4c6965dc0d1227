/* One C89 program under the options that builds use.  */
/* { dg-same-as gcc } */
/* { dg-runs levels "-O2 -g -flto" "-O2 -fPIC" "-O2 -fopenmp" "-O2 -save-temps" "-O2 -std=gnu89" "-O2 -fexceptions -fwrapv" } */
/* { dg-additional-options "-fchecking=2 -Wall -Wextra" } */

#include "support/digest.h"

double u[40][50], v[40][50];

double
mean (double a, double b)
{
  return (a + b) / 2;
}

int
main (void)
{
  int t, i, j;
#pragma ncx parallel
  for (t = 0; t < 3; t++)
    {
      for (i = 1; i < 39; i++) /* { dg-profile { here | .parallel == 3 } } */
        for (j = 0; j < 50; j++)
          v[i][j] = mean (u[i - 1][j], u[i + 1][j]) + j;
      for (i = 0; i < 40; i++) /* { dg-profile { here | .parallel == 3 } } */
        for (j = 0; j < 50; j++)
          u[i][j] = v[i][j] / 3;
    }
  SHOW (u);
  return 0;
}
