/* ncx_map and ncx_unmap for the threads target.  libncx-mpi has its own.  */

#include "map/local.h"
#include "ncx.h"

void *
ncx_map (const char *path, size_t bytes)
{
  return ncx_map_locally (path, bytes);
}

int
ncx_unmap (void *base)
{
  return ncx_unmap_locally (base);
}
