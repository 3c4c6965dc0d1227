/* A hook after a loop that is copied, on a pointer that the loop advances.  */
/* { dg-additional-options "--ncx-target=mpi" } */
/* { dg-final { scan-assembler ncx_touch } } */

void
clear (double *x, int n)
{
  double *p = x;
  for (int i = 0; i < n; i++)
    {
      x[i] = 0;
      p++;
    }
  *p = 1;
}
