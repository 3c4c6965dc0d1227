/* The fields of glibc's FILE.  */

#include "mpi/libc/stream-state.h"

#include "core/fatal.h"
#include "mpi/world/world.h"

#include <stdio_ext.h>
#include <string.h>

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
struct state
{
  ptrdiff_t size;
  ptrdiff_t read_base, read_at, read_end, write_base, write_at, write_end;
  int flags, pushed_count;
  unsigned char pushed[MAX_PUSHED]; /* By ungetc, in reading order.  */
};

void
ncx_file_set_descriptor (FILE *file, int fd)
{
  file->_fileno = fd;
}

void
ncx_file_forget_position (FILE *file)
{
  file->_offset = -1;
}

static void
set_pointers (FILE *file, const struct state *state)
{
  char *buffer = file->_IO_buf_base;

  file->_IO_read_base = buffer + state->read_base;
  file->_IO_read_ptr = buffer + state->read_at;
  file->_IO_read_end = buffer + state->read_end;
  file->_IO_write_base = buffer + state->write_base;
  file->_IO_write_ptr = buffer + state->write_at;
  file->_IO_write_end = buffer + state->write_end;
  file->_flags = (file->_flags & ~COPIED) | state->flags;
  ncx_file_forget_position (file);
}

void
ncx_file_reset (FILE *file, const char *mode)
{
  int flags = *mode == 'a' ? APPENDING : 0;

  if (!strchr (mode, '+'))
    flags |= *mode == 'r' ? NO_WRITES : NO_READS;
  __fpurge (file);
  set_pointers (file, &(struct state){ .flags = flags });
}

static ptrdiff_t
offset_of (const FILE *file, const char *pointer)
{
  return pointer ? pointer - file->_IO_buf_base : 0;
}

/* While characters are pushed back, the read pointers lead to them, and the
   saved ones to the rest of the buffer.  */

static void
capture_pushed (const FILE *file, struct state *state)
{
  ptrdiff_t count = file->_IO_read_end - file->_IO_read_ptr;

  if (count > MAX_PUSHED)
    ncx_world_fail ("a once statement ended with more than %d characters "
                    "pushed back by ungetc",
                    MAX_PUSHED);
  state->pushed_count = (int)count;
  memcpy (state->pushed, file->_IO_read_ptr, (size_t)count);
  state->read_base = state->read_at = offset_of (file, file->_IO_save_base);
  state->read_end = offset_of (file, file->_IO_save_end);
}

static void
capture (const FILE *file, struct state *state)
{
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
make_room (FILE *file, const struct state *state)
{
  __fpurge (file);
  if (offset_of (file, file->_IO_buf_end) == state->size)
    return;
  file->_IO_buf_base = ncx_allocate ((size_t)state->size, 1);
  file->_IO_buf_end = file->_IO_buf_base + state->size;
}

/* Output that is still in the buffer is not sent: only its length matters.  */

void
ncx_file_align (FILE *file)
{
  struct state state = { 0 };

  if (ncx_world.rank == 0)
    capture (file, &state);
  ncx_world_broadcast (&state, sizeof state, 0);
  if (ncx_world.rank != 0)
    make_room (file, &state);
  ncx_world_broadcast (file->_IO_buf_base, (size_t)state.read_end, 0);
  if (ncx_world.rank == 0)
    return;

  set_pointers (file, &state);
  for (int i = state.pushed_count; i-- > 0;)
    ungetc (state.pushed[i], file);
}
