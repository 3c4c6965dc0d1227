/* The table of descriptors, and opening, copying and closing them.

   Rank 0's kernel chooses each number.  So that the other ranks can take it
   without a reply, they keep all low numbers plugged while those are unused,
   and MPI gets higher ones there.  */

#include "mpi/libc/descriptors.h"

#include "core/fatal.h"
#include "mpi/alone.h"
#include "mpi/libc/mappings.h"
#include "mpi/libc/handlers.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Linux's default for fs.nr_open.  */
enum
{
  MAX_DESCRIPTORS = 1 << 20,
  MAX_RESERVED = 256
};

static unsigned char kinds[MAX_DESCRIPTORS];
static int shared_end; /* No descriptor from here on has been shared.  */
static int reserved;   /* How many numbers are low.  */

/* What is copied to a number that is not in use, where most calls fail as if
   it were closed; and to one that stands for rank 0's file.  */
static int plug, placeholder;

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

static void
fold_uses (const void *context, void *into, const void *later)
{
  (void)context;
  for (int fd = 0; fd < reserved; fd++)
    ((bool *)into)[fd] |= ((const bool *)later)[fd];
}

static bool
is_open (int fd)
{
  return fcntl (fd, F_GETFD) >= 0;
}

static bool
put_plug (int fd)
{
  kinds[fd] = NCX_FD_JOB;
  return dup3 (plug, fd, O_CLOEXEC) >= 0;
}

/* Have the kernel enlarge its table of descriptors before MPI starts a thread.
   After that, each enlargement waits milliseconds for an RCU grace period.  */

__attribute__ ((constructor (NCX_WORLD_PRIORITY - 1))) static void
make_room (void)
{
  int error = errno;

  close (fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, MAX_RESERVED));
  errno = error;
}

/* Rank 0 plugs for good the numbers that MPI has taken on any rank. Descriptor
   2 stays open everywhere, for the last words of MPI and of glibc.  */

bool
ncx_descriptors_start (void)
{
  bool is_used[MAX_RESERVED];
  int half = getdtablesize () / 2;

  plug = open ("/dev/null", O_PATH | O_CLOEXEC);
  placeholder = open ("/dev/null", O_RDWR | O_CLOEXEC);
  ncx_descriptor_set_kind (plug, NCX_FD_JOB);
  ncx_descriptor_set_kind (placeholder, NCX_FD_JOB);
  reserved = (int)ncx_call_share (
      "reserve", half < MAX_RESERVED ? half : MAX_RESERVED, NULL, 0);
  for (int fd = 0; fd < reserved; fd++)
    is_used[fd] = is_open (fd);
  ncx_call_step ("reserve", 0);
  ncx_collective_reduce (is_used, reserved, fold_uses, NULL);

  bool done = plug >= 0 && placeholder >= 0;
  for (int fd = STDERR_FILENO + 1; fd < reserved; fd++)
    if (!is_open (fd) && (is_used[fd] || ncx_world.rank != 0))
      done &= put_plug (fd);
  if (ncx_world.rank != 0)
    done &= dup2 (placeholder, STDIN_FILENO) >= 0
            && dup2 (placeholder, STDOUT_FILENO) >= 0;
  return done;
}

void
ncx_descriptor_release (int fd)
{
  if (fd < reserved)
    put_plug (fd);
  else
    {
      ncx_descriptor_set_kind (fd, NCX_FD_PRIVATE);
      close (fd);
    }
}

bool
ncx_descriptor_opens (const char *name, bool reads)
{
  return reads ? ncx_call_asks () : ncx_call_changes (name);
}

/* Finish the function NAME, which gave FD on rank 0.  Other ranks copy SOURCE
   to that number, which is then of KIND.  */

static int
share_number (const char *name, int fd, int source,
              enum ncx_descriptor_kind kind)
{
  fd = (int)ncx_call_share (name, fd, NULL, 0);
  if (fd < 0 || !ncx_call_is_together ())
    return fd;

  int error = errno;
  bool is_taken
      = ncx_world.rank == 0
        || ((fd < reserved || ncx_descriptor_is_shared (fd) || !is_open (fd))
            && dup3 (source, fd, O_CLOEXEC) >= 0);

  if (fd >= reserved)
    {
      ncx_call_step (name, 0);
      if (!ncx_collective_all (is_taken))
        ncx_alone_begin ("too many files are open");
    }
  ncx_descriptor_set_kind (fd, kind);
  errno = error;
  return fd;
}

int
ncx_descriptor_adopt (const char *name, bool called, int fd)
{
  if (ncx_call_is_together ())
    return share_number (name, fd, placeholder, NCX_FD_SHARED);
  return called ? fd : fcntl (placeholder, F_DUPFD_CLOEXEC, 0);
}

bool
ncx_descriptor_acts (int fd)
{
  if (!ncx_descriptor_is_shared (fd))
    return true;
  ncx_call_begin ();
  return ncx_world.rank == 0;
}

