/* Under --ncx-strict a sequential nest is an error, but a time loop is not.  */
/* { dg-additional-options "--ncx-strict" } */

void
run (int n, double *a)
{
#pragma ncx parallel
  for (int t = 0; t < 9; t++)
    {
      for (int i = 0; i < n; i++)
        a[i] *= 0.5;
      for (int i = 1; i < n; i++) /* { dg-error "stays sequential" } */
        a[i] += a[i - 1];
    }
}
