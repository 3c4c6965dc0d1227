/* --ncx-quiet keeps a -Werror build going, and the report still tells.  */
/* { dg-additional-options "--ncx-quiet -Werror --ncx-report=report.json" } */
/* { dg-final { scan-file report.json {"verdict": "sequential"} } } */
/* { dg-final { scan-file report.json {"verdict": "parallel"} } } */
/* { dg-final { scan-file report.json {'a' is read here} } } */

void
run (int n, double *a)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    a[i] *= 0.5;
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-missed "depends on another" } */
    a[i] += a[i - 1];
}
