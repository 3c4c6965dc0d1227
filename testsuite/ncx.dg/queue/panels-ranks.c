/* On ranks, one exchange serves a panel of an elimination, and no step needs a
   plan, whether the rows are dealt out singly, in groups or in blocks, or
   columns are dealt out in their place.  A panel is factored before the last
   one's update has finished.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2 NCX_BCAST=tree" "ranks=3 threads=1 NCX_BCAST=ring" } */
/* { dg-additional-options "--ncx-quiet -lm" } */

#include "support/factorisations.h"

/* Its four calls have 840 steps.  */

static void
lu_by_columns (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      LU_PIVOT /* { dg-profile { here | .messages < 200 * ($ranks - 1) * $ranks and .plans < 50 } } */
          LU_UPDATE /* { dg-profile { here | .register_tiled > 600 and .lookahead > 100 and .messages < 50 and .plans < 50 } } */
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
      CHOLESKY_STEP_BY_ROWS /* { dg-profile { here | .register_tiled > 150 } } */
    }
}

static void
qr (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      QR (BY_COLUMNS) /* { dg-profile { here | .tiled > 150 and .lookahead > 50 } } */
    }
}

int
main (void)
{
  int n = 211;
  double (*a)[n] = malloc (n * sizeof *a), (*b)[n] = malloc (n * sizeof *b);
  double (*c)[n] = malloc (n * sizeof *c), (*d)[n] = malloc (n * sizeof *d);
#pragma ncx field(a[:n][:n]) distribute(cyclic, *)
#pragma ncx field(b[:n][:n]) distribute(cyclic(8), *)
#pragma ncx field(c[:n][:n]) distribute(block, *)
#pragma ncx field(d[:n][:n]) distribute(*, cyclic)
  void *matrices[] = { a, b, c, d };
  for (int k = 0; k < 4; k++)
    {
      lu_by_columns (n, fill (n, matrices[k], 0));
      show ("LU", matrices[k], n * sizeof *a);
    }
  gauss_jordan (n, fill (n, a, 0));
  show ("Gauss-Jordan", a, n * sizeof *a);
  cholesky_by_rows (n, fill (n, a, n));
  show ("Cholesky", a, n * sizeof *a);
  qr (n, fill (n, a, 0));
  show ("QR", a, n * sizeof *a);
  return 0;
}
