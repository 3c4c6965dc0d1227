/* The patterns of ncx.c, with the same arithmetic, in MPI on two ranks.  */

#include <mpi.h>
#include <stdlib.h>

#include "curves.h"

static int rank;
static long total;

static void
ping_pong (int n, long *rows, int count)
{
  long *own = rows + rank * n, *other = rows + !rank * n;
  for (int t = 0; t < 2 * count; t++)
    if (t % 2 == rank)
      MPI_Send (own, n, MPI_LONG, !rank, 0, MPI_COMM_WORLD);
    else
      {
        MPI_Recv (other, n, MPI_LONG, !rank, 0, MPI_COMM_WORLD,
                  MPI_STATUS_IGNORE);
        for (int j = 0; j < n; j++)
          own[j] = other[j] + 1;
      }
}

static void
reduction (int n, long *rows, int count)
{
  for (int t = 0; t < count; t++)
    {
      long sum = 0;
      for (int j = 0; j < n; j++)
        sum += rows[rank * n + j];
      MPI_Allreduce (MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
      total ^= sum;
    }
}

static void
broadcast (int n, long *rows, int count)
{
  for (int t = 0; t < count; t++)
    {
      for (int j = 0; rank == 0 && j < n; j++)
        rows[j]++;
      MPI_Bcast (rows, n, MPI_LONG, 0, MPI_COMM_WORLD);
      for (int j = 0; j < n; j++)
        rows[(2 + rank) * n + j] += rows[j];
    }
}

static void
measure (const char *name, pattern *run)
{
  for (int n = FEWEST; n <= MOST; n *= GROWTH)
    {
      long *rows = calloc (4 * (size_t)n, sizeof *rows);
      if (!rows)
        abort ();
      double microseconds = best_microseconds (run, n, rows);
      if (rank == 0)
        print_point (name, n, microseconds);
      free (rows);
    }
}

int
main (int argc, char **argv)
{
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  measure ("ping-pong", ping_pong);
  measure ("reduction", reduction);
  measure ("broadcast", broadcast);
  MPI_Finalize ();
  return 0;
}
