/* The table of descriptors, and opening, copying and closing them.  */

#include "mpi/libc/descriptors.h"

#include "core/fatal.h"
#include "mpi/alone.h"
#include "mpi/libc/mappings.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Linux's default for fs.nr_open.  */
enum
{
  MAX_DESCRIPTORS = 1 << 20
};

static unsigned char kinds[MAX_DESCRIPTORS];
static int shared_end; /* No descriptor from here on has been shared.  */

enum ncx_descriptor_kind
ncx_descriptor_kind (int fd)
{
  return fd >= 0 && fd < MAX_DESCRIPTORS ? kinds[fd] : NCX_FD_PRIVATE;
}

void
ncx_descriptor_set_kind (int fd, enum ncx_descriptor_kind kind)
{
  if (fd >= MAX_DESCRIPTORS && kind >= NCX_FD_SHARED)
    ncx_alone_begin ("a descriptor's number is too high to share");
  if (fd < 0 || fd >= MAX_DESCRIPTORS)
    return;
  kinds[fd] = kind;
  if (kind >= NCX_FD_SHARED && fd >= shared_end)
    shared_end = fd + 1;
}

bool
ncx_descriptor_is_shared (int fd)
{
  return ncx_world.size > 1 && ncx_descriptor_kind (fd) >= NCX_FD_SHARED;
}

static int
open_null (void)
{
  return open ("/dev/null", O_RDWR | O_CLOEXEC);
}

int
ncx_descriptor_placeholder (void)
{
  int fd = open_null ();

  if (fd < 0)
    ncx_world_fail ("rank %d cannot open /dev/null: %s", ncx_world.rank,
                    strerror (errno));
  return fd;
}

struct range
{
  int low, high;
};

static void
fold_ranges (const void *context, void *into, const void *later)
{
  struct range *range = into;
  const struct range *other = later;

  (void)context;
  range->low = other->low < range->low ? other->low : range->low;
  range->high = other->high > range->high ? other->high : range->high;
}

/* Plug the free numbers below LEAST for good, and return the lowest that is
   left, or INT_MAX.  */

static int
plug_below (int least)
{
  int fd;

  while ((fd = open_null ()) >= 0 && fd < least)
    ncx_descriptor_set_kind (fd, NCX_FD_JOB);
  if (fd < 0)
    return INT_MAX;
  close (fd);
  return fd;
}

/* Make the lowest free number the same on all ranks, where MPI has taken
   different ones.  Moving a descriptor after it is opened would not do: the
   close would drop the process's locks on that file.  */

static void
level_numbers (const char *name)
{
  struct range lowest = { 0, 0 };
  int error = errno;

  do
    {
      lowest.low = lowest.high = plug_below (lowest.high);
      ncx_call_step (name, 0);
      ncx_collective_reduce (&lowest, sizeof lowest, fold_ranges, NULL);
    }
  while (lowest.low < lowest.high && lowest.high < INT_MAX);
  if (lowest.high == INT_MAX)
    ncx_alone_begin ("a rank has run out of descriptors");
  errno = error;
}

bool
ncx_descriptor_opens (const char *name, bool reads)
{
  if (!ncx_call_begin ())
    return reads || ncx_world.rank == 0;
  level_numbers (name);
  return ncx_world.rank == 0;
}

int
ncx_descriptor_adopt (const char *name, bool called, int fd)
{
  if (!ncx_call_share (name, !called || fd >= 0, NULL, 0))
    return -1;
  if (!called)
    fd = ncx_descriptor_placeholder ();
  ncx_descriptor_set_kind (fd, ncx_call_is_together () ? NCX_FD_SHARED
                                                       : NCX_FD_PRIVATE);
  return fd;
}

bool
ncx_descriptor_acts (int fd)
{
  if (!ncx_descriptor_is_shared (fd))
    return true;
  ncx_call_begin ();
  return ncx_world.rank == 0;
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
  return ncx_descriptor_is_shared (fd)
             ? ncx_call_share_bytes ("read", result, data)
             : result;
}

