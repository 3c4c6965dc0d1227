/* Creating, extending and reserving space for the file behind a mapping, and
   undoing that after a failure.  */

#include "map/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static int
open_regular (struct ncx_file *file, bool may_create, struct stat *status)
{
  int flags = O_RDWR | O_CLOEXEC | O_NOCTTY;

  file->fd = open (file->path, flags);
  if (file->fd < 0 && errno == ENOENT && may_create)
    {
      file->fd = open (file->path, flags | O_CREAT | O_EXCL, 0666);
      file->created = file->fd >= 0;
    }
  if (file->fd < 0 || fstat (file->fd, status) != 0)
    return errno;
  file->old_size = status->st_size;
  return S_ISREG (status->st_mode) ? 0 : ENODEV;
}

/* Trying would raise SIGXFSZ, or fill the disk for everybody before it failed.
   A file system that reports no blocks has no fixed size.  */

static int
check_room (int fd, const struct stat *status, size_t bytes)
{
  size_t allocated = (size_t)status->st_blocks * S_BLKSIZE;
  struct statvfs disk;
  struct rlimit limit;

  if (getrlimit (RLIMIT_FSIZE, &limit) != 0 || fstatvfs (fd, &disk) != 0)
    return errno;
  if (bytes > limit.rlim_cur)
    return EFBIG;
  if (bytes > allocated && disk.f_blocks > 0
      && (bytes - allocated) / disk.f_frsize > disk.f_bavail)
    return ENOSPC;
  return 0;
}

int
ncx_file_prepare (struct ncx_file *file, const char *path, size_t bytes)
{
  struct stat status = { 0 };
  int error;

  *file = (struct ncx_file){ .path = path, .fd = -1 };
  if (!path || bytes == 0)
    return EINVAL;
  if (bytes > PTRDIFF_MAX)
    return EFBIG;
  if ((error = open_regular (file, true, &status))
      || (error = check_room (file->fd, &status, bytes)))
    return error;

  file->extended = (off_t)bytes > file->old_size;
  do
    error = posix_fallocate (file->fd, 0, bytes);
  while (error == EINTR);
  return error;
}

/* A file that is too short is not the one that was prepared.  */

int
ncx_file_join (struct ncx_file *file, const char *path, size_t bytes)
{
  struct stat status;

  *file = (struct ncx_file){ .path = path, .fd = -1 };

  int error = open_regular (file, false, &status);
  return !error && file->old_size < (off_t)bytes ? ESTALE : error;
}

/* The caller already has an error to report.  */

void
ncx_file_undo (const struct ncx_file *file)
{
  if (file->created)
    unlink (file->path);
  else if (file->extended)
    (void)!ftruncate (file->fd, file->old_size);
  if (file->fd >= 0)
    close (file->fd);
}
