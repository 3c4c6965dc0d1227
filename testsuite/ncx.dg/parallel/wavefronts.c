/* Nests whose points follow those above and to the left, with bodies that are
   more than arithmetic on arrays.  Each refusal stands by a similar nest.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define APART static __attribute__ ((noipa))

enum
{
  N = 83,
  M = 71
};

static char x[N], y[M];
static double v[N][M][3];

static void
show (const void *data, size_t size)
{
  unsigned long hash = 0;
  for (const unsigned char *p = data; size--; p++)
    hash = hash * 1000003 + *p;
  printf ("%lx\n", hash);
}

static int
least (int a, int b, int c)
{
  return a < b ? (a < c ? a : c) : (b < c ? b : c);
}

/* Ties are many, and the first must win.  */

APART void
warp (int n, int m, double *cost)
{
  double worst = 0;
  int row = 0, column = 0;
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-optimized "runs in parallel: as a wavefront; .*'worst' is a maximum" } */
    for (int j = 1; j < m; j++) /* { dg-profile { here | .parallel == 1 } .-1 { target threads } } */
      {
        double c = fmod (sqrt (x[i] * y[j]) + cost[(i - 1) * m + j - 1] + cost[i * m + j - 1], 7);
        cost[i * m + j] = c;
        if (floor (c) > worst)
          worst = floor (c), row = i, column = j;
      }
  printf ("%g %d %d\n", worst, row, column);
}

APART void
edit_in_rows (int n, int m, int **d)
{
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-optimized "may run in parallel: as a wavefront;" } */
    { /* { dg-profile { here | .parallel == 1 and .calls == 2 } .-1 { target threads } } */
      d[i][0] = d[i - 1][0] + 1;
      for (int j = 1; j < m; j++)
        d[i][j] = least (d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (x[i] != y[j]));
    }
}

APART void
edit_in_place (int n, int m, int *row)
{
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-optimized "runs in parallel: as a wavefront" } */
    { /* { dg-profile { here | .parallel == 1 } .-1 { target threads } } */
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < m; j++)
        {
          int above = row[j];
          row[j] = least (above + 1, row[j - 1] + 1, diagonal + (x[i] != y[j]));
          diagonal = above;
        }
    }
}

APART int
dither (int n, int m, double a[n][m])
{
  int lit = 0;
#pragma ncx parallel
  for (int i = 0; i < n - 1; i++) /* { dg-optimized "as a wavefront, skewed by 2" } */
    for (int j = 1; j < m - 1; j++) /* { dg-profile { here | .parallel == 1 } .-1 { target threads } } */
      {
        double error = a[i][j] - (a[i][j] > 3);
        lit += a[i][j] > 3;
        a[i][j + 1] += error * 7 / 16;
        a[i + 1][j - 1] += error * 3 / 16;
        a[i + 1][j + 1] += error * 1 / 16;
      }
  return lit;
}

APART void
sweep_back (int n, int m)
{
  static double t[3];
#pragma ncx parallel
  for (int i = n - 2; i >= 0; i--) /* { dg-optimized "as a wavefront; 't' is private scratch" } */
    for (int j = m - 2; j >= 0; j--) /* { dg-profile { here | .parallel == 1 } .-1 { target threads } } */
      {
        for (int k = 0; k < 3; k++)
          t[k] = v[i + 1][j][k] + 0.5 * v[i][j + 1][k] + x[i];
        for (int k = 0; k < 3; k++)
          v[i][j][k] = t[k] / 3 - t[2 - k] / 5;
      }
  show (t, sizeof t);
}

/* A point needs one that is ever further ahead in the row before.  */

APART long
squeeze (int n, int m, int a[n][m])
{
  long total = 0;
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-warning "stays sequential" } */
    for (int j = 1; j < m / 2; j++)
      total += a[i][j] = least (a[i - 1][2 * j], a[i][j - 1], 50) + x[i];
  return total;
}

int
main (void)
{
  static double reals[N * M];
  static int cells[N * M], *rows[N];
  for (int k = 0; k < N * M; k++)
    {
      x[k % N] = k * k % 5;
      y[k % M] = k * k % 7 % 5;
      reals[k] = cells[k] = k % 11;
    }
  warp (N, M, reals);
  printf ("%d\n", dither (N, M, (void *)reals));
  show (reals, sizeof reals);

  /* Rows in any order will do, but not rows that begin within each other.  */
  for (int overlap = 0; overlap <= M / 2; overlap += M / 2)
    {
      for (int i = 0; i < N; i++)
        rows[i] = cells + i * 7 % N * (M - overlap);
      edit_in_rows (N, M, rows);
      show (cells, sizeof cells);
    }
  edit_in_place (N, M, cells);
  printf ("%ld\n", squeeze (N, M, (void *)cells));
  show (cells, sizeof cells);
  sweep_back (N, M);
  show (v, sizeof v);
  return 0;
}
