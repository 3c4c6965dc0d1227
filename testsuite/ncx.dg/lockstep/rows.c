/* Vectors that live across a few rows are only those rows.  */
/* { dg-runs "threads=3 NCX_STRICT=1" "ranks=3 threads=1 NCX_STRICT=1" } */

#include "support/expect.h"

static void
fill (int n, int m, long (*u)[m])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      u[i][j] = i * i + 3 * j;
}

static void
stencil (int n, int m, long (*u)[m])
{
  fill (n, m, u);
#pragma ncx lockstep /* { dg-optimized "1 vector, rolling" } */
  for (int i = 1; i < n - 1; i++) /* { dg-profile { [here | .parallel + .spread] | add > 0 } } */
    for (int j = 1; j < m; j++)
      {
        long sum = u[i - 1][j] + u[i + 1][j - 1]; /* { dg-optimized "'sum' is a vector of 2 rows" } */
        u[i][j] = sum;
      }
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m; j++)
      EXPECT (u[i][j] == 2 * i * i + 2 + 6 * j - 3);
}

static void
with_residual (int n, int m, long (*u)[m])
{
  double total = 0;
  long most = 0;
  fill (n, m, u);
#pragma ncx lockstep reduction(max : most) /* { dg-optimized "rolling" } */
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      {
        long change = u[i][j] - u[i - 1][j];
        total += change;
        if (change > most)
          most = change;
        u[i][j] = change;
      }
  EXPECT (total == m * (n - 1) * (n - 1) && most == 2 * n - 3);
  EXPECT (u[n - 1][0] == most && u[40][1] == 79);
}

static void
within_rows (int n, int m, long (*u)[m])
{
  fill (n, m, u);
#pragma ncx lockstep /* { dg-optimized "1 vector, row by row" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      u[i][j] = u[i][m - 1 - j];
  EXPECT (u[2][m - 1] == 4 && u[2][0] == 4 + 3 * (m - 1));

  /* Each row reads its first element before it starts.  */
  fill (n, m, u);
#pragma ncx lockstep /* { dg-optimized "region has 1 emulation loop and 0" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (i != 1)
        u[i][j] -= u[i][0];
  EXPECT (u[2][m - 1] == 3 * (m - 1) && u[1][0] == 1);
}

/* Both arms store, so there are four emulation loops, each a row behind.  */

static void
both_arms (int n, int m, long (*u)[m])
{
  fill (n, m, u);
#pragma ncx lockstep /* { dg-optimized "4 emulation loops and 2 vectors, with a mask, rolling" } */
  for (int i = 1; i < n - 1; i++) /* { dg-profile { [here | .parallel + .spread] | add > 0 } } */
    for (int j = 0; j < m; j++)
      if (u[i][j] % 2)
        u[i][j] = u[i - 1][j] + u[i + 1][j];
      else
        u[i][j] = u[i - 1][j] - u[i + 1][j];
  for (int i = 2; i < n - 2; i++)
    for (int j = 0; j < m; j++)
      EXPECT (u[i][j] == ((i + j) % 2 ? 2 * i * i + 2 + 6 * j : -8 * i));
}

int
main (void)
{
  int n = 203, m = 37;
  long (*u)[m] = malloc (n * sizeof *u);
#pragma ncx field(u[:n][:m])
  for (int rows = n; rows > 2; rows -= 25)
    {
      stencil (rows, m, u);
      both_arms (rows, m, u);
    }
  with_residual (n, m, u);
  within_rows (n, m, u);
  free (u);
  return 0;
}
