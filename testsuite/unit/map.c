/* What ncx_map does to files, and how it fails.  */
/* { dg-runs "threads=1" } */

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ncx.h"
#include "support/check.h"

static bool
holds (const char *path, const char *bytes, ssize_t size)
{
  char found[64];
  int fd = open (path, O_RDONLY);
  bool same = read (fd, found, sizeof found) == size
              && memcmp (found, bytes, size) == 0;

  close (fd);
  return same;
}

static void
check_contents (void)
{
  errno = EDOM;
  char *text = ncx_map ("file", 4);
  CHECK (text && errno == EDOM && memcmp (text, "\0\0\0", 4) == 0);
  memcpy (text, "abcd", 4);
  CHECK (ncx_unmap (text) == 0 && errno == EDOM && holds ("file", "abcd", 4));

  text = ncx_map ("file", 2);
  text[1] = 'B';
  CHECK (ncx_unmap (text) == 0 && holds ("file", "aBcd", 4));

  text = ncx_map ("file", 6);
  CHECK (ncx_unmap (text + 1) == -1 && errno == EINVAL);
  CHECK (ncx_unmap (text) == 0 && holds ("file", "aBcd\0", 6));
  CHECK (ncx_unmap (text) == -1 && errno == EINVAL);
  CHECK (ncx_unmap (NULL) == -1 && errno == EINVAL);
}

/* BYTES are too many, for an existing file and for a new one.  */

static void
check_refusal (size_t bytes, int error)
{
  CHECK (!ncx_map ("file", bytes) && errno == error);
  CHECK (holds ("file", "aBcd\0", 6));
  CHECK (!ncx_map ("new", bytes) && errno == error);
  CHECK (access ("new", F_OK) != 0);
}

static void
check_under_limit (int resource, size_t bytes, int error)
{
  struct rlimit old, low;

  CHECK (getrlimit (resource, &old) == 0);
  low = (struct rlimit){ bytes / 2, old.rlim_max };
  CHECK (setrlimit (resource, &low) == 0);
  check_refusal (bytes, error);
  CHECK (setrlimit (resource, &old) == 0);
}

int
main (void)
{
  check_contents ();
  CHECK (!ncx_map ("no/such/folder", 8) && errno == ENOENT);
  CHECK (!ncx_map (".", 8) && errno == EISDIR);
  CHECK (mkfifo ("pipe", 0600) == 0);
  CHECK (!ncx_map ("pipe", 8) && errno == ENODEV);
  CHECK (unlink ("pipe") == 0);
  check_refusal (0, EINVAL);
  check_refusal (SIZE_MAX, EFBIG);
  check_refusal ((size_t)1 << 60, ENOSPC);
  check_under_limit (RLIMIT_FSIZE, 1 << 20, EFBIG);
  /* This one fails after the file has been extended.  */
  check_under_limit (RLIMIT_AS, 1 << 20, ENOMEM);
  return 0;
}
