/* The C library as ghosts see it.  Input is only peeked at, in the buffer of
   glibc's FILE: reading ahead would move the file's position, or block.  */

#include "speculate/ghost.h"
#include "speculate/shield.h"

static void *
pointer (uint64_t argument)
{
  return (void *)argument; /* NOLINT(performance-no-int-to-ptr) */
}

static void
move (struct ncx_ghost *ghost, char *to, const char *from, size_t size)
{
  size_t unit = ((uintptr_t)to | (uintptr_t)from | size) % 8 ? 1 : 8;
  bool goes_down = (uintptr_t)to > (uintptr_t)from;
  for (size_t done = 0; done < size; done += unit)
    {
      size_t at = goes_down ? size - unit - done : done;
      ncx_ghost_store (ghost, to + at, unit,
                       ncx_ghost_load (ghost, from + at, unit));
    }
}

static void
fill (struct ncx_ghost *ghost, char *to, uint8_t byte, size_t size)
{
  size_t unit = ((uintptr_t)to | size) % 8 ? 1 : 8;
  for (size_t at = 0; at < size; at += unit)
    ncx_ghost_store (ghost, to + at, unit, UINT64_MAX / 255 * byte);
}

static size_t
measure (struct ncx_ghost *ghost, const char *text)
{
  size_t length = 0;
  while (ncx_ghost_load (ghost, text + length, 1))
    length++;
  return length;
}

/* The ghost ends where the buffer does.  */

static uint8_t
peek (struct ncx_ghost *ghost, FILE *file)
{
  for (int i = 0; i < NCX_PEEKED_STREAMS; i++)
    {
      if (!ghost->streams[i].file)
        {
          ghost->streams[i].file = file;
          ghost->streams[i].next = file->_IO_read_ptr;
        }
      if (ghost->streams[i].file == file
          && ghost->streams[i].next < file->_IO_read_end)
        return *ghost->streams[i].next++;
      if (ghost->streams[i].file == file)
        break;
    }
  ncx_shield_escape ();
}

/* Bytes are stored a word at a time where they can be, which is faster.  */

static void
peek_line (struct ncx_ghost *ghost, char *line, int size, FILE *file)
{
  uint8_t byte = 0;
  uint64_t word = 0;
  int length = 0;
  while (length < size - 1 && byte != '\n')
    {
      byte = peek (ghost, file);
      word = word >> 8 | (uint64_t)byte << 56;
      if (++length % 8 == 0)
        ncx_ghost_store (ghost, line + length - 8, 8, word);
    }
  for (int left = length % 8; left > 0; left--)
    ncx_ghost_store (ghost, line + length - left, 1, word >> (64 - 8 * left));
  ncx_ghost_store (ghost, line + length, 1, 0);
}

static void
peek_block (struct ncx_ghost *ghost, char *to, size_t size, FILE *file)
{
  for (size_t at = 0; at < size; at++)
    ncx_ghost_store (ghost, to + at, 1, peek (ghost, file));
}

uint64_t
ncx_ghost_imitate (struct ncx_ghost *ghost, int function,
                   const uint64_t *arguments)
{
  const uint64_t *a = arguments;
  switch (function)
    {
    case NCX_IMITATE_MEMMOVE:
      move (ghost, pointer (a[0]), pointer (a[1]), a[2]);
      return a[0];
    case NCX_IMITATE_MEMSET:
      fill (ghost, pointer (a[0]), a[1], a[2]);
      return a[0];
    case NCX_IMITATE_STRLEN:
      return measure (ghost, pointer (a[0]));
    case NCX_IMITATE_GETC:
      return peek (ghost, pointer (a[0]));
    case NCX_IMITATE_GETCHAR:
      return peek (ghost, stdin);
    case NCX_IMITATE_FGETS:
      peek_line (ghost, pointer (a[0]), (int)a[1], pointer (a[2]));
      return a[0];
    case NCX_IMITATE_FREAD:
      peek_block (ghost, pointer (a[0]), a[1] * a[2], pointer (a[3]));
      return a[2];
    default:
      ncx_shield_escape ();
    }
}
