/* LU with partial pivoting, stored by columns, then a solve and its residual
   (args: n). MPI, column-cyclic: LU_BCAST=tree (default) broadcasts the pivot
   column, LU_BCAST=ring passes it along.  */

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size, left, right;

/* The number of this rank's columns that come before column j. */
static int
columns_before (int j)
{
  return (j - rank + size - 1) / size;
}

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

/* The send blocks: left pending, a long message would not move until the
 * update had finished. */
static void
ring_bcast (double *data, int count, int root)
{
  if (rank != root)
    MPI_Recv (data, count, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
              MPI_STATUS_IGNORE);
  if (right != root)
    MPI_Send (data, count, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
}

/* a[j / size] is column j on rank j % size. Returns 0, or k + 1 if pivot k is
 * zero. */
static int
factor (int n, double a[][n], int ipvt[n], int ring)
{
  int columns = columns_before (n);
  double m[n]; /* the pivot row's number in m[k], the multipliers after it */

  for (int k = 0; k < n; k++)
    {
      if (rank == k % size)
        {
          m[k] = pivot_column (n, k, a[k / size]);
          memcpy (m + k + 1, a[k / size] + k + 1, (n - k - 1) * sizeof *m);
        }
      if (ring)
        ring_bcast (m + k, n - k, k % size);
      else
        MPI_Bcast (m + k, n - k, MPI_DOUBLE, k % size, MPI_COMM_WORLD);
      ipvt[k] = (int)m[k];
      if (ipvt[k] < 0)
        return k + 1;
      for (int l = columns_before (k + 1); l < columns; l++)
        eliminate (n, k, ipvt[k], a[l], m);
    }
  return 0;
}

/* Gives every rank x[i] from rank i % size, bit for bit. */
static void
share (int n, double x[n])
{
  for (int i = 0; i < n; i++)
    if (i % size != rank)
      x[i] = 0.0;
  MPI_Allreduce (MPI_IN_PLACE, x, n * sizeof *x, MPI_BYTE, MPI_BOR,
                 MPI_COMM_WORLD);
}

/* The unfinished part of x travels from the owner of one column to the owner
 * of the next. */
static void
solve (int n, double a[][n], const int ipvt[n], double x[n])
{
  int columns = columns_before (n);

  for (int l = 0; l < columns; l++)
    {
      int k = l * size + rank;
      if (size > 1 && k > 0)
        MPI_Recv (x + k, n - k, MPI_DOUBLE, left, 1, MPI_COMM_WORLD,
                  MPI_STATUS_IGNORE);
      eliminate (n, k, ipvt[k], x, a[l]);
      if (size > 1 && k < n - 1)
        MPI_Send (x + k + 1, n - k - 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD);
    }
  share (n, x);
  for (int l = columns - 1; l >= 0; l--)
    {
      int k = l * size + rank;
      if (size > 1 && k < n - 1)
        MPI_Recv (x, k + 1, MPI_DOUBLE, right, 2, MPI_COMM_WORLD,
                  MPI_STATUS_IGNORE);
      substitute (k, x, a[l]);
      if (size > 1 && k > 0)
        MPI_Send (x, k, MPI_DOUBLE, left, 2, MPI_COMM_WORLD);
    }
  share (n, x);
}

int
main (int argc, char **argv)
{
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &size);
  left = (rank + size - 1) % size;
  right = (rank + 1) % size;

  const int n = argc > 1 ? atoi (argv[1]) : 157;
  const char *bcast = getenv ("LU_BCAST");
  int ring = bcast && strcmp (bcast, "ring") == 0;
  if (n < 1 || n > 100000 || (bcast && !ring && strcmp (bcast, "tree") != 0))
    {
      if (rank == 0)
        fprintf (stderr,
                 "usage: [LU_BCAST=tree|ring] lu [1 <= n <= 100000]\n");
      MPI_Finalize ();
      return 2;
    }
  int columns = columns_before (n);
  double (*a)[n] = malloc ((columns ? columns : 1) * sizeof *a);
  if (!a)
    {
      perror ("lu");
      MPI_Abort (MPI_COMM_WORLD, 1);
    }
  double b[n], x[n];
  int ipvt[n];

  for (int l = 0; l < columns; l++)
    for (int i = 0; i < n; i++)
      a[l][i] = matgen (i, l * size + rank);
  for (int i = rank; i < n; i += size)
    b[i] = row_sum (n, i);
  share (n, b);
  memcpy (x, b, sizeof x);

  int info = factor (n, a, ipvt, ring);
  if (info)
    {
      if (rank == 0)
        fprintf (stderr, "lu: pivot %d is zero\n", info);
      free (a);
      MPI_Finalize ();
      return 1;
    }
  solve (n, a, ipvt, x);

  double my_worst[2] = { -DBL_MAX, -DBL_MAX }, worst[2]; /* residual, error */
  uint64_t my_hash[2] = { 0, 0 }, hash[2]; /* factors, solution */
  for (int i = rank; i < n; i += size)
    {
      my_worst[0] = fmax (my_worst[0], row_residual (n, i, b[i], x));
      my_worst[1] = fmax (my_worst[1], fabs (x[i] - 1.0));
      my_hash[0] += column_hash (n, i, a[i / size]);
      my_hash[1] += mix (x[i], i) + mix (ipvt[i], n + i);
    }
  MPI_Reduce (my_worst, worst, 2, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  MPI_Reduce (my_hash, hash, 2, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);

  if (rank == 0)
    {
      printf ("lu n=%d\n", n);
      printf ("residual max|b - Ax| %.6e\n", worst[0]);
      printf ("error max|x - 1| %.6e\n", worst[1]);
      printf ("hash of factors %016" PRIx64 "\n", hash[0]);
      printf ("hash of solution and pivots %016" PRIx64 "\n", hash[1]);
    }
  free (a);
  MPI_Finalize ();
  return 0;
}
