/* The time of a ping-pong, a sum and a broadcast by size of message, through
   the runtime and through MPI itself.  Run it on two or more ranks.  */

#include "core/fatal.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

#include <math.h>
#include <stdio.h>

enum
{
  MOST_BYTES = 8 << 20,
  ROUNDS = 5
};

static double *data;
static int bytes;

static void
pass_by_runtime (int from, int to)
{
  static struct ncx_message message;

  ncx_message_clear (&message);
  ncx_message_add (&message, (uintptr_t)data, bytes);
  if (ncx_world.rank == from)
    ncx_message_send (&message, to);
  else if (ncx_world.rank == to)
    ncx_message_receive (&message, from);
  ncx_message_wait ();
}

static void
pass_by_mpi (int from, int to)
{
  if (ncx_world.rank == from)
    MPI_Send (data, bytes, MPI_BYTE, to, 2, ncx_world.comm);
  else if (ncx_world.rank == to)
    MPI_Recv (data, bytes, MPI_BYTE, from, 2, ncx_world.comm,
              MPI_STATUS_IGNORE);
}

static void
bounce_by_runtime (int turn)
{
  pass_by_runtime (turn % 2, 1 - turn % 2);
}

static void
bounce_by_mpi (int turn)
{
  pass_by_mpi (turn % 2, 1 - turn % 2);
}

static void
add (const void *context, void *into, const void *later)
{
  (void)context;
  for (size_t i = 0; i < bytes / sizeof (double); i++)
    ((double *)into)[i] += ((const double *)later)[i];
}

static void
sum_by_runtime (int turn)
{
  (void)turn;
  ncx_collective_reduce (data, bytes, add, NULL);
}

static void
sum_by_mpi (int turn)
{
  (void)turn;
  MPI_Allreduce (MPI_IN_PLACE, data, bytes / (int)sizeof (double), MPI_DOUBLE,
                 MPI_SUM, ncx_world.comm);
}

/* The root moves on, as a pivot column's owner does, so that one rank cannot
   run ahead.  */

static void
broadcast_by_runtime (int turn)
{
  ncx_collective_broadcast_bytes (data, bytes, turn % ncx_world.size);
}

static void
broadcast_by_mpi (int turn)
{
  MPI_Bcast (data, bytes, MPI_BYTE, turn % ncx_world.size, ncx_world.comm);
}

/* Microseconds for one OPERATION, in the best round.  */

static double
measure (void (*operation) (int turn))
{
  int turns = 2 * (2 + MOST_BYTES / (bytes + 16384));
  double best = INFINITY;

  for (int round = 0; round < ROUNDS; round++)
    {
      MPI_Barrier (ncx_world.comm);
      double start = MPI_Wtime ();
      for (int turn = 0; turn < turns; turn++)
        operation (turn);
      best = fmin (best, MPI_Wtime () - start);
    }
  return 1e6 * best / turns;
}

int
main (void)
{
  static void (*const operations[]) (int)
      = { bounce_by_runtime, bounce_by_mpi,        sum_by_runtime,
          sum_by_mpi,        broadcast_by_runtime, broadcast_by_mpi };

  if (ncx_world.size < 2)
    ncx_fatal (NULL, 0, "the curves need at least two ranks");
  if (ncx_world.rank != 0 && !freopen ("/dev/null", "w", stdout))
    ncx_fatal (NULL, 0, "cannot open /dev/null");
  data = ncx_allocate (MOST_BYTES, 1);
  printf ("\nMicroseconds on %d ranks\n%8s%20s%20s%20s\n%8s", ncx_world.size,
          "", "ping-pong, one way", "sum to all", "broadcast", "bytes");
  for (int i = 0; i < 3; i++)
    printf ("%10s%10s", "NCX", "MPI");
  for (bytes = sizeof (double); bytes <= MOST_BYTES; bytes *= 4)
    {
      printf ("\n%8d", bytes);
      for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        printf ("%10.2f", measure (operations[i]));
    }
  putchar ('\n');
  return 0;
}
