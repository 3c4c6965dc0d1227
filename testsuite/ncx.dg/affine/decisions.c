/* What keeps its order says why, beside a similar nest that does not.  */
/* { dg-options "-O0 --ncx-report" } */
/* { dg-prune-output "loop (runs in parallel|stays in order)" } */

void
columns (int n, double a[n][n], double *sums, const int *which)
{
#pragma ncx parallel
  {
    /* { dg-note "in tiles: interchanged" .+1 } */
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        sums[j] += a[i][j];

    /* { dg-note "not tiled: no other order promises" .+1 } */
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i][j] -= sums[j];

    /* { dg-note "not tiled: a subscript of 'a' is not affine" .+1 } */
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        sums[j] += a[which[i]][j];

    /* { dg-note "not tiled: its inner loops are short" .+1 } */
    for (int j = 0; j < n; j++)
      for (int i = 0; i < 3; i++)
        sums[j] += a[i][j];
  }
}

void
steps (int n, double a[n][n], double b[n][n])
{
  /* { dg-note "not tiled: it repeats parallel nests" .+2 } */
#pragma ncx parallel
  for (int t = 0; t < n; t++)
    {
      /* { dg-note "not tiled: no other order promises" .+1 } */
      for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
          b[i][j] = a[i - 1][j] + a[i][j - 1];
      /* { dg-note "in tiles: .*8 trips interleaved" .+1 } */
      for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
          a[i][j] = b[i][j] / a[i][j - 1];
    }
}