bool
ncx_descriptor_acts_on_bytes (int fd)
{
  ncx_copies_note_use (fd);
  return ncx_descriptor_acts (fd);
}

int64_t
ncx_descriptor_share (const char *name, int fd, int64_t result, void *data,
                      size_t size)
{
  return ncx_descriptor_is_shared (fd)
             ? ncx_call_share (name, result, data, size)
             : result;
}

static ssize_t
read_at (int fd, void *data, size_t size, const off_t *offset)
{
  return offset ? pread (fd, data, size, *offset) : read (fd, data, size);
}

ssize_t
ncx_descriptor_read (int fd, void *data, size_t size, const off_t *offset)
{
  if (!ncx_descriptor_is_shared (fd))
    return read_at (fd, data, size, offset);

  ssize_t result;
  do
    {
      result = ncx_descriptor_acts_on_bytes (fd)
                   ? NCX_BLOCKING (read_at (fd, data, size, offset))
                   : 0;
      result = ncx_call_share_bytes ("read", result, data);
    }
  while (ncx_call_has_failed (result, ERESTART));
  return result;
}

bool
ncx_descriptor_writes (int fd, const void *text, size_t size)
{
  if (ncx_descriptor_kind (fd) != NCX_FD_OUTPUT)
    return ncx_descriptor_acts_on_bytes (fd);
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

/* A program may try every number that it does not know.  */

static bool
is_hidden (int fd)
{
  bool hidden = ncx_world.size > 1 && ncx_descriptor_kind (fd) == NCX_FD_JOB;

  if (hidden)
    errno = EBADF;
  return hidden;
}

int
ncx_descriptor_close (int fd)
{
  if (is_hidden (fd))
    return -1;

  bool shared = ncx_descriptor_is_shared (fd);
  int result = 0;

  if (ncx_descriptor_acts (fd))
    {
      ncx_descriptor_set_kind (fd, NCX_FD_PRIVATE);
      result = close (fd);
    }
  else
    ncx_descriptor_release (fd);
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
    if (kinds[fd] == NCX_FD_SHARED && leaders[fd] == NCX_FD_PRIVATE)
      {
        forget (fd);
        ncx_descriptor_release (fd);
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

NCX_WRAPPER (int, pipe2, (int ends[2], int flags))
{
  bool calls = ncx_call_asks ();

  if (ncx_call_share ("pipe", calls ? pipe2 (ends, flags) : 0, NULL, 0) != 0)
    return -1;
  for (int i = 0; i < 2; i++)
    ends[i] = ncx_descriptor_adopt ("pipe", calls, calls ? ends[i] : -1);
  return 0;
}

NCX_WRAPPER (int, pipe, (int ends[2])) { return wrap_pipe2 (ends, 0); }

NCX_WRAPPER (int, close, (int fd)) { return ncx_descriptor_close (fd); }

/* Finish copying FD, which gave COPY if this rank made the call.  Out of step
   all ranks do, and the copy is rank 0's own.  */

static int
share_copy (int fd, int copy, enum ncx_descriptor_kind kind)
{
  if (ncx_call_is_together ())
    return share_number ("dup", copy, fd, kind);
  if (ncx_world.rank != 0)
    ncx_descriptor_set_kind (copy, NCX_FD_OUTPUT);
  return copy;
}

static int
duplicate (int fd, int command, int least)
{
  if (!ncx_descriptor_is_shared (fd))
    return is_hidden (fd) ? -1 : fcntl (fd, command, least);
  return share_copy (fd, ncx_call_asks () ? fcntl (fd, command, least) : -1,
                     ncx_descriptor_kind (fd));
}

NCX_WRAPPER (int, dup, (int fd)) { return duplicate (fd, F_DUPFD, 0); }

/* Output stays unchecked, since its stream's buffer may differ between ranks.
 */

NCX_WRAPPER (int, dup3, (int fd, int copy, int flags))
{
  if (is_hidden (fd))
    return -1;
  if (ncx_call_begin ()
      && ncx_call_share (
          "dup2", !ncx_descriptor_is_shared (copy) && is_open (copy), NULL, 0))
    ncx_alone_begin ("dup2 would replace a descriptor of MPI's");

  bool is_output = ncx_descriptor_kind (copy) == NCX_FD_OUTPUT
                   || ncx_descriptor_kind (fd) == NCX_FD_OUTPUT;
  return share_copy (fd, ncx_call_asks () ? dup3 (fd, copy, flags) : -1,
                     is_output ? NCX_FD_OUTPUT : NCX_FD_SHARED);
}

NCX_WRAPPER (int, dup2, (int fd, int copy))
{
  return fd == copy ? dup2 (fd, copy) : wrap_dup3 (fd, copy, 0);
}

NCX_WRAPPER (int, fcntl, (int fd, int command, void *argument))
{
  if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
    return duplicate (fd, command, (int)(intptr_t)argument);
  if (is_hidden (fd))
    return -1;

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
