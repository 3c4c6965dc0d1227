/* In-place Gauss-Jordan inverse of a dense matrix with partial pivoting (args:
   n). MPI: row i is local row i / size of rank i % size; MAXLOC finds the
   pivot and its row is broadcast.  */

#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size;

/* The number of this rank's rows that come before row i. */
static int
rows_before (int i)
{
  return (i - rank + size - 1) / size;
}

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
invert (int n, double a[][n], double *pivot_row, int *piv, double *logdet)
{
  int rows = rows_before (n), swaps = 0;

  *logdet = 0.0;
  for (int k = 0; k < n; k++)
    {
      struct
      {
        double size;
        int row;
      } mine = { 0.0, k }, best;
      for (int l = rows_before (k); l < rows; l++)
        if (fabs (a[l][k]) > mine.size)
          {
            mine.size = fabs (a[l][k]);
            mine.row = l * size + rank;
          }
      MPI_Allreduce (&mine, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC,
                     MPI_COMM_WORLD);
      if (best.size == 0.0)
        return -1;
      int p = piv[k] = best.row, has_p = p % size, has_k = k % size;
      *logdet += log (best.size);
      swaps += p != k;

      if (rank == has_p)
        {
          memcpy (pivot_row, a[p / size], sizeof *a);
          scale_pivot_row (n, k, pivot_row);
        }
      MPI_Bcast (pivot_row, n, MPI_DOUBLE, has_p, MPI_COMM_WORLD);

      /* The broadcast was one half of the exchange; the other moves row k to
       * row p. */
      if (rank == has_k)
        {
          if (rank != has_p)
            MPI_Send (a[k / size], n, MPI_DOUBLE, has_p, 0, MPI_COMM_WORLD);
          else if (p != k)
            memcpy (a[p / size], a[k / size], sizeof *a);
          memcpy (a[k / size], pivot_row, sizeof *a);
        }
      else if (rank == has_p)
        {
          MPI_Recv (a[p / size], n, MPI_DOUBLE, has_k, 0, MPI_COMM_WORLD,
                    MPI_STATUS_IGNORE);
        }

      for (int l = 0; l < rows; l++)
        if (l * size + rank != k)
          eliminate (n, k, a[l], pivot_row);
    }

  /* Row exchanges of A are column exchanges of its inverse, last first. */
  for (int k = n - 1; k >= 0; k--)
    if (piv[k] != k)
      for (int l = 0; l < rows; l++)
        swap (&a[l][k], &a[l][piv[k]]);
  return swaps;
}

int
main (int argc, char **argv)
{
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &size);

  int n = argc > 1 ? atoi (argv[1]) : 121;
  if (n < 1 || n > 46000)
    {
      if (rank == 0)
        fprintf (stderr, "usage: gauss [1 <= n <= 46000]\n");
      MPI_Finalize ();
      return 2;
    }
  int rows = rows_before (n);
  double (*a)[n] = malloc ((rows ? rows : 1) * sizeof *a);
  double *pivot_row = malloc (n * sizeof *pivot_row);
  int *piv = malloc (n * sizeof *piv);
  if (!a || !pivot_row || !piv)
    {
      perror ("gauss");
      MPI_Abort (MPI_COMM_WORLD, 1);
    }
  for (int l = 0; l < rows; l++)
    for (int j = 0; j < n; j++)
      a[l][j] = entry (l * size + rank, j);

  double logdet;
  int swaps = invert (n, a, pivot_row, piv, &logdet);
  if (swaps < 0)
    {
      if (rank == 0)
        fprintf (stderr, "gauss: singular matrix\n");
      MPI_Finalize ();
      return 1;
    }

  uint64_t my_hash = 0, hash;
  double my_err = 0.0, err;
  for (int l = 0; l < rows; l++)
    my_err = fmax (my_err, check_row (n, l * size + rank, a[l], &my_hash));
  MPI_Reduce (&my_hash, &hash, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Reduce (&my_err, &err, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);

  if (rank == 0)
    {
      printf ("gauss n=%d, %d row exchanges\n", n, swaps);
      printf ("log|det| %.17g\n", logdet);
      printf ("max |diag(inv(A) A) - 1| %.6e\n", err);
      printf ("hash %016llx\n", (unsigned long long)hash);
    }
  free (piv);
  free (pivot_row);
  free (a);
  MPI_Finalize ();
  return 0;
}
