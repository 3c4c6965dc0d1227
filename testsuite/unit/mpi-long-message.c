/* Messages beyond 2^31 bytes arrive, in one run or in several.  Both ranks map
   the same few pages over and over, so that little memory is needed.  */
/* { dg-runs "ranks=2" } */

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "support/check.h"

enum
{
  TILE = 1 << 22,
  TILES = 520
};

/* All tiles but the last are one piece of memory.  */

static char *
map_tiles (void)
{
  int file = memfd_create ("tile", 0);
  char *base = mmap (NULL, (size_t)TILE * TILES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK (file >= 0 && ftruncate (file, TILE) == 0 && base != MAP_FAILED);
  for (size_t k = 0; k < TILES - 1; k++)
    CHECK (mmap (base + k * TILE, TILE, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_FIXED, file, 0)
           != MAP_FAILED);
  return base;
}

int
main (void)
{
  char *base = map_tiles (), *last = base + (size_t)TILE * (TILES - 1);
  for (int runs = 1; runs <= 2; runs++)
    {
      struct ncx_message message = { 0 };
      memset (last, ncx_world.rank == 0 ? runs : 0, TILE);
      ncx_message_add (&message, (uintptr_t)base, last - base + 1);
      if (runs == 2)
        ncx_message_add (&message, (uintptr_t)last + 2, 1);
      ncx_collective_broadcast (&message, 0);
      CHECK (last[0] == runs);
      CHECK (ncx_world.rank == 0
             || (last[1] == 0 && last[2] == (runs == 2 ? runs : 0)));
      free (message.iovecs);
    }
  return 0;
}
