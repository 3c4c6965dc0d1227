/* Copying and filling runs of bytes for a clone, in aligned units of up to 8
   bytes, through its logged loads and stores (memory.c).  */

#include "speculate/view.h"

#include "speculate/log.h"

uint64_t
ncx_view_load (struct ncx_clone *clone, const void *address, size_t size)
{
  uint64_t bits = 0;
  if (clone->mirror.holds_frames
      || !ncx_shelter_holds (&clone->shelter, address))
    return ncx_clone_load (clone, address, size);
  memcpy (&bits, address, size);
  return bits;
}

/* The most bytes that can go at once, given all addresses and sizes ORed.  */

static size_t
unit_for (uintptr_t all)
{
  return (size_t)1 << __builtin_ctzll (all | 8);
}

/* The most of the LEFT bytes at ADDRESS that can go at once.  */

static size_t
unit_at (const char *address, size_t left)
{
  size_t unit = unit_for ((uintptr_t)address);
  while (unit > left)
    unit /= 2;
  return unit;
}

void
ncx_view_get (struct ncx_clone *clone, char *to, const char *from, size_t size)
{
  if (!ncx_shelter_holds (&clone->shelter, from)
      && ncx_shadow_fetch (clone, to, from, size))
    return;
  for (size_t at = 0, unit; at < size; at += unit)
    {
      unit = unit_at (from + at, size - at);
      uint64_t bits = ncx_view_load (clone, from + at, unit);
      memcpy (to + at, &bits, unit);
    }
}

void
ncx_view_move (struct ncx_clone *clone, char *to, const char *from,
               size_t size)
{
  size_t unit = unit_for ((uintptr_t)to | (uintptr_t)from | size);
  bool goes_down = (uintptr_t)to > (uintptr_t)from;
  for (size_t done = 0; done < size; done += unit)
    {
      size_t at = goes_down ? size - unit - done : done;
      ncx_clone_store (clone, to + at, unit,
                       ncx_view_load (clone, from + at, unit));
    }
}

void
ncx_view_fill (struct ncx_clone *clone, char *to, uint8_t byte, size_t size)
{
  size_t unit = unit_for ((uintptr_t)to | size);
  for (size_t at = 0; at < size; at += unit)
    ncx_clone_store (clone, to + at, unit,
                     UINT64_MAX / 255 * byte >> (64 - 8 * unit));
}

char *
ncx_view_text (struct ncx_clone *clone, char text[NCX_MAX_TEXT], uint64_t from)
{
  int length = 0;
  while (length < NCX_MAX_TEXT - 1
         && (text[length] = (char)ncx_view_load (
                 clone, ncx_word_pointer (from + length), 1)))
    length++;
  text[length] = 0;
  return text;
}

void
ncx_view_put (struct ncx_clone *clone, char *to, const void *from, size_t size)
{
  for (size_t at = 0, unit; at < size; at += unit)
    {
      unit = unit_at (to + at, size - at);
      ncx_clone_store (clone, to + at, unit,
                       ncx_bits_read ((const char *)from + at, unit));
    }
}
