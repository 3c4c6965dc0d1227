/* Making a file long enough to be mapped, in a way that can be undone.  */

#ifndef NCX_MAP_FILE_H
#define NCX_MAP_FILE_H

#include <stdbool.h>
#include <sys/types.h>

struct ncx_file
{
  const char *path;
  int fd; /* Or -1.  */
  bool created, extended;
  off_t old_size;
};

/* Open PATH, or create it, and reserve disk space for its first BYTES bytes so
   that no store to them can find the disk full.  Return 0 or an errno value;
   FILE is filled in either case.  */
int ncx_file_prepare (struct ncx_file *file, const char *path, size_t bytes);

/* Likewise for a file that another rank has prepared.  */
int ncx_file_join (struct ncx_file *file, const char *path, size_t bytes);

/* Put FILE back as it was, and close it.  */
void ncx_file_undo (const struct ncx_file *file);

#endif
