/* Subscripts that may run across short rows kept isl busy for many seconds,
   within its budget.  */
/* { dg-options "-O0 --ncx-report --ncx-quiet" } */
/* { dg-prune-output "note: " } */

double a[9][5], b[9][5];

void
mix (int n, int m)
{
#pragma ncx parallel
  for (int i = 1; i <= m; i++) /* { dg-note "dependences are steep" } */
    for (int j = 1; j <= n; j++)
      {
        a[j][i] *= 0.4;
        for (int k = 1; k <= n; k++)
          {
            a[k][j] += b[k][j];
            for (int l = j; l <= m; l++)
              {
                b[j][i] += a[j][l] * a[i][l];
                b[j][k] += a[j][l] * a[k][l];
              }
          }
      }
}
