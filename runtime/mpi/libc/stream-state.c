/* Copying the state of streams from rank 0, after `once'.  It looks inside
   glibc's FILE, whose layout is part of its ABI.  */

#include "mpi/libc/streams.h"

#include "core/fatal.h"
#include "mpi/alone.h"
#include "mpi/libc/descriptors.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

/* The newest stream, from which _chain leads to the others.  */
FILE *_IO_iter_begin (void);

/* Bits of _flags, from glibc's libio.h.  */
enum
{
  UNBUFFERED = 0x2,
  NO_READS = 0x4,
  NO_WRITES = 0x8,
  IN_BACKUP = 0x100,
  LINE_BUFFERED = 0x200,
  PUTTING = 0x800,
  APPENDING = 0x1000,
  ACCESS = NO_READS | NO_WRITES | APPENDING,
  COPIED
  = ACCESS | UNBUFFERED | LINE_BUFFERED | PUTTING | _IO_EOF_SEEN | _IO_ERR_SEEN
};

enum
{
  MAX_PUSHED = 64
};

/* Positions are offsets into the buffer.  */
struct stream_state
{
  int fd;         /* Negative after the last stream.  */
  bool is_copied; /* Otherwise it has more state than fits here.  */
  int orientation;
  off64_t offset;
  ptrdiff_t size;
  ptrdiff_t read_base, read_at, read_end, write_base, write_at, write_end;
  int flags, pushed_count;
  unsigned char pushed[MAX_PUSHED]; /* By ungetc, in reading order.  */
};

static void
set_pointers (FILE *file, const struct stream_state *state)
{
  char *buffer = file->_IO_buf_base;

  file->_IO_read_base = buffer + state->read_base;
  file->_IO_read_ptr = buffer + state->read_at;
  file->_IO_read_end = buffer + state->read_end;
  file->_IO_write_base = buffer + state->write_base;
  file->_IO_write_ptr = buffer + state->write_at;
  file->_IO_write_end = buffer + state->write_end;
  file->_flags = (file->_flags & ~COPIED) | state->flags;
  file->_offset = state->offset;
  file->_mode = state->orientation;
}

static ptrdiff_t
offset_of (const FILE *file, const char *pointer)
{
  return pointer ? pointer - file->_IO_buf_base : 0;
}

/* While characters are pushed back, the read pointers lead to them, and the
   saved ones to the rest of the buffer.  */

static void
capture_pushed (const FILE *file, struct stream_state *state)
{
  ptrdiff_t count = file->_IO_read_end - file->_IO_read_ptr;

  if (count > MAX_PUSHED)
    {
      state->is_copied = false;
      return;
    }
  state->pushed_count = (int)count;
  memcpy (state->pushed, file->_IO_read_ptr, (size_t)count);
  state->read_base = state->read_at = offset_of (file, file->_IO_save_base);
  state->read_end = offset_of (file, file->_IO_save_end);
}

static void
capture (const FILE *file, struct stream_state *state)
{
  state->fd = file->_fileno;
  state->orientation = file->_mode;
  state->is_copied = file->_mode <= 0;
  state->offset = file->_offset;
  state->size = offset_of (file, file->_IO_buf_end);
  state->flags = file->_flags & COPIED;
  state->write_base = offset_of (file, file->_IO_write_base);
  state->write_at = offset_of (file, file->_IO_write_ptr);
  state->write_end = offset_of (file, file->_IO_write_end);
  if (file->_flags & IN_BACKUP)
    capture_pushed (file, state);
  else
    {
      state->read_base = offset_of (file, file->_IO_read_base);
      state->read_at = offset_of (file, file->_IO_read_ptr);
      state->read_end = offset_of (file, file->_IO_read_end);
    }
}

/* If rank 0 has called setvbuf, the new buffer is never freed.  */

static void
make_room (FILE *file, const struct stream_state *state)
{
  __fpurge (file);
  if (offset_of (file, file->_IO_buf_end) == state->size)
    return;
  file->_IO_buf_base = ncx_allocate ((size_t)state->size, 1);
  file->_IO_buf_end = file->_IO_buf_base + state->size;
}

/* Give FILE the STATE of rank 0's stream, whose unread input is on its way.
   Output that is still in the buffer is not sent: only its length matters.
   FILE is NULL if only rank 0 has the stream.  */

static void
receive (FILE *file, const struct stream_state *state)
{
  if (!file)
    {
      char *unused = ncx_allocate ((size_t)state->read_end, 1);
      ncx_world_broadcast (unused, (size_t)state->read_end, 0);
      free (unused);
      return;
    }
  make_room (file, state);
  ncx_world_broadcast (file->_IO_buf_base, (size_t)state->read_end, 0);
  set_pointers (file, state);
  for (int i = state->pushed_count; i-- > 0;)
    ungetc (state->pushed[i], file);
}

/* The first stream from FILE on that has descriptor FD, or NULL.  */

static FILE *
find_stream (FILE *file, int fd)
{
  while (file && file->_fileno != fd)
    file = file->_chain;
  return file;
}

/* Drop the stream on FD, if there is one, and leave FD open.  */

static void
forget (int fd)
{
  FILE *file = find_stream (_IO_iter_begin (), fd);

  if (!file)
    return;
  __fpurge (file);
  file->_fileno = -1;
  fclose (file);
}

/* Each of the next two says whether all streams could be copied.  */

static bool
send_streams (void)
{
  for (FILE *file = _IO_iter_begin ();; file = file->_chain)
    {
      struct stream_state state = { .fd = -1, .is_copied = true };

      if (file && ncx_descriptor_kind (file->_fileno) != NCX_FD_SHARED)
        continue;
      if (file)
        capture (file, &state);
      ncx_world_broadcast (&state, sizeof state, 0);
      if (!file || !state.is_copied)
        return state.is_copied;
      ncx_world_broadcast (file->_IO_buf_base, (size_t)state.read_end, 0);
    }
}

static bool
receive_streams (void)
{
  for (FILE *rest = _IO_iter_begin ();;)
    {
      struct stream_state state;

      ncx_world_broadcast (&state, sizeof state, 0);
      if (state.fd < 0 || !state.is_copied)
        return state.is_copied;

      /* The order is rank 0's, except where it has called freopen.  */
      FILE *file = find_stream (rest, state.fd);
      if (!file)
        file = find_stream (_IO_iter_begin (), state.fd);
      receive (file, &state);
      if (file)
        rest = file->_chain;
    }
}

void
ncx_streams_align (void)
{
  ncx_descriptors_align (forget);
  if (!(ncx_world.rank == 0 ? send_streams () : receive_streams ()))
    ncx_alone_begin (
        "a stream is wide, or has much pushed back, after 'once'");
}
