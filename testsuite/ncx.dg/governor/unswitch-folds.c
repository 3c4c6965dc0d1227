/* Only in a loop with no call in it are the additions to TURNS made as one. */
/* { dg-additional-options "--ncx-quiet" } */
/* { dg-final { scan-assembler {77000} } } */
/* { dg-final { scan-assembler {ncx_nest_(run|queue)} } } */

int turns;

void
repeat (int n, double *a)
{
#pragma ncx parallel
  for (int t = 0; t < 1000; t++)
    {
      turns += 77;
      for (int i = 0; i < n; i++)
        a[i] = a[i] / 2 + t;
    }
}
