/* Products of matrices, in several styles, get register tiles.  */
/* { dg-additional-options "-march=native" } */
/* { dg-runs "threads=3" "-O0 ranks=2 threads=2" } */
/* { dg-same-as gcc } */

#include "support/matrices.h"

enum
{
  N = 53
};

static float left[N][N + 3], right[N + 3][N], both[N][N];

static void
flat (size_t n, size_t m, const double *a, const double *b, double *c)
{
  /* { dg-optimized "'c' held in registers.*'a' packed; 'b' packed" .+3 } */
  /* { dg-profile { here | .stages > 0 } .+2 } */
#pragma ncx parallel
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++)
      for (size_t k = 0; k < n; k++)
        c[i * m + j] += a[i * n + k] * b[j * n + k];
}

static void
through_scalar (void)
{
  /* { dg-optimized "distributed.*'sum' held in.*'sum' expanded" .+3 } */
  /* { dg-profile { here | .stages == 3 } .+2 } */
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = i; j < N; j++)
      {
        float sum = 0;
        for (int k = 0; k < N + 3; k++)
          sum -= left[i][k] * right[k][j];
        both[i][j] = sum < -20 ? sum + (float)j : both[i][j];
      }
}

static void
through_row (int n, double a[n][n], double b[n][n], double *row)
{
  /* { dg-optimized "'row' held in registers.*'row' expanded" .+3 } */
  /* { dg-profile { here | .stages == 3 } .+2 { target threads } } */
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        {
          row[j] = 0;
          for (int k = 0; k < n; k++)
            row[j] += a[i][k] * b[k][j];
        }
      for (int j = 0; j < n; j++)
        a[i][j] = row[j];
    }
}

int
main (void)
{
  double *a = matrix (N, N * N), *b = matrix (N, N * N);
  double *c = matrix (N, N * N), row[N];
  flat (N, N - 4, a, b, c);
  flat (N, 1, a, b, c);
  show ("flat", c, N * N * sizeof *c);
  flat (N, N, a, b, a);
  show ("overlapping", a, N * N * sizeof *a);

  for (int i = 0; i < N; i++)
    for (int k = 0; k < N + 3; k++)
      left[i][k] = right[k][i] = (float)b[(i * 5 + k) % N + 1];
  through_scalar ();
  show ("scalar", both, sizeof both);

  through_row (N, (void *)c, (void *)b, row);
  show ("rows", c, N * N * sizeof *c);
  show ("last row", row, sizeof row);
}
