/* { dg-options "-O0 --ncx-report=nests.json --ncx-disable=tile" } */
/* { dg-final { scan-file nests.json {"not_tiled": "tiles are disabled"} } } */
/* { dg-final { scan-assembler-not "ncx_bands_run" } } */

void
columns (int n, double a[n][n], double *sums)
{
#pragma ncx parallel
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i][j];
}
