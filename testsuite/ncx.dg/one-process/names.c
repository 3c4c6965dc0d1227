/* Locks, listings and the rarer calls on files happen once, and descriptors
   have one number.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3" "ranks=2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64" } */

#define _GNU_SOURCE
#include "support/agree.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static void
list (void)
{
  glob_t found;
  struct dirent **entries;

  SHOW (glob ("fo*/*", GLOB_MARK, NULL, &found));
  for (size_t i = 0; i < found.gl_pathc; i++)
    SHOW (digest (found.gl_pathv[i], strlen (found.gl_pathv[i])));
  globfree (&found);

  int count = scandir ("folder", &entries, NULL, alphasort);
  for (int i = 0; i < count; i++)
    SHOW (digest (entries[i]->d_name, strlen (entries[i]->d_name)));

  char *here = getcwd (NULL, 0);
  AGREE (digest (here, strlen (here)));
  free (here);
}

int
main (void)
{
  char text[] = "text\n", back[4] = "";
  off_t offset = 1;

  SHOW (mkdir ("folder", 0777));

  int folder = open ("folder", O_RDONLY);
  int fd = openat (folder, "a", O_RDWR | O_CREAT | O_EXCL, 0666);
  int copy = open ("copy", O_WRONLY | O_CREAT | O_EXCL, 0666);

  AGREE (fd * 1000 + dup (copy));
  SHOW (lockf (fd, F_LOCK, 0));
  SHOW (flock (copy, LOCK_EX));
  SHOW (pwritev (fd, &(struct iovec){ text, 5 }, 1, 2));
  SHOW (preadv (fd, &(struct iovec){ back, 4 }, 1, 3));
  SHOW (digest (back, 4));
  SHOW (sendfile (copy, fd, &offset, 5));
  SHOW (offset);
  SHOW (linkat (folder, "a", folder, "b", 0));
  list ();

  int saved = dup (STDOUT_FILENO), high = fcntl (fd, F_DUPFD, 300);
  SHOW (fflush (stdout) + dup2 (copy, STDOUT_FILENO));
  SHOW (fflush (stdout) + dup2 (saved, STDOUT_FILENO));
  SHOW (high + lseek (high, 0, SEEK_END) + dup2 (copy, 200));
  SHOW (close (saved));
  SHOW (close (saved) + write (saved, text, 1) + fcntl (saved, F_GETFD));

  /* A write beyond a mapping leaves the other ranks' copies right.  */
  char *mapped = mmap (NULL, 7, PROT_READ, MAP_SHARED, fd, 0);
  SHOW (pwrite (fd, text, 5, 8192));
  SHOW (digest (mapped, 7));
  SHOW (munmap (mapped, 7));
  SHOW (pwrite (fd, text, 5, 0));

  SHOW (unlinkat (folder, "a", 0) + unlinkat (folder, "b", 0));
  SHOW (rmdir ("folder"));
  return 0;
}
