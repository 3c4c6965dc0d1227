/* Everyday arithmetic on pointers leaves no note that the program offsets them,
   so `speculate', `tasks' and `lockstep' still tell its blocks apart.  */
/* { dg-final { scan-assembler-not {\.long\t4, 0, 16} } } */

#include <string.h>

void use (double *);

void
mirror (double *a, double *b, double **rows, int n, int low, int high)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "in parallel" } */
    b[i] = a[n - i];
  for (int i = 0; i < n; i++)
    rows[i] = a + (i - 1) * n;
  memcpy (a + n - low, b, sizeof *a * (high - low));
  use (&a[n - 1]);
  use (a + (high - low) / 2);
}
