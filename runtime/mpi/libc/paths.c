/* Functions that return the names of files: paths, and directories.  */

#include "core/fatal.h"
#include "mpi/libc/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* All ranks move if they can, for the sake of dlopen.  */

NCX_WRAPPER (int, chdir, (const char *path))
{
  ncx_call_begin ();
  return (int)ncx_call_share ("chdir", chdir (path), NULL, 0);
}

/* Finish the function NAME, whose RESULT on rank 0 is NULL or a string.  That
   is in BUFFER, or in memory from malloc if BUFFER is NULL.  */

static char *
share_string (const char *name, char *result, char *buffer)
{
  if (!ncx_call_is_together ())
    return result;

  int64_t size = result ? (int64_t)strlen (result) + 1 : 0;
  if (!(size = ncx_call_share (name, size, NULL, 0)))
    return NULL;
  if (!result)
    result = buffer ? buffer : ncx_allocate (size, 1);
  ncx_call_share (name, 0, result, size);
  return result;
}

#define STRING(name, buffer)                                                  \
  NCX_WRAPPER (char *, name, (NCX_WORDS))                                     \
  {                                                                           \
    ncx_word result                                                           \
        = ncx_call_asks () ? __wrap_##name (a, b, c, d, e, f) : 0;            \
    return share_string (#name, (char *)result, (char *)(buffer));            \
  }

static char temporary_name[L_tmpnam];

/* clang-format off */
STRING (realpath, b) STRING (__realpath_chk, b)
STRING (canonicalize_file_name, 0)
STRING (getcwd, a) STRING (__getcwd_chk, a) STRING (get_current_dir_name, 0)
STRING (mkdtemp, a) STRING (mktemp, a) STRING (tempnam, 0)
STRING (tmpnam_r, a) STRING (tmpnam, a ? (char *)a : temporary_name)
    /* clang-format on */

    /* Other ranks hold the root in place of a directory.  */

    NCX_WRAPPER (DIR *, fdopendir, (int fd))
{
  DIR *directory = ncx_descriptor_acts (fd) ? fdopendir (fd) : NULL;

  if (!ncx_descriptor_share ("opendir", fd, directory != NULL, NULL, 0)
      || directory)
    return directory;

  int root = open ("/", O_RDONLY | O_CLOEXEC);
  if (dup3 (root, fd, O_CLOEXEC) < 0 || !(directory = fdopendir (fd)))
    ncx_world_fail ("rank %d cannot open a directory", ncx_world.rank);
  close (root);
  return directory;
}

static DIR *
open_directory (int at, const char *path)
{
  int flags = O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC;
  bool calls = ncx_descriptor_opens ("opendir", true);
  int fd = ncx_descriptor_adopt ("opendir", calls,
                                 calls ? openat (at, path, flags) : -1);

  return fd < 0 ? NULL : wrap_fdopendir (fd);
}

NCX_WRAPPER (DIR *, opendir, (const char *path))
{
  return open_directory (AT_FDCWD, path);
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

static size_t
entry_size (const struct dirent *entry)
{
  return offsetof (struct dirent, d_name) + strlen (entry->d_name) + 1;
}

NCX_WRAPPER (struct dirent *, readdir, (DIR * directory))
{
  int fd = dirfd (directory);
  struct dirent *entry = ncx_descriptor_acts (fd) ? readdir (directory) : NULL;
  int64_t size = entry ? (int64_t)entry_size (entry) : 0;

  if (!ncx_descriptor_is_shared (fd) || !ncx_call_is_together ())
    return entry;
  if (ncx_world.rank != 0)
    entry = entry_of (fd);
  return ncx_call_share_bytes ("readdir", size, entry) ? entry : NULL;
}

NCX_WRAPPER (int, readdir_r,
             (DIR * directory, struct dirent *entry, struct dirent **result))
{
  const struct dirent *next = wrap_readdir (directory);

  *result = next ? memcpy (entry, next, entry_size (next)) : NULL;
  return 0;
}

NCX_WRAPPER (long, telldir, (DIR * directory))
{
  int fd = dirfd (directory);
  long place = ncx_descriptor_acts (fd) ? telldir (directory) : 0;

  return ncx_descriptor_share ("telldir", fd, place, NULL, 0);
}

NCX_WRAPPER (int, closedir, (DIR * directory))
{
  if (!directory)
    {
      errno = EINVAL;
      return -1;
    }

  int fd = dirfd (directory);
  bool is_placeholder = ncx_descriptor_is_shared (fd) && ncx_world.rank != 0;

  ncx_descriptor_set_kind (fd, NCX_FD_PRIVATE);

  int result = closedir (directory);
  if (is_placeholder)
    ncx_descriptor_release (fd);
  return result;
}

/* glibc's own scandir and glob would not call the wrappers.  */

NCX_WRAPPER (int, scandirat,
             (int at, const char *path, struct dirent ***list,
              int (*select) (const struct dirent *),
              int (*compare) (const void *, const void *)))
{
  DIR *directory = open_directory (at, path);
  size_t count = 0;

  if (!directory)
    return -1;
  *list = NULL;
  for (const struct dirent *entry; (entry = wrap_readdir (directory));)
    if (!select || select (entry))
      {
        *list = ncx_reallocate (*list, count + 1, sizeof (void *));
        (*list)[count++] = memcpy (ncx_allocate (1, sizeof *entry), entry,
                                   entry_size (entry));
      }
  wrap_closedir (directory);
  if (compare && count > 0)
    qsort (*list, count, sizeof (void *), compare);
  return (int)count;
}

NCX_WRAPPER (int, scandir,
             (const char *path, struct dirent ***list,
              int (*select) (const struct dirent *),
              int (*compare) (const void *, const void *)))
{
  return wrap_scandirat (AT_FDCWD, path, list, select, compare);
}

static int
share_stat (const char *path, struct stat *status)
{
  int result = ncx_call_asks () ? stat (path, status) : 0;

  return (int)ncx_call_share ("stat", result, status, sizeof *status);
}

static int
share_lstat (const char *path, struct stat *status)
{
  int result = ncx_call_asks () ? lstat (path, status) : 0;

  return (int)ncx_call_share ("lstat", result, status, sizeof *status);
}

NCX_WRAPPER (int, glob,
             (const char *pattern, int flags,
              int (*on_error) (const char *, int), glob_t *found))
{
  if (!(flags & GLOB_ALTDIRFUNC))
    {
      found->gl_opendir = (void *)wrap_opendir;
      found->gl_readdir = (void *)wrap_readdir;
      found->gl_closedir = (void *)wrap_closedir;
      found->gl_stat = share_stat;
      found->gl_lstat = share_lstat;
    }
  return glob (pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
}

NCX_WRAPPER_ALIAS (readdir64, readdir);
NCX_WRAPPER_ALIAS (readdir64_r, readdir_r);
NCX_WRAPPER_ALIAS (scandir64, scandir);
NCX_WRAPPER_ALIAS (scandirat64, scandirat);
NCX_WRAPPER_ALIAS (glob64, glob);
