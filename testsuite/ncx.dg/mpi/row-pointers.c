/* Rows that are reached through pointers exchange only halos, however they
   were allocated.  Evenly spaced ones share exchanges as a flat array does.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "-O0 ranks=3 threads=1" } */

#include <stdlib.h>
#include "support/hash.h"

enum
{
  N = 50,
  M = 14,
  STEPS = 20
};

static double **
new_rows (int n)
{
  double **rows = malloc ((n == N ? 4 * n : n) * sizeof *rows);

  for (int i = 0; i < n; i++)
    {
      rows[i] = malloc (n * sizeof **rows);
      for (int j = 0; j < n; j++)
        rows[i][j] = (7 * i + j) % 13;
    }
  return rows;
}

static void
print_and_free (double **rows, int n)
{
  for (int i = 0; i < n; i++)
    {
      print_hash ("row", rows[i], n * sizeof **rows);
      free (rows[i]);
    }
  free (rows);
}

static void
swap (double **rows, int i, int j)
{
  double *row = rows[i];

  rows[i] = rows[j];
  rows[j] = row;
}

#define RELAX(v, u)               \
  for (int j = 1; j < N - 1; j++) \
  v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4

static void
relax_even (double **v, double **u)
{
#pragma ncx parallel
  for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .queued == 40 and .messages < 20 * ($ranks - 1) and .bytes <= 40 * 4 * ($ranks - 1) * 400 } } */
    RELAX (v, u);
}

static void
relax_shuffled (double **v, double **u)
{
#pragma ncx parallel
  for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .spread == 40 and .plans < 12 and .bytes <= 80 * 2 * ($ranks - 1) * 400 } } */
    RELAX (v, u);
}

/* The rows beyond the ends of U would be those of V.  */

static void
relax_guarded (double **v, double **u)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 2 } } */
    for (int j = 0; j < N; j++)
      v[i][j] = (i > 0 ? u[i - 1][j] : 1) + (i < N - 1 ? u[i + 1][j] : 2);
}

/* The tables of rows lie among the rows.  */

static void
relax_cube (double ***v, double ***u)
{
#pragma ncx parallel
  for (int i = 1; i < M - 1; i++) /* { dg-profile { here | .spread == 40 and .plans < 8 and .bytes <= 40 * 2 * ($ranks - 1) * 14 * 14 * 8 } } */
    for (int j = 1; j < M - 1; j++)
      for (int k = 1; k < M - 1; k++)
        v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j + 1][k - 1]) / 3;
}

static void
in_two_dimensions (void)
{
  double **u = new_rows (N), **v = new_rows (N);

  for (int t = 0; t < STEPS; t++)
    relax_even (v, u), relax_even (u, v);
  relax_guarded (v, u);
  relax_guarded (u, v);
  for (int i = 0; i < N; i++)
    swap (u, i, i * 17 % N), swap (v, i, i * 29 % N);
  for (int t = 0; t < STEPS; t++)
    {
      relax_shuffled (v, u);
      relax_shuffled (u, v);
      if (t == STEPS / 2)
        swap (u, 1, N - 2);
    }
  print_and_free (u, N);
  print_and_free (v, N);
}

static void
in_three_dimensions (void)
{
  double **u[M], ***v = malloc (M * sizeof *v);

  for (int i = 0; i < M; i++)
    u[i] = new_rows (M), v[i] = new_rows (M);
  for (int t = 0; t < STEPS; t++)
    relax_cube (v, u), relax_cube (u, v);
  for (int i = 0; i < M; i++)
    print_and_free (u[i], M), print_and_free (v[i], M);
  free (v);
}

int
main (void)
{
  in_two_dimensions ();
  in_three_dimensions ();
  return 0;
}
