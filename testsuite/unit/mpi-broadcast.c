/* A broadcast takes the route that NCX_BCAST names, and delivers messages of
   every shape.  Sends are watched through MPI's profiling interface.  */
/* { dg-runs "ranks=5 NCX_BCAST=tree" "ranks=5 NCX_BCAST=ring" } */

#include <string.h>

#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "support/check.h"

enum
{
  ROOT = 2,
  BYTES = 1 << 20
};

static unsigned char data[BYTES];
static unsigned receivers;

int
MPI_Isend (const void *buf, int count, MPI_Datatype datatype, int dest,
           int tag, MPI_Comm comm, MPI_Request *request)
{
  receivers |= 1U << dest;
  return PMPI_Isend (buf, count, datatype, dest, tag, comm, request);
}

static unsigned char
value (int rank, int offset)
{
  return rank * 37 + offset % 251;
}

/* Send the first half of each STRIDE bytes, up to END.  */

static void
test_message (int stride, int end, unsigned expected)
{
  struct ncx_message message = { 0 };
  for (int k = 0; k < BYTES; k++)
    data[k] = value (ncx_world.rank, k);
  for (int k = 0; k < end; k += stride)
    ncx_message_add (&message, (uintptr_t)&data[k], stride / 2);

  receivers = 0;
  ncx_collective_broadcast (&message, ROOT);
  CHECK (receivers == expected);
  for (int k = 0; k < BYTES; k++)
    CHECK (data[k]
           == value (
               k < end && k % stride < stride / 2 ? ROOT : ncx_world.rank, k));
  free (message.iovecs);
}

int
main (void)
{
  static const unsigned tree[] = { 0, 0, 1 << 1 | 1 << 3 | 1 << 4, 0, 1 << 0 };
  static const unsigned ring[] = { 1 << 1, 0, 1 << 3, 1 << 4, 1 << 0 };
  const char *method = getenv ("NCX_BCAST");
  CHECK (method && ncx_world.size == 5);

  unsigned expected
      = (strcmp (method, "ring") == 0 ? ring : tree)[ncx_world.rank];
  test_message (BYTES, BYTES, expected);
  test_message (16, 64, expected);
  test_message (16, BYTES, expected);
  test_message (BYTES / 8, BYTES, expected);
  return 0;
}
