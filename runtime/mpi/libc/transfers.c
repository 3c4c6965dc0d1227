/* Reading and writing blocks of memory.  Spread memory goes through in
   strips, so that no rank ever holds all of it, unless its homes can reach the
   file themselves (checkpoints.c).  */

#include "core/fatal.h"
#include "mpi/coherence.h"
#include "mpi/libc/checkpoints.h"
#include "mpi/libc/descriptors.h"
#include "mpi/libc/streams.h"
#include "ncx-abi.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* The other end of a transfer: FILE, or if that is NULL the descriptor.  */
struct channel
{
  FILE *file;
  int fd;
  off_t *offset; /* For pread and pwrite; it advances.  */
};

static int
descriptor_of (const struct channel *channel)
{
  return channel->file ? fileno (channel->file) : channel->fd;
}

static size_t
strip_size (size_t left)
{
  return left < NCX_STRIP_BYTES ? left : NCX_STRIP_BYTES;
}

/* Is the range spread?  If not, announce it and leave it to the caller.  */

static bool
needs_strips (const void *data, size_t size, bool write)
{
  if (ncx_coherence_observer)
    ncx_touch (NULL, data, size, write);
  if (size == 0 || !ncx_world_in_step ())
    return false;

  int error = errno;
  bool spread = ncx_coherence_is_spread (data, size);
  if (!spread)
    ncx_touch (NULL, data, size, write);
  errno = error;
  return spread;
}

/* Where a strip waits while its destination is made ready.  */

static char *
bounce (void)
{
  static char *bytes;

  if (!bytes)
    bytes = ncx_allocate (NCX_STRIP_BYTES, 1);
  return bytes;
}

static void
store_bounced (char *to, size_t size)
{
  int error = errno;

  ncx_coherence_overwrite (to, size);
  memcpy (to, bounce (), size);
  errno = error;
}

static ssize_t
advance (const struct channel *channel, ssize_t count)
{
  if (channel->offset && count > 0)
    *channel->offset += count;
  return count;
}

static ssize_t
take (const struct channel *channel, void *data, size_t size)
{
  if (channel->file)
    return (ssize_t)fread (data, 1, size, channel->file);
  return advance (
      channel, ncx_descriptor_read (channel->fd, data, size, channel->offset));
}

static ssize_t
give (const struct channel *channel, const void *data, size_t size)
{
  int fd = channel->fd;
  ssize_t result = (ssize_t)size;

  if (channel->file)
    return (ssize_t)fwrite (data, 1, size, channel->file);
  if (ncx_descriptor_writes (fd, data, size))
    result = channel->offset ? pwrite (fd, data, size, *channel->offset)
                             : write (fd, data, size);
  return advance (channel,
                  ncx_descriptor_wrote (fd, result, size, channel->offset));
}

static ssize_t
take_strip (const struct channel *channel, char *data, size_t size)
{
  ssize_t got = take (channel, bounce (), size);

  if (got > 0)
    store_bounced (data, (size_t)got);
  return got;
}

/* Of a shared file's data, the other ranks need only the length.  */

static ssize_t
give_strip (const struct channel *channel, char *data, size_t size)
{
  int error = errno;
  bool shared = ncx_descriptor_is_shared (descriptor_of (channel));

  if (shared)
    ncx_coherence_fetch_to (0, data, size);
  else
    ncx_touch (NULL, data, size, false);
  errno = error;
  return give (channel, shared && ncx_world.rank != 0 ? bounce () : data,
               size);
}

/* Flushing a stream hands its position over to the descriptor, whether it was
   written or read.  */

static size_t
by_homes (const struct channel *channel, const struct ncx_transfer *transfer)
{
  if (channel->file && fflush (channel->file) != 0)
    return 0;
  return (size_t)advance (channel, (ssize_t)ncx_checkpoint_move (transfer));
}

/* What the homes are to move starts with a short strip.  That meets the errors
   of the call as a whole, and takes what has been pushed back on a stream.  */