bool
ncx_descriptor_writes (int fd, const void *text, size_t size)
{
  if (ncx_descriptor_kind (fd) != NCX_FD_OUTPUT)
    return ncx_descriptor_acts (fd);
  if (ncx_world.rank != 0 && fd == STDERR_FILENO && text)
    ncx_faults_hold (text, size);
  return ncx_world.rank == 0;
}

ssize_t
ncx_descriptor_wrote (int fd, ssize_t result, size_t size, const off_t *offset)
{
  if (!ncx_descriptor_is_shared (fd))
    return result;
  if (ncx_descriptor_kind (fd) == NCX_FD_SHARED)
    {
      result = ncx_call_share ("write", result, NULL, 0);
      ncx_copies_note_write (fd, offset, result);
    }
  else if ((size_t)result != size)
    ncx_alone_request ("standard output or error cannot be written");
  return result;
}

off_t
ncx_descriptor_seek (int fd, off_t offset, int whence)
{
  off_t result = ncx_descriptor_acts (fd) ? lseek (fd, offset, whence) : 0;

  return ncx_descriptor_share ("lseek", fd, result, NULL, 0);
}

/* A program may close every number that it does not know.  */

int
ncx_descriptor_close (int fd)
{
  if (ncx_world.size > 1 && ncx_descriptor_kind (fd) == NCX_FD_JOB)
    {
      errno = EBADF;
      return -1;
    }

  bool shared = ncx_descriptor_is_shared (fd) && ncx_call_begin ();
  ncx_descriptor_set_kind (fd, NCX_FD_PRIVATE);

  int result = close (fd);
  return shared ? (int)ncx_call_share ("close", result, NULL, 0) : result;
}

void
ncx_descriptors_align (void (*forget) (int fd))
{
  int end = shared_end;

  ncx_world_broadcast (&end, sizeof end, 0);

  unsigned char *leaders = memcpy (ncx_allocate (end, 1), kinds, end);
  ncx_world_broadcast (leaders, end, 0);
  for (int fd = 0; fd < end; fd++)
    if (kinds[fd] >= NCX_FD_SHARED)
      {
        kinds[fd] = leaders[fd];
        if (kinds[fd] < NCX_FD_SHARED)
          forget (fd);
      }
  free (leaders);
}

NCX_WRAPPER (int, openat,
             (int directory, const char *path, int flags, mode_t mode))
{
  bool calls = ncx_descriptor_opens (
      "open", !(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)));

  return ncx_descriptor_adopt (
      "open", calls, calls ? openat (directory, path, flags, mode) : -1);
}

NCX_WRAPPER (int, open, (const char *path, int flags, mode_t mode))
{
  return wrap_openat (AT_FDCWD, path, flags, mode);
}

