/* Nests without a parallel outer loop run as wavefronts of tiles.  */
/* { dg-additional-options "--ncx-scop" } */
/* { dg-runs "threads=3" "-O0 ranks=2 threads=1" } */
/* { dg-same-as gcc } */

#include "support/matrices.h"

#include <errno.h>
#include <math.h>

enum
{
  N = 61
};

static int common[N][N + 9];

static void
relax (int n, int steps, double *u)
{
  /* { dg-optimized "skewed; run as a wavefront.*interleaved" .+3 } */
  /* { dg-profile { here | .parallel == 1 } .+2 { target threads } } */
#pragma scop
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = n - 2; j > 0; j--)
        u[i * n + j] = (u[i * n + j - 1] + u[i * n + j + 1]
                        + u[(i - 1) * n + j] + u[(i + 1) * n + j + 1])
                       / 4.1;
#pragma endscop
}

static int
factorise (int n, double a[n][n])
{
  int i, j, k;
  /* { dg-optimized "fused.*wavefront.*'a' held in registers" .+3 } */
  /* { dg-profile { here | .stages > 0 } .+2 } */
#pragma scop
  for (i = 0; i < n; i++)
    {
      for (j = 0; j < i; j++)
        {
          for (k = 0; k < j; k++)
            a[i][j] -= a[i][k] * a[j][k];
          a[i][j] /= a[j][j];
        }
      for (k = 0; k < i; k++)
        a[i][i] -= a[i][k] * a[i][k];
      a[i][i] = sqrt (a[i][i]);
    }
#pragma endscop
  return i;
}

static void
align (const unsigned char *x, const unsigned char *y)
{
  /* { dg-optimized "run as a wavefront" .+2 } */
#pragma scop
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N + 9; j++)
      if (x[i] % 4 == y[j] % 4)
        common[i][j] = common[i - 1][j - 1] + 1;
      else
        common[i][j] = common[i - 1][j] > common[i][j - 1] ? common[i - 1][j]
                                                           : common[i][j - 1];
#pragma endscop
}

int
main (void)
{
  double *u = matrix (N, N * N), *a = matrix (N, N * N);
  relax (N, 17, u);
  show ("relaxed", u, N * N * sizeof *u);
  printf ("%d rows\n", factorise (N, (void *)a));
  show ("factorised", a, N * N * sizeof *a);
  align ((void *)u, (void *)(a + 1));
  show ("aligned", common, sizeof common);

  a[N * N - 1] = -1e9;
  errno = 0;
  factorise (N, (void *)a);
  printf ("%d\n", errno == EDOM);
}
