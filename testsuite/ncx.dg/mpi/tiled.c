/* Tiled nests are shared out, whatever the homes of their data, and wavefronts
   pass from rank to rank.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=3 threads=1" } */

#include <errno.h>
#include <math.h>

#include "../affine/support/matrices.h"

enum
{
  N = 67,
  LAYOUTS = 4,
  CALLS = 2 * LAYOUTS
};

static double *
laid_out (int layout)
{
  double *a = matrix (N, N * N);
  if (layout == 1)
    {
#pragma ncx field(a[:N][:N])
    }
  else if (layout == 2)
    {
#pragma ncx field(a[:N][:N]) distribute(cyclic, *)
    }
  else if (layout == 3)
    {
#pragma ncx field(a[:N][:N]) distribute(*, block)
    }
  return a;
}

static void
relax (int n, double u[n][n])
{
#pragma ncx parallel
  for (int t = 0; t < 30; t++) /* { dg-profile { here | .pipelined == 8 and .gathers == 0 } } */
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j] = (u[i][j - 1] + u[i][j + 1] + u[i - 1][j] + u[i + 1][j + 1]) / 4.1;
}

static void
multiply (int n, double c[n][n], double a[n][n], double b[n][n])
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 8 and .pipelined == 0 } } */
    for (int j = 0; j <= i; j++)
      {
        double sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i][k] * b[k][j];
        c[i][j] += sum / (4 * n * n);
      }
}

/* Only the rank with the last row meets the negative root.  */

static void
factorise (int n, double a[n][n])
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .pipelined == 5 } } */
    {
      for (int j = 0; j < i; j++)
        {
          for (int k = 0; k < j; k++)
            a[i][j] -= a[i][k] * a[j][k];
          a[i][j] /= a[j][j];
        }
      for (int k = 0; k < i; k++)
        a[i][i] -= a[i][k] * a[i][k];
      a[i][i] = sqrt (a[i][i]);
    }
}

/* The pointers between the scores differ from rank to rank.  */

struct cell
{
  long score;
  const char *name;
};

static void
align (int n, struct cell table[n][n], const unsigned char *x)
{
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-profile { here | .pipelined == 1 } } */
    for (int j = 1; j < n; j++)
      table[i][j].score = (table[i - 1][j].score * 3 + table[i][j - 1].score + (x[i] < x[j])) % 1009;
}

static void
align_on_stack (const void *text)
{
  struct cell table[N][N];
  long sum = 0;

  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      table[i][j] = (struct cell){ i ^ j, "abc" + j % 3 };
  align (N, table, text);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      sum += table[i][j].score * *table[i][j].name;
  printf ("aligned %ld\n", sum);
}

int
main (void)
{
  double *c = NULL;

  for (int layout = 0; layout < LAYOUTS; layout++)
    {
      double *a = laid_out (layout), *b = laid_out (LAYOUTS - 1 - layout);
      free (c);
      c = laid_out (layout);
      for (int round = 0; round < CALLS / LAYOUTS; round++)
        {
          relax (N, (void *)a);
          multiply (N, (void *)c, (void *)a, (void *)b);
          b[round] = a[N * N / 2];
        }
      factorise (N, (void *)c);
      show ("a", a, N * N * sizeof *a);
      show ("c", c, N * N * sizeof *c);
      free (a);
      free (b);
    }
  align_on_stack (c + N);

  double *bad = laid_out (1);
  bad[N * N - 1] = -1e9;
  errno = 0;
  factorise (N, (void *)bad);
  printf ("%d\n", errno == EDOM);
}