NCX_WRAPPER (int, creat, (const char *path, mode_t mode))
{
  return wrap_open (path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}

NCX_WRAPPER (int, mkostemps, (char *pattern, int suffix, int flags))
{
  bool calls = ncx_descriptor_opens ("mkstemp", false);
  int fd = calls ? mkostemps (pattern, suffix, flags) : -1;

  ncx_call_share ("mkstemp", 0, pattern, strlen (pattern));
  return ncx_descriptor_adopt ("mkstemp", calls, fd);
}

NCX_WRAPPER (int, mkstemp, (char *pattern))
{
  return wrap_mkostemps (pattern, 0, 0);
}

NCX_WRAPPER (int, mkostemp, (char *pattern, int flags))
{
  return wrap_mkostemps (pattern, 0, flags);
}

NCX_WRAPPER (int, mkstemps, (char *pattern, int suffix))
{
  return wrap_mkostemps (pattern, suffix, 0);
}

/* The first number is held while the ranks agree on the second.  */

NCX_WRAPPER (int, pipe2, (int ends[2], int flags))
{
  if (ncx_call_begin ())
    {
      level_numbers ("pipe");

      int first = open_null ();
      if (ncx_call_is_together ())
        level_numbers ("pipe");
      close (first);
    }
  if (!ncx_call_is_together ())
    return pipe2 (ends, flags);

  bool calls = ncx_world.rank == 0;
  if (ncx_call_share ("pipe", calls ? pipe2 (ends, flags) : 0, NULL, 0) != 0)
    return -1;
  for (int i = 0; i < 2; i++)
    ends[i] = ncx_descriptor_adopt ("pipe", calls, calls ? ends[i] : -1);
  return 0;
}

NCX_WRAPPER (int, pipe, (int ends[2])) { return wrap_pipe2 (ends, 0); }

NCX_WRAPPER (int, close, (int fd)) { return ncx_descriptor_close (fd); }

/* Finish making COPY from FD, as every rank has.  A copy that `once' makes is
   rank 0's own, unless it takes the place of a shared descriptor.  Output
   stays unchecked, since its stream's buffer may differ between ranks.  */

static int
inherit (int fd, int copy)
{
  if (ncx_descriptor_kind (copy) == NCX_FD_OUTPUT)
    return copy;
  if (ncx_call_is_together ())
    ncx_descriptor_set_kind (copy, ncx_descriptor_is_shared (fd)
                                       ? ncx_descriptor_kind (fd)
                                       : NCX_FD_PRIVATE);
  else if (ncx_descriptor_is_shared (fd) && ncx_world.rank != 0)
    ncx_descriptor_set_kind (copy, NCX_FD_OUTPUT);
  return copy;
}

static int
duplicate (int fd, int command, int least)
{
  if (ncx_descriptor_is_shared (fd))
    ncx_descriptor_opens ("dup", true);
  return inherit (fd, fcntl (fd, command, least));
}

NCX_WRAPPER (int, dup, (int fd)) { return duplicate (fd, F_DUPFD, 0); }

NCX_WRAPPER (int, dup3, (int fd, int copy, int flags))
{
  if (!ncx_descriptor_is_shared (copy) && ncx_call_begin ())
    {
      ncx_call_step ("dup2", 0);
      if (!ncx_collective_all (fcntl (copy, F_GETFD) < 0))
        ncx_alone_begin ("dup2 would replace a descriptor of MPI's");
    }
  return inherit (fd, dup3 (fd, copy, flags));
}

NCX_WRAPPER (int, dup2, (int fd, int copy))
{
  return fd == copy ? dup2 (fd, copy) : wrap_dup3 (fd, copy, 0);
}

NCX_WRAPPER (int, fcntl, (int fd, int command, void *argument))
{
  if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
    return duplicate (fd, command, (int)(intptr_t)argument);

  bool fills = command == F_GETLK || command == F_OFD_GETLK;
  int result = ncx_descriptor_acts (fd) ? fcntl (fd, command, argument) : 0;
  return (int)ncx_descriptor_share (
      "fcntl", fd, result, fills ? argument : NULL, sizeof (struct flock));
}

/* What most requests do to memory is known only to the device.  */

NCX_WRAPPER (int, ioctl, (int fd, unsigned long request, void *argument))
{
  size_t size = request == TIOCGWINSZ ? sizeof (struct winsize)
                : request == FIONREAD ? sizeof (int)
                                      : 0;

  if (size == 0 && ncx_descriptor_is_shared (fd))
    ncx_call_needs_alone ("the program calls ioctl");

  int result = ncx_descriptor_acts (fd) ? ioctl (fd, request, argument) : 0;
  return (int)ncx_descriptor_share ("ioctl", fd, result, argument, size);
}

NCX_WRAPPER (off_t, lseek, (int fd, off_t offset, int whence))
{
  return ncx_descriptor_seek (fd, offset, whence);
}

NCX_WRAPPER_ALIAS (open64, open);
NCX_WRAPPER_ALIAS (__open_2, open);
NCX_WRAPPER_ALIAS (__open64_2, open);
NCX_WRAPPER_ALIAS (openat64, openat);
NCX_WRAPPER_ALIAS (__openat_2, openat);
NCX_WRAPPER_ALIAS (__openat64_2, openat);
NCX_WRAPPER_ALIAS (creat64, creat);
NCX_WRAPPER_ALIAS (mkstemp64, mkstemp);
NCX_WRAPPER_ALIAS (mkostemp64, mkostemp);
NCX_WRAPPER_ALIAS (mkstemps64, mkstemps);
NCX_WRAPPER_ALIAS (mkostemps64, mkostemps);
NCX_WRAPPER_ALIAS (fcntl64, fcntl);
NCX_WRAPPER_ALIAS (lseek64, lseek);
