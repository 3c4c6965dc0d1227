/* Opening, closing and handling file descriptors.  */

#include "mpi/libc/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Linux's default for fs.nr_open.  */
enum
{
  MAX_DESCRIPTORS = 1 << 20
};

static bool is_shared[MAX_DESCRIPTORS];

bool
ncx_descriptor_is_shared (int fd)
{
  return fd >= 0 && fd < MAX_DESCRIPTORS && is_shared[fd];
}

void
ncx_descriptor_set_shared (int fd, bool shared)
{
  if (fd >= MAX_DESCRIPTORS && shared)
    ncx_world_fail ("file descriptor %d is too high to share", fd);
  if (fd >= 0 && fd < MAX_DESCRIPTORS)
    is_shared[fd] = shared;
}

int
ncx_descriptor_placeholder (void)
{
  int fd = open ("/dev/null", O_RDWR | O_CLOEXEC);

  if (fd < 0)
    ncx_world_fail ("rank %d cannot open /dev/null: %s", ncx_world.rank,
                    strerror (errno));
  return fd;
}

int
ncx_descriptor_adopt (const char *name, int fd)
{
  if (!ncx_call_is_together ())
    return fd;
  if (!ncx_call_share (name, fd >= 0, NULL, 0))
    return -1;

  if (ncx_world.rank != 0)
    fd = ncx_descriptor_placeholder ();
  ncx_descriptor_set_shared (fd, true);
  return fd;
}

bool
ncx_descriptor_acts (int fd)
{
  return ncx_world.rank == 0 || !ncx_descriptor_is_shared (fd);
}

int64_t
ncx_descriptor_share (const char *name, int fd, int64_t result, void *data,
                      size_t size)
{
  return ncx_descriptor_is_shared (fd)
             ? ncx_call_share (name, result, data, size)
             : result;
}

ssize_t
ncx_descriptor_read (int fd, void *data, size_t size, const off_t *offset)
{
  ssize_t result = 0;

  if (ncx_descriptor_acts (fd))
    result = offset ? pread (fd, data, size, *offset) : read (fd, data, size);
  else if (!ncx_call_is_together ())
    ncx_call_refuse ("read standard input or a file that it opened");
  return ncx_descriptor_is_shared (fd)
             ? ncx_call_share_bytes ("read", result, data)
             : result;
}

off_t
ncx_descriptor_seek (int fd, off_t offset, int whence)
{
  off_t result = ncx_descriptor_acts (fd) ? lseek (fd, offset, whence) : 0;

  return ncx_descriptor_share ("lseek", fd, result, NULL, 0);
}

static int
open_file (int directory, const char *path, int flags, mode_t mode)
{
  bool changes = flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
  int fd = -1;

  if (changes ? ncx_call_changes ("open") : ncx_call_asks ())
    fd = openat (directory, path, flags, mode);
  else if (!ncx_call_is_together ())
    fd = ncx_descriptor_placeholder ();
  return ncx_descriptor_adopt ("open", fd);
}

static mode_t
take_mode (int flags, va_list args)
{
  bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;

  return creates ? va_arg (args, mode_t) : 0;
}

NCX_WRAPPER (int, openat, (int directory, const char *path, int flags, ...))
{
  va_list args;

  va_start (args, flags);
  mode_t mode = take_mode (flags, args);
  va_end (args);
  return open_file (directory, path, flags, mode);
}

NCX_WRAPPER (int, open, (const char *path, int flags, ...))
{
  va_list args;

  va_start (args, flags);
  mode_t mode = take_mode (flags, args);
  va_end (args);
  return open_file (AT_FDCWD, path, flags, mode);
}

