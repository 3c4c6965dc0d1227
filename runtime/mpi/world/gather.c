/* Bringing every rank's profile to rank 0.  */

#include "core/fatal.h"
#include "mpi/world/message.h"
#include "mpi/world/private.h"

#include <stdlib.h>
#include <string.h>

static void
send_bytes (void *data, size_t size)
{
  struct iovec iovec = { data, size };

  ncx_message_send (
      &(struct ncx_message){ .iovecs = &iovec, .count = 1, .bytes = size }, 0);
  ncx_message_wait ();
}

static void
receive_bytes (void *data, size_t size, int from)
{
  ncx_message_receive_bytes (data, size, from);
  ncx_message_wait ();
}

char **
ncx_world_gather_texts (char *text, int *count)
{
  size_t size = strlen (text) + 1;

  ncx_message_blame_line (NULL);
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
