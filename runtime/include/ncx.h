/* The NCX library: sorting on threads and ranks, and storage in a file.  It
   needs the runtime but not the plugin.  Under MPI every rank makes the same
   calls, as it does in any NCX program.  */

#ifndef NCX_H
#define NCX_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sort N elements of SIZE bytes at BASE as qsort does, but keep equal ones in
   their order.  CMP is called on copies, from several threads at once, so it
   must have no side effects.  A field stays spread over the ranks.  */
void ncx_sort (void *base, size_t n, size_t size,
               int (*cmp) (const void *, const void *));

/* Return the first BYTES bytes of the file PATH as writable storage.  The file
   is created or extended with zeros, and never cut short.  On failure return
   NULL with errno set, and leave the file as it was.  */
void *ncx_map (const char *path, size_t bytes);

/* End the storage that ncx_map returned, and leave its file complete.  Return
   0, or -1 with errno set.  */
int ncx_unmap (void *base);

#ifdef __cplusplus
}
#endif

#endif
