/* ncx_map and ncx_unmap for one process.  Any thread may call them.  */

#ifndef NCX_MAP_LOCAL_H
#define NCX_MAP_LOCAL_H

#include <stddef.h>

void *ncx_map_locally (const char *path, size_t bytes);
int ncx_unmap_locally (void *base);

#endif