static ssize_t
by_strips (const struct channel *channel, char *data, size_t size, bool writes)
{
  struct ncx_transfer rest
      = { descriptor_of (channel), channel->offset, data, size, writes };

  for (bool homes_can = true; rest.size > 0;
       rest.size = data + size - rest.data)
    {
      size_t length = homes_can ? ncx_checkpoint_length (&rest) : 0;
      size_t strip = length ? NCX_STREAM_BYTES : strip_size (rest.size);
      ssize_t moved
          = (writes ? give_strip : take_strip) (channel, rest.data, strip);

      if (moved < 0)
        return rest.data > data ? rest.data - data : moved;
      rest.data += moved;
      if ((size_t)moved < strip)
        break;
      if (length)
        {
          rest.size = length - strip;
          size_t more = by_homes (channel, &rest);
          rest.data += more;
          homes_can = more > 0;
        }
    }
  return rest.data - data;
}

static ssize_t
input (struct channel channel, void *data, size_t size)
{
  return needs_strips (data, size, true)
             ? by_strips (&channel, data, size, false)
             : take (&channel, data, size);
}

static ssize_t
output (struct channel channel, const void *data, size_t size)
{
  return needs_strips (data, size, false)
             ? by_strips (&channel, (char *)data, size, true)
             : give (&channel, data, size);
}

NCX_WRAPPER (size_t, fread,
             (void *data, size_t size, size_t count, FILE *file))
{
  if (size == 0)
    return 0;
  return (size_t)input ((struct channel){ .file = file }, data, size * count)
         / size;
}

NCX_WRAPPER (size_t, fwrite,
             (const void *data, size_t size, size_t count, FILE *file))
{
  if (size == 0)
    return 0;
  return (size_t)output ((struct channel){ .file = file }, data, size * count)
         / size;
}

NCX_WRAPPER (ssize_t, read, (int fd, void *data, size_t size))
{
  return input ((struct channel){ .fd = fd }, data, size);
}

NCX_WRAPPER (ssize_t, write, (int fd, const void *data, size_t size))
{
  return output ((struct channel){ .fd = fd }, data, size);
}

NCX_WRAPPER (ssize_t, pread, (int fd, void *data, size_t size, off_t offset))
{
  return input ((struct channel){ .fd = fd, .offset = &offset }, data, size);
}

NCX_WRAPPER (ssize_t, pwrite,
             (int fd, const void *data, size_t size, off_t offset))
{
  return output ((struct channel){ .fd = fd, .offset = &offset }, data, size);
}

/* Should the COUNT buffers of VECTOR move one by one, since one of them is a
   checkpoint?  If not, make them all current for a single call, which on a
   pipe or a socket would behave otherwise than several.  */

static bool
has_checkpoint (int fd, const struct iovec *vector, int count, off_t *offset,
                bool writes)
{
  bool is_spread = false;

  if (count <= 0 || count > IOV_MAX)
    return false;
  ncx_touch (NULL, vector, count * sizeof *vector, false);
  for (int i = 0; i < count; i++)
    if (needs_strips (vector[i].iov_base, vector[i].iov_len, !writes))
      {
        if (ncx_checkpoint_length (&(struct ncx_transfer){
                fd, offset, vector[i].iov_base, vector[i].iov_len, writes }))
          return true;
        is_spread = true;
      }
  if (is_spread)
    ncx_touch_all (NULL, 0);
  return false;
}

static ssize_t
one_by_one (struct channel channel, const struct iovec *vector, int count,
            bool writes)
{
  ssize_t done = 0;

  for (int i = 0; i < count; i++)
    {
      ncx_touch (NULL, &vector[i], sizeof *vector, false);
      struct iovec buffer = vector[i];
      ssize_t moved = writes
                          ? output (channel, buffer.iov_base, buffer.iov_len)
                          : input (channel, buffer.iov_base, buffer.iov_len);
      if (moved < 0)
        return done > 0 ? done : moved;
      done += moved;
      if ((size_t)moved < buffer.iov_len)
        break;
    }
  return done;
}

static ssize_t
write_vector (int fd, const struct iovec *vector, int count, off_t *offset)
{
  size_t size = 0;

  if (has_checkpoint (fd, vector, count, offset, true))
    return one_by_one ((struct channel){ NULL, fd, offset }, vector, count,
                       true);
  for (int i = 0; i < count; i++)
    size += vector[i].iov_len;

  ssize_t result = (ssize_t)size;
  if (ncx_descriptor_writes (fd, NULL, 0))
    result = offset ? pwritev (fd, vector, count, *offset)
                    : writev (fd, vector, count);
  return ncx_descriptor_wrote (fd, result, size, offset);
}

