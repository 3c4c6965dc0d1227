/* In-place Gauss-Jordan inverse of a dense matrix with partial pivoting (args:
   n). OpenMP: a block of rows per thread, parallel pivot search, two barriers
   per step.  */

#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct
{
  _Alignas(64) double size;
  int row;
} Candidate;

static uint64_t
scramble (uint64_t z)
{
  z = (z ^ (z >> 33)) * 0xff51afd7ed558ccdULL;
  z = (z ^ (z >> 33)) * 0xc4ceb9fe1a85ec53ULL;
  return z ^ (z >> 33);
}

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t bits;
  memcpy (&bits, &x, sizeof bits);
  return scramble (bits ^ scramble (index + 1));
}

static double
entry (int i, int j)
{
  return (double)(scramble (((uint64_t)i << 32) + j + 12345) >> 11)
             / 4503599627370496.0
         - 1.0;
}

static void
swap (double *x, double *y)
{
  double t = *x;
  *x = *y;
  *y = t;
}

static void
scale_pivot_row (int n, int k, double *row)
{
  double r = 1.0 / row[k];
  row[k] = 1.0;
  for (int j = 0; j < n; j++)
    row[j] *= r;
}

static void
eliminate (int n, int k, double *restrict row,
           const double *restrict pivot_row)
{
  double f = row[k];
  row[k] = 0.0;
  for (int j = 0; j < n; j++)
    row[j] -= f * pivot_row[j];
}

/* Adds row i of the inverse to the hash and returns how far (inv(A) A)(i,i) is
 * from one. */
static double
check_row (int n, int i, const double *restrict row, uint64_t *restrict hash)
{
  double s = 0.0;
  for (int j = 0; j < n; j++)
    {
      s += row[j] * entry (j, i);
      *hash += mix (row[j], i * n + j);
    }
  return fabs (s - 1.0);
}

/* Returns the number of row exchanges, or -1 if the matrix is singular. */
static int
invert (int n, double a[n][n], int *piv, double *logdet)
{
  Candidate candidate[omp_get_max_threads ()];
  int swaps = 0;

  *logdet = 0.0;
#pragma omp parallel
  {
    int me = omp_get_thread_num (), threads = omp_get_num_threads ();
    int lo = (long)n * me / threads, hi = (long)n * (me + 1) / threads;

    for (int k = 0; k < n; k++)
      {
        Candidate best = { 0.0, k };
        for (int i = lo > k ? lo : k; i < hi; i++)
          if (fabs (a[i][k]) > best.size)
            best = (Candidate){ fabs (a[i][k]), i };
        candidate[me] = best;
#pragma omp barrier
#pragma omp single
        {
          /* Taken in row order, so the first of equal candidates wins. */
          best = candidate[0];
          for (int t = 1; t < threads; t++)
            if (candidate[t].size > best.size)
              best = candidate[t];
          if (best.size == 0.0)
            {
              swaps = -1;
            }
          else
            {
              piv[k] = best.row;
              *logdet += log (best.size);
              if (best.row != k)
                {
                  for (int j = 0; j < n; j++)
                    swap (&a[k][j], &a[best.row][j]);
                  swaps++;
                }
              scale_pivot_row (n, k, a[k]);
            }
        }
        if (swaps < 0)
          break;
        for (int i = lo; i < hi; i++)
          if (i != k)
            eliminate (n, k, a[i], a[k]);
      }
#pragma omp barrier

    /* Row exchanges of A are column exchanges of its inverse, last first. */
    for (int k = n - 1; k >= 0 && swaps > 0; k--)
      if (piv[k] != k)
        for (int i = lo; i < hi; i++)
          swap (&a[i][k], &a[i][piv[k]]);
  }
  return swaps;
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 121;
  if (n < 1 || n > 46000)
    {
      fprintf (stderr, "usage: gauss [1 <= n <= 46000]\n");
      return 2;
    }
  double (*a)[n] = malloc (n * sizeof *a);
  int *piv = malloc (n * sizeof *piv);
  if (!a || !piv)
    {
      perror ("gauss");
      return 1;
    }

#pragma omp parallel for schedule(static)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = entry (i, j);

  double logdet, err = 0.0;
  int swaps = invert (n, a, piv, &logdet);
  if (swaps < 0)
    {
      fprintf (stderr, "gauss: singular matrix\n");
      return 1;
    }

  uint64_t hash = 0;
#pragma omp parallel for schedule(static) reduction(+ : hash) reduction(max : err)
  for (int i = 0; i < n; i++)
    err = fmax (err, check_row (n, i, a[i], &hash));

  printf ("gauss n=%d, %d row exchanges\n", n, swaps);
  printf ("log|det| %.17g\n", logdet);
  printf ("max |diag(inv(A) A) - 1| %.6e\n", err);
  printf ("hash %016llx\n", (unsigned long long)hash);
  free (piv);
  free (a);
  return 0;
}
