/* Jacobi relaxation of Laplace's equation on an n x n plate with one hot edge
   (args: n steps). MPI: each rank stores a block of rows and two halo rows,
   exchanged while the interior is relaxed.  */

#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, sizeof z);
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

static void
start_row (int n, int i, double *restrict u, double *restrict v)
{
  if (i == 0 || i == n - 1)
    {
      for (int j = 0; j < n; j++)
        u[j] = v[j] = i == 0 ? 100.0 : 0.0;
      return;
    }
  u[0] = v[0] = u[n - 1] = v[n - 1] = 0.0;
  for (int j = 1; j < n - 1; j++)
    u[j] = v[j] = (i * 37 + j * 91 + (i % 97) * (j % 89)) % 101 / 3.0;
}

static void
relax_row (int n, double *restrict out, const double *restrict up,
           const double *restrict mid, const double *restrict down)
{
  for (int j = 1; j < n - 1; j++)
    out[j] = 0.25 * (up[j] + down[j] + mid[j - 1] + mid[j + 1]);
}

/* Folds row i into the running hash and the largest change. */
static void
check_row (int n, int i, const double *restrict u, const double *restrict v,
           uint64_t *hash, double *change)
{
  uint64_t h = *hash;
  double c = *change;
#pragma omp simd reduction(+ : h) reduction(max : c)
  for (int j = 0; j < n; j++)
    {
      double d = fabs (u[j] - v[j]);
      c = d > c ? d : c;
      h += mix (u[j], (uint64_t)i * n + j);
    }
  *hash = h;
  *change = c;
}

int
main (int argc, char **argv)
{
  int rank, size;
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &size);

  int n = argc > 1 ? atoi (argv[1]) : 131;
  int steps = argc > 2 ? atoi (argv[2]) : 101;
  if (n < 3 || steps < 0)
    {
      if (rank == 0)
        fprintf (stderr, "usage: jacobi [n >= 3] [steps >= 0]\n");
      MPI_Finalize ();
      return 2;
    }

  /* Local rows 1..rows are global rows lo..hi-1. Ranks left without rows come
   * last. */
  int rows = n / size + (rank < n % size);
  int lo = rank * (n / size) + (rank < n % size ? rank : n % size),
      hi = lo + rows;
  int above = rows > 0 && lo > 0 ? rank - 1 : MPI_PROC_NULL;
  int below = hi < n ? rank + 1 : MPI_PROC_NULL;
  double (*u)[n] = malloc ((rows + 2) * sizeof *u);
  double (*v)[n] = malloc ((rows + 2) * sizeof *v);
  if (!u || !v)
    {
      perror ("jacobi");
      MPI_Abort (MPI_COMM_WORLD, 1);
    }
  for (int i = 1; i <= rows; i++)
    start_row (n, lo + i - 1, u[i], v[i]);

  for (int t = 0; t < steps && rows > 0; t++)
    {
      MPI_Request request[4];
      MPI_Status status[4];
      MPI_Irecv (u[0], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &request[0]);
      MPI_Irecv (u[rows + 1], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
                 &request[1]);
      MPI_Isend (u[1], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &request[2]);
      MPI_Isend (u[rows], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
                 &request[3]);
      for (int i = 2; i < rows; i++)
        relax_row (n, v[i], u[i - 1], u[i], u[i + 1]);
      MPI_Waitall (4, request, status);
      if (lo > 0 && lo < n - 1)
        relax_row (n, v[1], u[0], u[1], u[2]);
      if (rows > 1 && hi < n)
        relax_row (n, v[rows], u[rows - 1], u[rows], u[rows + 1]);
      double (*old)[n] = u;
      u = v;
      v = old;
    }

  uint64_t my_hash = 0, hash;
  double my_change = 0.0, change;
  for (int i = 1; i <= rows; i++)
    check_row (n, lo + i - 1, u[i], v[i], &my_hash, &my_change);
  MPI_Allreduce (&my_hash, &hash, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce (&my_change, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);

  /* The rank that holds the centre reports. */
  if (lo <= n / 2 && n / 2 < hi)
    {
      printf ("jacobi n=%d steps=%d\n", n, steps);
      printf ("centre %.17g\n", u[n / 2 - lo + 1][n / 2]);
      printf ("last change %.17g\n", change);
      printf ("hash %016" PRIx64 "\n", hash);
    }
  free (u);
  free (v);
  MPI_Finalize ();
  return 0;
}
