/* Arrays as people write them.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
/* { dg-env NCX_STRICT=1 } */

#include "support/digest.h"
#include <string.h>

enum
{
  N = 61
};
#define AT(i, j) flat[(i)*n + (j)]
#define MIN(x, y) ((x) < (y) ? (x) : (y))

static double flat[N * N], fixed[N][N], other[N][N], *rows[N];
static struct
{
  int used;
  double v[16];
} w[N];
struct grid
{
  int nx, ny;
  double *u, *v;
};

static void
smooth (struct grid g)
{
#pragma ncx parallel
  for (int i = 1; i < g.ny; i++) /* { dg-optimized "runs in parallel" } */
    for (int j = 1; j < g.nx; j++)
      g.v[i * g.nx + j] = g.u[(i - 1) * g.nx + j] + g.u[i * g.nx + j - 1];
}

static void
run (int n, int tile, double **m)
{
  static const int shift[3] = { 0, 1, -1 };
#pragma ncx parallel
  {
    for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
      {
        int row = i;
        for (int j = 0; j < n; j++)
          AT (row, j) = row * 7 + j;
        for (int j = 0; j < n; j++)
          fixed[row][j] = AT (row, n - 1 - j);
      }
    for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
      for (int j = 0; j < w[i].used; j++)
        w[i].v[j] = i + j;
    for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
      for (int j = 0; j < i; j++)
        {
          double t = AT (i, j);
          AT (i, j) = AT (j, i);
          AT (j, i) = t;
        }
    for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
      memset (&other[i][1], 0, (n - 1) * sizeof (double));
    for (int top = 0; top < n; top += tile) /* { dg-optimized "runs in parallel" } */
      for (int i = top; i < MIN (top + tile, n); i++)
        for (int j = 0; j < n; j++)
          other[i][j] += fixed[j][i / 2];
    for (int i = 1; i < n - 1; i++) /* { dg-optimized "runs in parallel" } */
      for (int j = 1 + (i & 1); j < n - 1; j += 2)
        fixed[i][j] = fixed[i - 1][j] + fixed[i + 1][j] + fixed[i][j - 1];
    for (int i = 0; i < n; i++) /* { dg-optimized "may run in parallel" } */
      for (int j = 0; j < n; j++)
        other[(i + 1) % n][j] += fixed[i][(j + n - 1) % n];
    for (int i = 0; i < n; i++) /* { dg-optimized "may run in parallel" } */
      for (int j = 0; j < n; j++)
        m[i][j] += i;
    for (int i = 1; i < n - 1; i++) /* { dg-optimized "may run in parallel" } */
      for (int q = 0; q < 3; q++)
        AT (q, i + shift[q]) = other[q][i];
    for (int i = 0; i < n / 2; i++) /* { dg-optimized "may run in parallel" } */
      flat[i] += flat[n - 1 - i];
  }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    {
      w[i].used = i % 17;
      rows[i] = other[N - 1 - i];
    }
  run (N, 8, rows);
  smooth ((struct grid){ N, N, flat, fixed[0] });
  SHOW (flat);
  SHOW (fixed);
  SHOW (other);
  SHOW (w);
  return 0;
}
