/* Only the call in the region becomes a vector call.  */
/* { dg-additional-options "--ncx-vector-math -O3" } */

#include <math.h>

void
both (double *restrict x, double *restrict y, int n)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    x[i] = exp (x[i]);
  for (int i = 0; i < n; i++)
    y[i] = log (y[i]) + exp (y[i]);
}

/* { dg-final { scan-assembler {call\s+_ZGV\w+_exp} } } */
/* { dg-final { scan-assembler {call\s+exp} } } */
/* { dg-final { scan-assembler-not {_ZGV\w+_log} } } */
