/* Files are touched once, and every rank gets the result and errno.  Done
   twice, most of these calls would fail or leave a different file.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=1" ranks "ranks=2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64" } */

#include "support/agree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

#define TRY(call) SHOW ((call) < 0 ? -errno : 0)

static char text[100];

static void
use_descriptors (void)
{
  struct stat status;
  struct iovec parts[] = { { text, 2 }, { text + 50, 30 } };
  int fd = open ("log", O_RDWR | O_CREAT | O_EXCL, 0644);

  TRY (fd);
  TRY (open ("log", O_RDWR | O_CREAT | O_EXCL, 0644));
  SHOW (write (fd, "0123456789", 10));
  SHOW (pwrite (fd, "ab", 2, 4));
  SHOW (writev (fd, &(struct iovec){ "xyz", 3 }, 1));
  SHOW (lseek (fd, 1, SEEK_SET));
  SHOW (digest (text, read (fd, text, 3)));
  SHOW (digest (text, pread (fd, text, sizeof text, 2)));
  SHOW (readv (fd, parts, 2));
  SHOW (digest (text, sizeof text));
  TRY (ftruncate (fd, 12));
  TRY (fcntl (fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }));
  SHOW (fstat (fd, &status) + status.st_size);

  char *mapped = mmap (NULL, 12, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  mapped[0]++;
  SHOW (digest (mapped, 12));
  TRY (munmap (mapped, 12));

  FILE *file = fdopen (dup (fd), "a");
  SHOW (fputs ("more", file));
  TRY (fflush (file));
  TRY (fsync (fileno (file)));
  TRY (fclose (file));
  TRY (close (fd));
}

static void
use_names (void)
{
  struct stat status;
  uint64_t names = 0;

  TRY (mkdir ("folder", 0755));
  TRY (mkdir ("folder", 0755));
  TRY (link ("log", "folder/a"));
  TRY (symlink ("a", "folder/b"));
  TRY (rename ("folder/b", "folder/c"));
  SHOW (digest (text, readlink ("folder/c", text, sizeof text)));
  SHOW (stat ("folder/c", &status) + status.st_size);
  SHOW (lstat ("folder/c", &status) + status.st_size);
  TRY (access ("folder/b", F_OK));

  DIR *folder = opendir ("folder");
  for (struct dirent *entry; (entry = readdir (folder));)
    names += digest (entry->d_name, strlen (entry->d_name));
  SHOW (names);
  TRY (closedir (folder));

  TRY (rmdir ("folder"));
  TRY (chdir ("folder"));
  TRY (unlink ("a"));
  TRY (remove ("c"));
  TRY (chdir (".."));
  TRY (rmdir ("folder"));
  SHOW (fopen ("folder/a", "w") ? 0 : errno);
}

static void
use_temporaries (void)
{
  char name[] = "temporaryXXXXXX";
  int fd = mkstemp (name);
  FILE *file = tmpfile ();

  AGREE (digest (name, sizeof name));
  TRY (close (fd));
  TRY (remove (name));
  fputs ("kept", file);
  rewind (file);
  SHOW (digest (text, fread (text, 1, sizeof text, file)));
  SHOW (freopen ("log", "r", file) == file);
  SHOW (getc (file));
  SHOW (putc ('x', file));
  TRY (fclose (file));
}

static void
use_commands (void)
{
  SHOW (system ("echo once >> commands; exit 3"));

  FILE *pipe = popen ("cat commands; exit 4", "r");
  SHOW (digest (text, fread (text, 1, sizeof text, pipe)));
  SHOW (pclose (pipe));
  pipe = popen ("cat >> commands", "w");
  fputs ("piped\n", pipe);
  SHOW (pclose (pipe));
}

static void
use_wide_characters (void)
{
  wchar_t line[20];
  FILE *file = fopen ("wide", "a");

  SHOW (fwprintf (file, L"%ls %d\nnext", L"wide", 5));
  SHOW (freopen ("wide", "r", file) == file);
  SHOW (wcslen (fgetws (line, 20, file)));
  SHOW (fgetwc (file));
  TRY (fclose (file));
}

int
main (void)
{
  use_descriptors ();
  use_names ();
  use_temporaries ();
  use_commands ();
  use_wide_characters ();
  return 0;
}
