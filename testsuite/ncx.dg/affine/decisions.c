/* What keeps its order says why, beside a similar nest that does not.
   Only what stands in the way of a gain is worth a note.  */
/* { dg-options "-O0 --ncx-report --ncx-report=nests.json" } */
/* { dg-final { scan-file nests.json {"not_tiled": "no other order promises} } } */
/* { dg-final { scan-file nests.json {"not_tiled": "a subscript of 'a' is not affine} } } */
/* { dg-final { scan-file nests.json {"not_tiled": "its loops are short} } } */
/* { dg-final { scan-file nests.json {"not_tiled": "it repeats parallel nests} } } */
/* { dg-prune-output "loop (runs in parallel|stays in order)|emulation loop" } */

double log (double);

void
columns (int n, double a[n][n], double *sums, const int *which)
{
#pragma ncx parallel
  {
    /* { dg-note "in tiles: interchanged.*4 rows at a time" .+1 } */
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        sums[j] += a[i][j];

    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i][j] -= sums[j];

    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        sums[j] += a[which[i]][j];

    for (int j = 0; j < n; j++)
      for (int i = 0; i < 3; i++)
        sums[j] += a[i][j];

    /* { dg-note "not tiled: errno would tell" .+1 } */
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        sums[j] += log (a[i][j]);
  }
}

void
steps (int n, double a[n][n], double b[n][n])
{
#pragma ncx parallel
  for (int t = 0; t < n; t++)
    {
      for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
          b[i][j] = a[i - 1][j] + a[i][j - 1];
      /* { dg-note "in tiles: .*8 trips interleaved" .+1 } */
      for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
          a[i][j] = b[i][j] / a[i][j - 1];
    }
}

/* The condition makes the rows independent, so tiles would add no threads.  */

void
eliminate (int n, int k, double a[n][n])
{
#pragma ncx lockstep
  for (int i = 0; i < n; i++) /* { dg-bogus "in tiles" } */
    for (int j = 0; j < n; j++)
      if (i != k)
        a[i][j] = (j == k ? 0.0 : a[i][j]) - a[i][k] * a[k][j];
}
