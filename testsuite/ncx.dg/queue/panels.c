/* The plain loops of factorisations run by panels, by rows or by columns: a
   pivot search or a norm runs only a slice of the waiting steps.  Rank-1
   updates also get register tiles.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-O3 -march=native threads=2" } */
/* { dg-additional-options "--ncx-quiet -lm" } */

#include "support/factorisations.h"

static void
lu_by_columns (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      LU_PIVOT
      LU_UPDATE /* { dg-profile { here | .register_tiled > 130 and .panels < 12 } } */
    }
}

/* With row pointers, a right-hand side, and rows that are skipped.  */

static void
lu_by_rows (int n, double **a, double *b)
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      int p = k;
      double big = 0;
      for (int i = k; i < n; i++)
        if (fabs (a[i][k]) > big)
          big = fabs (a[i][k]), p = i;
      if (p != k)
        {
          for (int j = 0; j < n; j++)
            SWAP (double, a[k][j], a[p][j]);
          SWAP (double, b[k], b[p]);
        }
      double pivot = a[k][k], right = b[k];
      for (int i = k + 1; i < n; i++) /* { dg-profile { here | .register_tiled > 110 and .panels < 25 } } */
        if (i % 7 != k % 5)
          {
            double l = a[i][k] / pivot;
            for (int j = k + 1; j < n; j++)
              a[i][j] -= l * a[k][j];
            a[i][k] = l;
            b[i] -= l * right;
          }
    }
}

static void
gauss_jordan (int n, float *a)
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      int p = k;
      float big = 0;
      for (int i = k; i < n; i++)
        if (fabsf (a[i * n + k]) > big)
          big = fabsf (a[i * n + k]), p = i;
      if (p != k)
        for (int j = 0; j < n; j++)
          SWAP (float, a[k * n + j], a[p * n + j]);
      float r = 1 / a[k * n + k];
      a[k * n + k] = 1;
      for (int j = 0; j < n; j++)
        a[k * n + j] *= r;
      for (int i = 0; i < n; i++) /* { dg-profile { here | .register_tiled > 140 and .panels < 8 } } */
        if (i != k)
          {
            float f = -a[i * n + k];
            a[i * n + k] = 0;
            for (int j = 0; j < n; j++)
              a[i * n + j] += a[k * n + j] * f;
          }
    }
}

static bool
cholesky_by_columns (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      if (a[k][k] <= 0)
        return false;
      double root = a[k][k] = sqrt (a[k][k]);
      for (int i = k + 1; i < n; i++)
        a[k][i] /= root;
      for (int j = k + 1; j < n; j++) /* { dg-profile { here | .register_tiled > 130 and .panels < 12 } } */
        for (int i = j; i < n; i++)
          a[j][i] -= a[k][i] * a[k][j];
    }
  return true;
}

static bool
cholesky_by_rows (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      if (a[k][k] <= 0)
        return false;
      CHOLESKY_STEP_BY_ROWS /* { dg-profile { here | .register_tiled > 110 and .panels < 25 } } */
    }
  return true;
}

/* The interleaved kernel takes 16 trips at a time, and so do the slices.  One
   at a time, they would be over 3,000.  */

static void
qr (int n, double a[n][n])
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      QR (BY_COLUMNS) /* { dg-profile { here | .tiled > 120 and .panels < 20 and .slices < 800 } } */
    }
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      QR (BY_ROWS) /* { dg-profile { here | .tiled > 120 and .panels < 20 and .slices < 800 } } */
    }
}

/* Each step overwrites the reflector U, so those that wait need copies.  */

static void
qr_with_vector (int n, double a[n][n], double *u)
{
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      double sum = 0;
      for (int i = k; i < n; i++)
        u[i] = a[k][i], sum += u[i] * u[i];
      if (sum == 0)
        return;
      double norm = copysign (sqrt (sum), u[k]);
      u[k] += norm;
      a[k][k] = -norm;
      double scale = norm * u[k];
      for (int j = k + 1; j < n; j++) /* { dg-profile { here | .tiled > 120 and .panels < 20 and .slices < 800 } } */
        {
          double s = 0;
          for (int i = k; i < n; i++)
            s += u[i] * a[j][i];
          for (int i = k; i < n; i++)
            a[j][i] -= s / scale * u[i];
        }
    }
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 157;
  double (*a)[n] = malloc (n * sizeof *a), *b = calloc (n, sizeof *b);
  double **rows = malloc (n * sizeof *rows);
  float *f = malloc (n * n * sizeof *f);
  for (int i = 0; i < n; i++)
    rows[i] = a[i], b[i] = i;

  lu_by_columns (n, fill (n, a, 0));
  show ("LU by columns", a, n * sizeof *a);
  fill (n, a, 0);
  for (int i = 0; i < n * n; i++)
    f[i] = (float)a[i / n][i % n];
  lu_by_rows (n, rows, b);
  show ("LU by rows", a, n * sizeof *a);
  show ("right-hand side", b, n * sizeof *b);
  gauss_jordan (n, f);
  show ("Gauss-Jordan", f, n * n * sizeof *f);
  if (cholesky_by_columns (n, fill (n, a, n)))
    show ("Cholesky by columns", a, n * sizeof *a);
  if (cholesky_by_rows (n, fill (n, a, n)))
    show ("Cholesky by rows", a, n * sizeof *a);
  qr (n, fill (n, a, 0));
  show ("QR", a, n * sizeof *a);
  qr_with_vector (n, fill (n, a, 0), b);
  show ("QR with a vector", a, n * sizeof *a);
  show ("its last reflector", b, n * sizeof *b);
  return 0;
}
