/* Affine kernels as a textbook writes them (args: kernel n steps).  */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void
matmul (int n, double a[n][n], double b[n][n], double c[n][n])
{
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        c[i][j] = 0.0;
        for (int k = 0; k < n; k++)
          c[i][j] += a[i][k] * b[k][j];
      }
#pragma endscop
}

/* One triangle, then its mirror.  */

static void
gram (int n, double x[n][n], double g[n][n])
{
#pragma scop
  for (int p = 0; p < n; p++)
    for (int q = 0; q <= p; q++)
      {
        g[p][q] = 0.0;
        for (int r = 0; r < n; r++)
          g[p][q] += x[r][p] * x[r][q];
      }
  for (int p = 0; p < n; p++)
    for (int q = p + 1; q < n; q++)
      g[p][q] = g[q][p];
#pragma endscop
}

/* In place, by inner products and without pivoting.  */

static void
crout (int n, double a[n][n])
{
#pragma scop
  for (int j = 0; j < n; j++)
    {
      for (int i = j; i < n; i++)
        for (int k = 0; k < j; k++)
          a[i][j] -= a[i][k] * a[k][j];
      for (int i = j + 1; i < n; i++)
        {
          for (int k = 0; k < j; k++)
            a[j][i] -= a[j][k] * a[k][i];
          a[j][i] /= a[j][j];
        }
    }
#pragma endscop
}

/* No loop is parallel until the nest is skewed.  */

static void
relax (int n, int steps, double f[n][n], double u[n][n])
{
#pragma scop
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j] = 0.25
                  * (u[i][j - 1] + u[i - 1][j] + u[i][j + 1] + u[i + 1][j]
                     + f[i][j]);
#pragma endscop
}

/* Small positive entries, with DIAGONAL added on the diagonal.  */

static void *
matrix (int n, int seed, double diagonal)
{
  double (*m)[n] = malloc (n * sizeof *m);
  if (!m)
    {
      perror ("scop");
      exit (1);
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      m[i][j] = ((i * 31 + j * 17 + seed) % 127 + 1) / 129.0
                + (i == j ? diagonal : 0.0);
  return m;
}

static unsigned long long
hash (int n, const double *m)
{
  uint64_t sum = 0, bits;
  for (long k = 0; k < (long)n * n; k++)
    {
      memcpy (&bits, &m[k], sizeof bits);
      sum += (bits ^ bits >> 31) * (2 * (uint64_t)k + 1);
    }
  return sum;
}

int
main (int argc, char **argv)
{
  enum
  {
    MATMUL,
    GRAM,
    CROUT,
    RELAX,
    KERNELS
  };
  static const char *const names[] = { "matmul", "gram", "crout", "relax" };
  int n = argc > 2 ? atoi (argv[2]) : 139;
  int steps = argc > 3 ? atoi (argv[3]) : 23, which = MATMUL;
  while (argc > 1 && which < KERNELS && strcmp (argv[1], names[which]) != 0)
    which++;
  if (which == KERNELS || n < 1)
    {
      fputs ("usage: scop [matmul|gram|crout|relax [N [STEPS]]]\n", stderr);
      return 2;
    }

  void *result = matrix (n, 1, which == CROUT ? n : 0);
  void *first = which == CROUT ? NULL : matrix (n, 2, 0);
  void *second = which == MATMUL ? matrix (n, 3, 0) : NULL;
  if (which == MATMUL)
    matmul (n, first, second, result);
  else if (which == GRAM)
    gram (n, first, result);
  else if (which == CROUT)
    crout (n, result);
  else
    relax (n, steps, first, result);
  printf ("%s n=%d hash %016llx\n", names[which], n, hash (n, result));
  free (result);
  free (first);
  free (second);
  return 0;
}
