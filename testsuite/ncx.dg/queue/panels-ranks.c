/* On ranks, one exchange serves a panel of an elimination, and no step needs a
   plan, whether the rows are dealt out singly, in groups or in blocks.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2 NCX_BCAST=tree" "ranks=3 threads=1 NCX_BCAST=ring" } */
/* { dg-additional-options "--ncx-quiet -lm" } */

#include "support/factorisations.h"

/* Its three calls have 630 steps.  */

static void
lu_by_columns (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      int p = k;
      for (int i = k + 1; i < n; i++) /* { dg-profile { here | .messages < 150 * ($ranks - 1) * $ranks and .plans < 40 } } */
        if (fabs (a[k][i]) > fabs (a[k][p]))
          p = i;
      double pivot = a[k][p];
      a[k][p] = a[k][k];
      a[k][k] = pivot;
      for (int i = k + 1; i < n; i++)
        a[k][i] /= pivot;
      for (int j = k + 1; j < n; j++) /* { dg-profile { here | .register_tiled > 450 and .messages < 50 and .plans < 40 } } */
        {
          SWAP (double, a[j][p], a[j][k]);
          double t = a[j][k];
          for (int i = k + 1; i < n; i++)
            a[j][i] -= t * a[k][i];
        }
    }
}

static void
gauss_jordan (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      int p = k;
      double big = 0;
      for (int i = k; i < n; i++) /* { dg-profile { here | .plans < 4 } } */
        if (fabs (a[i][k]) > big)
          big = fabs (a[i][k]), p = i;
      if (p != k)
        for (int j = 0; j < n; j++)
          SWAP (double, a[k][j], a[p][j]);
      double r = 1 / a[k][k];
      a[k][k] = 1;
      for (int j = 0; j < n; j++)
        a[k][j] *= r;
      for (int i = 0; i < n; i++) /* { dg-profile { here | .register_tiled > 150 and .plans == 0 } } */
        if (i != k)
          {
            double f = a[i][k];
            a[i][k] = 0;
            for (int j = 0; j < n; j++)
              a[i][j] -= f * a[k][j];
          }
    }
}

static void
cholesky_by_rows (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n && a[k][k] > 0; k++)
    {
      double root = a[k][k] = sqrt (a[k][k]);
      for (int i = k + 1; i < n; i++)
        a[i][k] /= root;
      for (int i = k + 1; i < n; i++) /* { dg-profile { here | .register_tiled > 150 } } */
        for (int j = k + 1; j <= i; j++)
          a[i][j] -= a[i][k] * a[j][k];
    }
}

int
main (void)
{
  int n = 211;
  double (*a)[n] = malloc (n * sizeof *a), (*b)[n] = malloc (n * sizeof *b);
  double (*c)[n] = malloc (n * sizeof *c);
#pragma ncx field(a[:n][:n]) distribute(cyclic, *)
#pragma ncx field(b[:n][:n]) distribute(cyclic(8), *)
#pragma ncx field(c[:n][:n]) distribute(block, *)
  void *matrices[] = { a, b, c };
  for (int k = 0; k < 3; k++)
    {
      lu_by_columns (n, fill (n, matrices[k], 0));
      show ("LU", matrices[k], n * sizeof *a);
    }
  gauss_jordan (n, fill (n, a, 0));
  show ("Gauss-Jordan", a, n * sizeof *a);
  cholesky_by_rows (n, fill (n, a, n));
  show ("Cholesky", a, n * sizeof *a);
  return 0;
}
