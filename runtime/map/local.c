/* ncx_map and ncx_unmap for one process.  The file is mapped shared, so the
   kernel writes what changes.  */

#include "map/local.h"

#include <errno.h>

#include "map/mapping.h"

void *
ncx_map_locally (const char *path, size_t bytes)
{
  const struct ncx_mapping *mapping = NULL;
  struct ncx_file file;
  int users_errno = errno, error = ncx_file_prepare (&file, path, bytes);

  if (!error && !(mapping = ncx_mapping_start (&file, bytes, NULL, 1)))
    error = errno;
  if (!mapping)
    ncx_file_undo (&file);
  errno = error ? error : users_errno;
  return mapping ? mapping->base : NULL;
}

int
ncx_unmap_locally (void *base)
{
  struct ncx_mapping *mapping = ncx_mapping_take (base);
  int users_errno = errno;
  int error = mapping ? ncx_mapping_finish (mapping) : EINVAL;

  errno = error ? error : users_errno;
  return error ? -1 : 0;
}
