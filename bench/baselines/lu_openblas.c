/* The system of examples/lu, solved by OpenBLAS's dgetrf and dgetrs (args: n).
   They may reorder sums and fuse products into them, so the bits differ from
   the example's.  It fails unless the solution is close to all ones.  */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void dgetrf_ (const int *rows, const int *columns, double *a, const int *lda,
              int *pivots, int *info);
void dgetrs_ (const char *transposed, const int *n, const int *sides,
              const double *a, const int *lda, const int *pivots, double *b,
              const int *ldb, int *info);

static double
matgen (int row, int col)
{
  uint64_t z = (uint64_t)row * 1000003 + col + 7;
  z = (z ^ (z >> 30)) * UINT64_C (0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * UINT64_C (0x94d049bb133111eb);
  return ldexp ((double)((z ^ (z >> 31)) >> 11), -53) - 0.5;
}

int
main (int argc, char **argv)
{
  const int n = argc > 1 ? atoi (argv[1]) : 157;
  if (n < 1 || n > 100000)
    {
      fprintf (stderr, "usage: lu [1 <= n <= 100000]\n");
      return 2;
    }
  double (*a)[n] = malloc (n * sizeof *a);
  if (!a)
    {
      perror ("lu");
      return 1;
    }
  double b[n], x[n];
  int pivots[n], info;

#pragma omp parallel for schedule(static)
  for (int j = 0; j < n; j++)
    {
      b[j] = 0.0;
      for (int i = 0; i < n; i++)
        a[j][i] = matgen (i, j);
      for (int k = 0; k < n; k++)
        b[j] += matgen (j, k);
      x[j] = b[j];
    }
  dgetrf_ (&n, &n, a[0], &n, pivots, &info);
  if (info == 0)
    dgetrs_ ("N", &n, &(int){ 1 }, a[0], &n, pivots, x, &n, &info);

  double residual = 0.0, error = 0.0;
#pragma omp parallel for schedule(static) reduction(max : residual, error)
  for (int i = 0; i < n; i++)
    {
      double r = b[i];
      for (int j = 0; j < n; j++)
        r -= matgen (i, j) * x[j];
      residual = fmax (residual, fabs (r));
      error = fmax (error, fabs (x[i] - 1.0));
    }
  printf ("lu n=%d\n", n);
  printf ("residual max|b - Ax| %.6e\n", residual);
  printf ("error max|x - 1| %.6e\n", error);
  free (a);
  return info != 0 || error > 1e-6;
}
