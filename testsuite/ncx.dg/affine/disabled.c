/* { dg-options "-O0 --ncx-report --ncx-disable=tile" } */
/* { dg-prune-output "loop runs in parallel" } */
/* { dg-final { scan-assembler-not "ncx_bands_run" } } */

void
columns (int n, double a[n][n], double *sums)
{
  /* { dg-note "not tiled: tiles are disabled" .+2 } */
#pragma ncx parallel
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i][j];
}
