/* Bringing every rank's profile to rank 0.  */

#include "core/fatal.h"
#include "mpi/world/private.h"

#include <stdlib.h>
#include <string.h>

static const char doing[] = "gathering the profile";

static void
send_bytes (const void *data, size_t size)
{
  MPI_Request request;

  ncx_world_check (MPI_Isend_c (data, (MPI_Count)size, MPI_BYTE, 0,
                                ncx_world_tag () + 1, ncx_world.comm,
                                &request),
                   doing);
  ncx_world_wait (1, &request);
}

static void
receive_bytes (void *data, size_t size, int from)
{
  MPI_Request request;

  ncx_world_check (MPI_Irecv_c (data, (MPI_Count)size, MPI_BYTE, from,
                                ncx_world_tag () + 1, ncx_world.comm,
                                &request),
                   doing);
  ncx_world_wait (1, &request);
}

char **
ncx_world_gather_texts (char *text, int *count)
{
  size_t size = strlen (text) + 1;

  *count = ncx_world.size;
  if (ncx_world.rank != 0)
    {
      send_bytes (&size, sizeof size);
      send_bytes (text, size);
      free (text);
      return NULL;
    }

  char **texts = ncx_allocate ((size_t)*count, sizeof *texts);
  texts[0] = text;
  for (int rank = 1; rank < *count; rank++)
    {
      receive_bytes (&size, sizeof size, rank);
      texts[rank] = ncx_allocate (size, 1);
      receive_bytes (texts[rank], size, rank);
    }
  return texts;
}