NCX_WRAPPER (int, creat, (const char *path, mode_t mode))
{
  return open_file (AT_FDCWD, path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}

NCX_WRAPPER (int, __open_2, (const char *path, int flags))
{
  return open_file (AT_FDCWD, path, flags, 0);
}

NCX_WRAPPER (int, __openat_2, (int directory, const char *path, int flags))
{
  return open_file (directory, path, flags, 0);
}

static int
make_temporary (char *pattern, int suffix, int flags)
{
  int fd = ncx_call_asks () ? mkostemps (pattern, suffix, flags) : -1;

  ncx_call_share ("mkstemp", 0, pattern, strlen (pattern));
  return ncx_descriptor_adopt ("mkstemp", fd);
}

NCX_WRAPPER (int, mkstemp, (char *pattern))
{
  return make_temporary (pattern, 0, 0);
}

NCX_WRAPPER (int, mkostemp, (char *pattern, int flags))
{
  return make_temporary (pattern, 0, flags);
}

NCX_WRAPPER (int, mkstemps, (char *pattern, int suffix))
{
  return make_temporary (pattern, suffix, 0);
}

NCX_WRAPPER (int, close, (int fd))
{
  bool shared = ncx_descriptor_is_shared (fd);

  ncx_descriptor_set_shared (fd, false);
  int result = close (fd);
  return shared ? (int)ncx_call_share ("close", result, NULL, 0) : result;
}

/* Every rank copies its own descriptor.  */

static int
inherit (int fd, int copy)
{
  ncx_descriptor_set_shared (copy, ncx_descriptor_is_shared (fd));
  return copy;
}

NCX_WRAPPER (int, dup, (int fd)) { return inherit (fd, dup (fd)); }

NCX_WRAPPER (int, dup2, (int fd, int copy))
{
  return inherit (fd, dup2 (fd, copy));
}

NCX_WRAPPER (int, fcntl, (int fd, int command, ...))
{
  va_list args;

  va_start (args, command);
  void *argument = va_arg (args, void *); /* As glibc does.  */
  va_end (args);
  if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
    return inherit (fd, fcntl (fd, command, argument));

  bool fills = command == F_GETLK || command == F_OFD_GETLK;
  int result = ncx_descriptor_acts (fd) ? fcntl (fd, command, argument) : 0;
  return (int)ncx_descriptor_share (
      "fcntl", fd, result, fills ? argument : NULL, sizeof (struct flock));
}

NCX_WRAPPER (off_t, lseek, (int fd, off_t offset, int whence))
{
  return ncx_descriptor_seek (fd, offset, whence);
}

NCX_WRAPPER (int, fstat, (int fd, struct stat *status))
{
  int result
      = ncx_descriptor_acts (fd) || ncx_call_asks () ? fstat (fd, status) : 0;

  return (int)ncx_descriptor_share ("fstat", fd, result, status,
                                    sizeof *status);
}

/* A function of a descriptor FD whose only result is an int.  */
#define ON_DESCRIPTOR(name, parameters, arguments)                            \
  NCX_WRAPPER (int, name, parameters)                                         \
  {                                                                           \
    int result = ncx_descriptor_acts (fd) ? name arguments : 0;               \
    return (int)ncx_descriptor_share (#name, fd, result, NULL, 0);            \
  }

/* clang-format off */
ON_DESCRIPTOR (fsync, (int fd), (fd))
ON_DESCRIPTOR (fdatasync, (int fd), (fd))
ON_DESCRIPTOR (isatty, (int fd), (fd))
ON_DESCRIPTOR (ftruncate, (int fd, off_t size), (fd, size))
ON_DESCRIPTOR (fchmod, (int fd, mode_t mode), (fd, mode))
ON_DESCRIPTOR (flock, (int fd, int operation), (fd, operation))
ON_DESCRIPTOR (posix_fallocate, (int fd, off_t at, off_t size), (fd, at, size))
/* clang-format on */

/* How many of SIZE bytes from OFFSET the file has: the rest would fault.  */

static size_t
mapped_bytes (int fd, off_t offset, size_t size)
{
  struct stat status;

  if (fstat (fd, &status) != 0 || status.st_size <= offset)
    return 0;

  size_t rest = (size_t)(status.st_size - offset);
  return rest < size ? rest : size;
}

/* Rank 0 maps the file, and the others get a copy of what it holds now.  */

NCX_WRAPPER (void *, mmap,
             (void *hint, size_t size, int protection, int flags, int fd,
              off_t offset))
{
  if (!ncx_descriptor_is_shared (fd) || (flags & MAP_ANONYMOUS)
      || !ncx_call_is_together ())
    return mmap (hint, size, protection, flags, fd, offset);

  int access = protection | PROT_READ;
  void *data
      = ncx_world.rank == 0
            ? mmap (hint, size, access, flags, fd, offset)
            : mmap (hint, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | (flags & MAP_FIXED), -1, 0);

  if (!ncx_call_share ("mmap", data != MAP_FAILED, NULL, 0))
    {
      if (data != MAP_FAILED)
        munmap (data, size);
      return MAP_FAILED;
    }
  if (data == MAP_FAILED)
    ncx_world_fail ("rank %d has no memory for a copy of a mapped file",
                    ncx_world.rank);
  ncx_call_share_bytes ("mmap", (int64_t)mapped_bytes (fd, offset, size),
                        data);
  mprotect (data, size, protection);
  return data;
}

NCX_WRAPPER_ALIAS (open64, open);
NCX_WRAPPER_ALIAS (openat64, openat);
NCX_WRAPPER_ALIAS (creat64, creat);
NCX_WRAPPER_ALIAS (__open64_2, __open_2);
NCX_WRAPPER_ALIAS (__openat64_2, __openat_2);
NCX_WRAPPER_ALIAS (mkstemp64, mkstemp);
NCX_WRAPPER_ALIAS (mkostemp64, mkostemp);
NCX_WRAPPER_ALIAS (mkstemps64, mkstemps);
NCX_WRAPPER_ALIAS (fcntl64, fcntl);
NCX_WRAPPER_ALIAS (lseek64, lseek);
NCX_WRAPPER_ALIAS (fstat64, fstat);
NCX_WRAPPER_ALIAS (ftruncate64, ftruncate);
NCX_WRAPPER_ALIAS (posix_fallocate64, posix_fallocate);
NCX_WRAPPER_ALIAS (mmap64, mmap);
