/* Results stay where they were computed, also in fields and after tiles.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" "ranks=4 threads=1" } */

#include "support/hash.h"

enum
{
  N = 64, /* An array has 32,768 bytes.  */
  STEPS = 6
};

static double f[N][N], g[N][N], h[N][N];
static double p[N][N], q[N][N], r[N][N];

static void
fill (double (*to)[N])
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[i][j] = 3 * i + j * j % 7;
}

/* The columns of F cross once, whatever the number of steps.  */

static void
transpose_fields (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 6 and .bytes == 32768 * ($ranks - 1) / $ranks } } */
    for (int i = 0; i < N; i++)
      g[j][i] += f[i][j]++;
}

/* Each rank solves some of the columns, and keeps them.  */

static void
solve_columns (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 6 and .bytes <= 32768 * ($ranks - 1) / $ranks + 6 * 512 } } */
    {
      double carry = j;
      for (int i = 0; i < N; i++)
        h[i][j] = carry = (h[i][j] + carry) / 3;
    }
}

/* The border goes home with the rest, so that later steps can wait.  */

static void
smooth (void)
{
#pragma ncx parallel
  for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .queued >= 5 and .bytes < 32768 } } */
    for (int j = 1; j < N - 1; j++)
      h[i][j] = h[i][j] / 2 + j;
}

/* The tiles of R are cut across its homes.  It and P cross once at most, and Q is sent
   to every rank once.  */

static void
multiply (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .stages > 0 and .spread == 6 and .bytes <= 32768 * ($ranks - 1) * ($ranks + 2) / $ranks + 100 } } */
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        r[i][j] += p[i][k] * q[k][j];
}

int
main (void)
{
#pragma ncx field(f[:N][:N], g[:N][:N], h[:N][:N])
  fill (f);
  fill (g);
  fill (h);
  fill (p);
  fill (q);
#pragma ncx parallel
  for (int j = 0; j < N; j++)
    for (int i = 0, sum = j; i < N; i++)
      r[i][j] = sum = sum * 5 % 1019;
  for (int t = 0; t < STEPS; t++)
    {
      transpose_fields ();
      solve_columns ();
      multiply ();
    }
  for (int t = 0; t < STEPS; t++)
    smooth ();
  print_hash ("f", f, sizeof f);
  print_hash ("g", g, sizeof g);
  print_hash ("h", h, sizeof h);
  print_hash ("r", r, sizeof r);
  return 0;
}
