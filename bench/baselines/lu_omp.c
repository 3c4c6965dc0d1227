/* LU with partial pivoting, stored by columns, then a solve and its residual
   (args: n). OpenMP: column j belongs to thread j % threads throughout, one
   barrier per step.

   With -DLAPACK, dgetrf and dgetrs do the work.  They may reorder sums and
   fuse products into them, so the bits differ from the example's.  Either way
   it fails unless the solution is close to all ones.  */

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline uint64_t
avalanche (uint64_t z)
{
  z = (z ^ (z >> 30)) * UINT64_C (0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * UINT64_C (0x94d049bb133111eb);
  return z ^ (z >> 31);
}

static inline uint64_t
mix (double x, uint64_t index)
{
  uint64_t bits;
  memcpy (&bits, &x, sizeof bits);
  return avalanche (bits + avalanche (index + 1));
}

static double
matgen (int row, int col)
{
  return ldexp ((double)(avalanche ((uint64_t)row * 1000003 + col + 7) >> 11),
                -53)
         - 0.5;
}

static double
row_sum (int n, int i)
{
  double s = 0.0;
  for (int j = 0; j < n; j++)
    s += matgen (i, j);
  return s;
}

static double
row_residual (int n, int i, double r, const double *x)
{
  for (int j = 0; j < n; j++)
    r -= matgen (i, j) * x[j];
  return fabs (r);
}

static uint64_t
column_hash (int n, int j, const double *col)
{
  uint64_t h = 0;
  for (int i = 0; i < n; i++)
    h += mix (col[i], (uint64_t)j * n + i);
  return h;
}

#ifdef LAPACK

void dgetrf_ (const int *rows, const int *columns, double *a, const int *lda,
              int *pivots, int *info);
void dgetrs_ (const char *transposed, const int *n, const int *sides,
              const double *a, const int *lda, const int *pivots, double *b,
              const int *ldb, int *info);

static int
factor (int n, double a[n][n], int ipvt[n])
{
  int info;
  dgetrf_ (&n, &n, a[0], &n, ipvt, &info);
  return info;
}

static void
solve (int n, double a[n][n], const int ipvt[n], double x[n])
{
  dgetrs_ ("N", &n, &(int){ 1 }, a[0], &n, ipvt, x, &n, &(int){ 0 });
}

#else

/* Turns column k into multipliers. Returns the pivot row, or -1 if the pivot
 * is zero. */
static int
pivot_column (int n, int k, double *col)
{
  int p = k;
  double big = fabs (col[k]);
  for (int i = k + 1; i < n; i++)
    if (fabs (col[i]) > big)
      {
        big = fabs (col[i]);
        p = i;
      }
  if (big == 0.0)
    return -1;
  double pivot = col[p];
  col[p] = col[k];
  col[k] = pivot;
  for (int i = k + 1; i < n; i++)
    col[i] /= pivot;
  return p;
}

/* Applies step k, with pivot row p and multipliers m, to a column or a
 * right-hand side. */
static void
eliminate (int n, int k, int p, double *restrict col, const double *restrict m)
{
  double t = col[p];
  col[p] = col[k];
  col[k] = t;
  for (int i = k + 1; i < n; i++)
    col[i] -= t * m[i];
}

static void
substitute (int k, double *restrict x, const double *restrict col)
{
  double t = x[k] /= col[k];
  for (int i = 0; i < k; i++)
    x[i] -= t * col[i];
}

/* a[j] is column j. Returns 0, or k + 1 if pivot k is zero. */
static int
factor (int n, double a[n][n], int ipvt[n])
{
  int info = 0;
#pragma omp parallel reduction(max : info)
  {
    int threads = omp_get_num_threads ();
    int next
        = omp_get_thread_num (); /* this thread's first unfinished column */
    for (int k = 0; k < n; k++)
      {
        if (k == next)
          {
            ipvt[k] = pivot_column (n, k, a[k]);
            next += threads;
          }
#pragma omp barrier
        if (ipvt[k] < 0)
          {
            info = k + 1;
            break;
          }
        for (int j = next; j < n; j += threads)
          eliminate (n, k, ipvt[k], a[j], a[k]);
      }
  }
  return info;
}

/* Serial: a step is too short to pay for a barrier. */
static void
solve (int n, double a[n][n], const int ipvt[n], double x[n])
{
  for (int k = 0; k < n - 1; k++)
    eliminate (n, k, ipvt[k], x, a[k]);
  for (int k = n - 1; k >= 0; k--)
    substitute (k, x, a[k]);
}

#endif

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
  int ipvt[n];

#pragma omp parallel
  {
#pragma omp for schedule(static) nowait
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        a[j][i] = matgen (i, j);
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++)
      x[i] = b[i] = row_sum (n, i);
  }

  int info = factor (n, a, ipvt);
  if (info)
    {
      fprintf (stderr, "lu: pivot %d is zero\n", info);
      free (a);
      return 1;
    }
  solve (n, a, ipvt, x);

  double resid = -DBL_MAX, error = -DBL_MAX;
  uint64_t hlu = 0, hx = 0;
#pragma omp parallel for schedule(static) reduction(max : resid, error) reduction(+ : hlu, hx)
  for (int i = 0; i < n; i++)
    {
      resid = fmax (resid, row_residual (n, i, b[i], x));
      error = fmax (error, fabs (x[i] - 1.0));
      hx += mix (x[i], i) + mix (ipvt[i], n + i);
      hlu += column_hash (n, i, a[i]);
    }

  printf ("lu n=%d\n", n);
  printf ("residual max|b - Ax| %.6e\n", resid);
  printf ("error max|x - 1| %.6e\n", error);
  printf ("hash of factors %016" PRIx64 "\n", hlu);
  printf ("hash of solution and pivots %016" PRIx64 "\n", hx);
  free (a);
  return error > 1e-6;
}