static ssize_t
read_vector (int fd, const struct iovec *vector, int count, off_t *offset)
{
  ssize_t result = 0;

  if (has_checkpoint (fd, vector, count, offset, false))
    return one_by_one ((struct channel){ NULL, fd, offset }, vector, count,
                       false);
  if (ncx_descriptor_acts_on_bytes (fd))
    result = offset ? preadv (fd, vector, count, *offset)
                    : readv (fd, vector, count);
  result = ncx_descriptor_share ("readv", fd, result, NULL, 0);
  for (size_t left = result > 0 ? (size_t)result : 0; left > 0; vector++)
    {
      size_t size = vector->iov_len < left ? vector->iov_len : left;
      ncx_descriptor_share ("readv", fd, 0, vector->iov_base, size);
      left -= size;
    }
  return result;
}

NCX_WRAPPER (ssize_t, writev, (int fd, const struct iovec *vector, int count))
{
  return write_vector (fd, vector, count, NULL);
}

NCX_WRAPPER (ssize_t, pwritev,
             (int fd, const struct iovec *vector, int count, off_t offset))
{
  return write_vector (fd, vector, count, &offset);
}

NCX_WRAPPER (ssize_t, readv, (int fd, const struct iovec *vector, int count))
{
  return read_vector (fd, vector, count, NULL);
}

NCX_WRAPPER (ssize_t, preadv,
             (int fd, const struct iovec *vector, int count, off_t offset))
{
  return read_vector (fd, vector, count, &offset);
}

NCX_WRAPPER (size_t, __fread_chk,
             (void *data, size_t room, size_t size, size_t count, FILE *file))
{
  if (size != 0 && count > room / size)
    __chk_fail ();
  return wrap_fread (data, size, count, file);
}

NCX_WRAPPER (ssize_t, __read_chk,
             (int fd, void *data, size_t size, size_t room))
{
  if (size > room)
    __chk_fail ();
  return wrap_read (fd, data, size);
}

NCX_WRAPPER (ssize_t, __pread_chk,
             (int fd, void *data, size_t size, off_t offset, size_t room))
{
  if (size > room)
    __chk_fail ();
  return wrap_pread (fd, data, size, offset);
}

NCX_WRAPPER_ALIAS (fread_unlocked, fread);
NCX_WRAPPER_ALIAS (fwrite_unlocked, fwrite);
NCX_WRAPPER_ALIAS (__fread_unlocked_chk, __fread_chk);
NCX_WRAPPER_ALIAS (preadv64, preadv);
NCX_WRAPPER_ALIAS (pwritev64, pwritev);
NCX_WRAPPER_ALIAS (pread64, pread);
NCX_WRAPPER_ALIAS (pwrite64, pwrite);
NCX_WRAPPER_ALIAS (__pread64_chk, __pread_chk);

static void
copy_strip (char *to, const char *from, size_t size)
{
  int error = errno;

  ncx_touch (NULL, from, size, false);
  memcpy (bounce (), from, size);
  errno = error;
  store_bounced (to, size);
}

/* The direction depends on addresses only where the two overlap, and then
   they are one object, laid out alike on all ranks.  */

size_t
ncx_stream_copy (void *to, const void *from, size_t size, const char *file,
                 int line)
{
  bool from_spread = needs_strips (from, size, false);

  if (!needs_strips (to, size, true) && !from_spread)
    return size;

  bool backwards = (uintptr_t)to - (uintptr_t)from < size;
  ncx_world_step (size, file, line);
  for (size_t done = 0, strip; done < size; done += strip)
    {
      strip = strip_size (size - done);
      size_t at = backwards ? size - done - strip : done;
      copy_strip ((char *)to + at, (const char *)from + at, strip);
    }
  return 0;
}

size_t
ncx_stream_fill (void *to, int byte, size_t size, const char *file, int line)
{
  if (!needs_strips (to, size, true))
    return size;

  int error = errno;
  ncx_world_step (size, file, line);
  for (size_t done = 0, strip; done < size; done += strip)
    {
      strip = strip_size (size - done);
      ncx_coherence_overwrite ((char *)to + done, strip);
      memset ((char *)to + done, byte, strip);
    }
  errno = error;
  return 0;
}
