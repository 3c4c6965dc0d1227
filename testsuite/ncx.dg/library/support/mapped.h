/* ncx_map and ncx_unmap, or plain shared mappings in their place.  */

#include <stdio.h>
#include <stdlib.h>

#ifdef __NCX__
#include <ncx.h>
#else
#include <fcntl.h>
#include <sys/mman.h>

static void *
ncx_map (const char *path, size_t bytes)
{
  int fd = open (path, O_RDWR | O_CREAT, 0666);

  posix_fallocate (fd, 0, bytes);
  return mmap (NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

#define ncx_unmap(base) 0
#endif
