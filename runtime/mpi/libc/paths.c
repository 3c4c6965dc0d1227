/* Functions that act on the names of files, and commands.  */

#include "core/fatal.h"
#include "mpi/libc/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHANGE(name, parameters, arguments)                                   \
  NCX_WRAPPER (int, name, parameters)                                         \
  {                                                                           \
    int result = ncx_call_changes (#name) ? name arguments : 0;               \
    return (int)ncx_call_share (#name, result, NULL, 0);                      \
  }

/* STATUS is the struct stat that the function fills, or NULL.  */
#define QUESTION(name, parameters, arguments, status)                         \
  NCX_WRAPPER (int, name, parameters)                                         \
  {                                                                           \
    int result = ncx_call_asks () ? name arguments : 0;                       \
    return (int)ncx_call_share (#name, result, status, sizeof (struct stat)); \
  }

typedef const char *text;

/* clang-format off */
CHANGE (remove, (text path), (path))
CHANGE (unlink, (text path), (path))
CHANGE (unlinkat, (int at, text path, int flags), (at, path, flags))
CHANGE (rmdir, (text path), (path))
CHANGE (mkdir, (text path, mode_t mode), (path, mode))
CHANGE (mkdirat, (int at, text path, mode_t mode), (at, path, mode))
CHANGE (mkfifo, (text path, mode_t mode), (path, mode))
CHANGE (chmod, (text path, mode_t mode), (path, mode))
CHANGE (truncate, (text path, off_t size), (path, size))
CHANGE (rename, (text from, text to), (from, to))
CHANGE (renameat, (int at, text from, int in, text to), (at, from, in, to))
CHANGE (link, (text from, text to), (from, to))
CHANGE (symlink, (text from, text to), (from, to))
CHANGE (system, (text command), (command)) /* NOLINT(cert-env33-c) */

QUESTION (access, (text path, int mode), (path, mode), NULL)
QUESTION (faccessat, (int at, text path, int mode, int flags),
          (at, path, mode, flags), NULL)
QUESTION (stat, (text path, struct stat *out), (path, out), out)
QUESTION (lstat, (text path, struct stat *out), (path, out), out)
QUESTION (fstatat, (int at, text path, struct stat *out, int flags),
          (at, path, out, flags), out)

NCX_WRAPPER_ALIAS (truncate64, truncate);
/* clang-format on */
NCX_WRAPPER_ALIAS (stat64, stat);
NCX_WRAPPER_ALIAS (lstat64, lstat);
NCX_WRAPPER_ALIAS (fstatat64, fstatat);

/* All ranks move, for the sake of libraries that open files themselves.  */

NCX_WRAPPER (int, chdir, (const char *path))
{
  return (int)ncx_call_share ("chdir", chdir (path), NULL, 0);
}

/* Finish the function NAME, whose RESULT is a string in BUFFER, or NULL.  */

static char *
share_string (const char *name, const char *result, char *buffer)
{
  int64_t size = result ? (int64_t)strlen (result) + 1 : 0;

  return ncx_call_share_bytes (name, size, buffer) ? buffer : NULL;
}

NCX_WRAPPER (char *, mkdtemp, (char *pattern))
{
  return share_string ("mkdtemp", ncx_call_asks () ? mkdtemp (pattern) : NULL,
                       pattern);
}

NCX_WRAPPER (ssize_t, readlink, (const char *path, char *target, size_t size))
{
  ssize_t result = ncx_call_asks () ? readlink (path, target, size) : 0;

  return ncx_call_share_bytes ("readlink", result, target);
}

NCX_WRAPPER (char *, realpath, (const char *path, char *resolved))
{
  char buffer[PATH_MAX];

  if (!share_string ("realpath",
                     ncx_call_asks () ? realpath (path, buffer) : NULL,
                     buffer))
    return NULL;
  return resolved ? memcpy (resolved, buffer, strlen (buffer) + 1)
                  : strdup (buffer);
}

NCX_WRAPPER (ssize_t, __readlink_chk,
             (const char *path, char *target, size_t size, size_t room))
{
  if (size > room)
    __chk_fail ();
  return __wrap_readlink (path, target, size);
}

NCX_WRAPPER (char *, __realpath_chk,
             (const char *path, char *resolved, size_t room))
{
  if (room < PATH_MAX)
    __chk_fail ();
  return __wrap_realpath (path, resolved);
}

/* Other ranks hold the root in place of a directory.  */

NCX_WRAPPER (DIR *, opendir, (const char *path))
{
  DIR *directory = ncx_call_asks () ? opendir (path) : NULL;

  if (!ncx_call_is_together ())
    return directory;
  if (!ncx_call_share ("opendir", directory != NULL, NULL, 0))
    return NULL;
  if (!directory && !(directory = opendir ("/")))
    ncx_world_fail ("rank %d cannot open a directory", ncx_world.rank);
  ncx_descriptor_set_shared (dirfd (directory), true);
  return directory;
}

/* Room for the last entry of the directory that has descriptor FD.  */

static struct dirent *
entry_of (int fd)
{
  static struct dirent **entries;
  static int count;

  for (; count <= fd; count++)
    {
      entries = ncx_reallocate (entries, (size_t)count + 1, sizeof (void *));
      entries[count] = NULL;
    }
  if (!entries[fd])
    entries[fd] = ncx_allocate (1, sizeof (struct dirent));
  return entries[fd];
}

NCX_WRAPPER (struct dirent *, readdir, (DIR * directory))
{
  int fd = dirfd (directory);
  struct dirent *entry = ncx_descriptor_acts (fd) ? readdir (directory) : NULL;
  size_t size
      = entry ? offsetof (struct dirent, d_name) + strlen (entry->d_name) + 1
              : 0;

  if (!ncx_descriptor_acts (fd))
    {
      if (!ncx_call_is_together ())
        ncx_call_refuse ("read a directory that it opened");
      entry = entry_of (fd);
    }
  if (!ncx_descriptor_is_shared (fd))
    return entry;
  return ncx_call_share_bytes ("readdir", (int64_t)size, entry) ? entry : NULL;
}

NCX_WRAPPER_ALIAS (readdir64, readdir);

NCX_WRAPPER (int, closedir, (DIR * directory))
{
  ncx_descriptor_set_shared (dirfd (directory), false);
  return closedir (directory);
}
