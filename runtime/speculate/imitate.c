/* The C library as ghosts see it.  Only the functions of memory and the
   comparisons can be in a slice; what the others give is just a guess.  */

#include <stdlib.h>
#include <string.h>

#include "speculate/ghost.h"

enum
{
  MAX_TEXT = 256 /* Of a number, a format or what one conversion reads.  */
};

static void *
pointer (uint64_t argument)
{
  return (void *)argument; /* NOLINT(performance-no-int-to-ptr) */
}

static uint64_t
load (struct ncx_ghost *ghost, const void *address, size_t size)
{
  uint64_t bits = 0;
  if (!ncx_shelter_holds (&ghost->shelter, address))
    return ncx_ghost_load (ghost, address, size);
  memcpy (&bits, address, size);
  return bits;
}

/* The most bytes that can go at once, given all addresses and sizes ORed.  */

static size_t
unit_for (uintptr_t all)
{
  return (size_t)1 << __builtin_ctzll (all | 8);
}

static void
copy_in (struct ncx_ghost *ghost, char *to, const char *from, size_t size)
{
  for (size_t at = 0, unit; at < size; at += unit)
    {
      unit = size - at < 8 ? 1 : unit_for ((uintptr_t)from + at);
      uint64_t bits = load (ghost, from + at, unit);
      memcpy (to + at, &bits, unit);
    }
}

static void
move (struct ncx_ghost *ghost, char *to, const char *from, size_t size)
{
  size_t unit = unit_for ((uintptr_t)to | (uintptr_t)from | size);
  bool goes_down = (uintptr_t)to > (uintptr_t)from;
  for (size_t done = 0; done < size; done += unit)
    {
      size_t at = goes_down ? size - unit - done : done;
      ncx_ghost_store (ghost, to + at, unit, load (ghost, from + at, unit));
    }
}

static void
fill (struct ncx_ghost *ghost, char *to, uint8_t byte, size_t size)
{
  size_t unit = unit_for ((uintptr_t)to | size);
  for (size_t at = 0; at < size; at += unit)
    ncx_ghost_store (ghost, to + at, unit,
                     UINT64_MAX / 255 * byte >> (64 - 8 * unit));
}

static size_t
measure (struct ncx_ghost *ghost, const char *text)
{
  size_t length = 0;
  while (load (ghost, text + length, 1))
    length++;
  return length;
}

/* Like memcmp, or if IS_TEXT strncmp.  */

static int
compare (struct ncx_ghost *ghost, const char *a, const char *b, size_t size,
         bool is_text)
{
  for (size_t at = 0; at < size; at++)
    {
      int left = (int)load (ghost, a + at, 1);
      int right = (int)load (ghost, b + at, 1);
      if (left != right || (is_text && !left))
        return left - right;
    }
  return 0;
}

/* The start of the string at FROM, in TEXT.  */

static char *
fetch (struct ncx_ghost *ghost, char text[MAX_TEXT], uint64_t from)
{
  int length = 0;
  while (length < MAX_TEXT - 1
         && (text[length] = (char)load (ghost, pointer (from + length), 1)))
    length++;
  text[length] = 0;
  return text;
}

/* Copy from the runtime's own memory, a word at a time where it can.  */

static void
put (struct ncx_ghost *ghost, char *to, const void *from, size_t size)
{
  for (size_t at = 0, unit; at < size; at += unit)
    {
      uint64_t bits = ((const uint8_t *)from)[at];
      unit = (uintptr_t)(to + at) % 8 == 0 && size - at >= 8 ? 8 : 1;
      if (unit == 8)
        memcpy (&bits, (const char *)from + at, 8);
      ncx_ghost_store (ghost, to + at, unit, bits);
    }
}

static struct ncx_input *
stream (struct ncx_ghost *ghost, const FILE *file)
{
  return ncx_input_find (&ghost->inputs, file, -1);
}

static uint8_t
read_byte (struct ncx_input *input)
{
  if (input->next == input->end)
    ncx_input_foresee (input, 1);
  return *input->next++;
}

/* Read SIZE bytes, or up to and including DELIMITER unless that is EOF.  */

static size_t
read_bytes (struct ncx_ghost *ghost, struct ncx_input *input, char *to,
            size_t size, int delimiter)
{
  size_t done = 0;
  for (const char *found = NULL; done < size && !found;)
    {
      ncx_input_foresee (input, 1);
      size_t part = input->end - input->next;
      part = part < size - done ? part : size - done;
      if (delimiter != EOF && (found = memchr (input->next, delimiter, part)))
        part = found + 1 - input->next;
      put (ghost, to + done, input->next, part);
      input->next += part;
      done += part;
    }
  return done;
}

static size_t
read_line (struct ncx_ghost *ghost, const FILE *file, char *line, size_t size,
           int delimiter)
{
  size_t length
      = read_bytes (ghost, stream (ghost, file), line, size - 1, delimiter);
  ncx_ghost_store (ghost, line + length, 1, 0);
  return length;
}

/* The buffer is taken to be large enough, or to grow in place.  */

static size_t
read_into_buffer (struct ncx_ghost *ghost, const FILE *file, uint64_t buffer,
                  int delimiter)
{
  char *line = pointer (load (ghost, pointer (buffer), 8));
  return read_line (ghost, file, line, SIZE_MAX, delimiter);
}

/* One conversion of a format, with the text before it and "%n" after.  */
struct conversion
{
  char format[MAX_TEXT + 2];
  char letter; /* 0 if it stores nothing.  */
  size_t size; /* Of a number.  */
};

static size_t
number_size (const char *modifier, char letter)
{
  if (strchr ("aefgAEFG", letter))
    return *modifier == 'l' ? sizeof (double) : sizeof (float);
  if (*modifier == 'h')
    return modifier[1] == 'h' ? 1 : sizeof (short);
  return strchr ("ljztp", *modifier) ? sizeof (long) : sizeof (int);
}

/* Returns the rest of FORMAT.  The ghost ends at what might allocate, or is
   wide, numbered or a count.  */

static const char *
parse_conversion (const char *format, struct conversion *conversion)
{
  const char *at = strchrnul (format, '%');
  conversion->letter = 0;
  if (*at)
    {
      bool stores = at[1] != '*' && at[1] != '%';
      const char *modifier = at + 1 + strspn (at + 1, "*0123456789");
      at = modifier + strspn (modifier, "hljzt");
      char letter = *at;
      if (letter == '[')
        at = at[1] && at[2] ? strchrnul (at + 2 + (at[1] == '^'), ']') : "";
      if (!*at || !strchr ("diouxXpaefgAEFGsc[%", letter)
          || (strchr ("sc[", letter) && !strchr ("sc[", *modifier)))
        ncx_shield_escape ();
      conversion->letter = (char)(stores ? letter : 0);
      conversion->size = number_size (modifier, letter);
      at++;
    }
  strcpy (mempcpy (conversion->format, format, at - format), "%n");
  return at;
}

/* Returns how much of TEXT it takes, or -1.  The format has been checked.  */

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static int
convert (struct ncx_ghost *ghost, const struct conversion *conversion,
         const char *text, char *to)
{
  uint64_t bytes[MAX_TEXT / 8] = { 0 };
  int used = -1;
  if (!conversion->letter)
    (void)!sscanf (text, conversion->format, &used);
  else if (sscanf (text, conversion->format, bytes, &used) == 1)
    put (ghost, to, bytes,
         strchr ("sc[", conversion->letter)
             ? strlen ((char *)bytes) + (conversion->letter != 'c')
             : conversion->size);
  return used;
}

/* Like fscanf, or if INPUT is NULL like sscanf on the string at SOURCE.
   ARGUMENTS start with the format.  */

static int
scan (struct ncx_ghost *ghost, struct ncx_input *input, uint64_t source,
      const uint64_t *arguments)
{
  char format[MAX_TEXT], text[MAX_TEXT];
  int stored = 0;
  for (const char *rest = fetch (ghost, format, arguments[0]); *rest;)
    {
      struct conversion conversion;
      rest = parse_conversion (rest, &conversion);
      if (input)
        {
          size_t length = ncx_input_foresee (input, MAX_TEXT - 1);
          *(char *)mempcpy (text, input->next, length) = 0;
        }
      else
        fetch (ghost, text, source);
      int used = convert (ghost, &conversion, text,
                          conversion.letter ? pointer (arguments[1 + stored])
                                            : NULL);
      if (used < 0)
        break;
      stored += conversion.letter != 0;
      source += used;
      if (input)
        input->next += used;
    }
  return stored;
}

static uint64_t
bits_of (double value)
{
  uint64_t bits;
  memcpy (&bits, &value, sizeof bits);
  return bits;
}

/* FUNCTION is strtol, strtoul or strtod.  END may be null.  */

static uint64_t
parse_number (struct ncx_ghost *ghost, int function, uint64_t from,
              uint64_t end, int base)
{
  char text[MAX_TEXT], *rest = fetch (ghost, text, from);
  uint64_t bits
      = function == NCX_IMITATE_STRTOD   ? bits_of (strtod (text, &rest))
        : function == NCX_IMITATE_STRTOL ? (uint64_t)strtol (text, &rest, base)
                                         : strtoul (text, &rest, base);
  if (end)
    ncx_ghost_store (ghost, pointer (end), 8, from + (rest - text));
  return bits;
}

/* The first place from FROM on that ends the string or is in SET.  */

static uint64_t
find_any (struct ncx_ghost *ghost, uint64_t from, const char *set)
{
  while (!strchr (set, (char)load (ghost, pointer (from), 1)))
    from++;
  return from;
}

static uint64_t
find_byte (struct ncx_ghost *ghost, uint64_t from, char byte)
{
  uint64_t at = find_any (ghost, from, (char[]){ byte, 0 });
  return (char)load (ghost, pointer (at), 1) == byte ? at : 0;
}

static uint64_t
imitate_input (struct ncx_ghost *ghost, int function, const uint64_t *a)
{
  switch (function)
    {
    case NCX_IMITATE_GETC:
      return read_byte (stream (ghost, pointer (a[0])));
    case NCX_IMITATE_GETCHAR:
      return read_byte (stream (ghost, stdin));
    case NCX_IMITATE_FGETS:
      read_line (ghost, pointer (a[2]), pointer (a[0]), (int)a[1], '\n');
      return a[0];
    case NCX_IMITATE_FREAD:
      read_bytes (ghost, stream (ghost, pointer (a[3])), pointer (a[0]),
                  a[1] * a[2], EOF);
      return a[2];
    case NCX_IMITATE_GETLINE:
      return read_into_buffer (ghost, pointer (a[2]), a[0], '\n');
    case NCX_IMITATE_GETDELIM:
      return read_into_buffer (ghost, pointer (a[3]), a[0], (uint8_t)a[2]);
    case NCX_IMITATE_READ:
      return read_bytes (ghost,
                         ncx_input_find (&ghost->inputs, NULL, (int)a[0]),
                         pointer (a[1]), a[2], EOF);
    case NCX_IMITATE_SCANF:
      return scan (ghost, stream (ghost, stdin), 0, a);
    case NCX_IMITATE_FSCANF:
      return scan (ghost, stream (ghost, pointer (a[0])), 0, a + 1);
    default:
      ncx_shield_escape ();
    }
}

uint64_t
ncx_ghost_imitate (struct ncx_ghost *ghost, int function,
                   const uint64_t *arguments)
{
  const uint64_t *a = arguments;
  char set[MAX_TEXT];
  switch (function)
    {
    case NCX_IMITATE_MEMMOVE:
      move (ghost, pointer (a[0]), pointer (a[1]), a[2]);
      return a[0];
    case NCX_IMITATE_FETCH:
      copy_in (ghost, pointer (a[0]), pointer (a[1]), a[2]);
      return a[0];
    case NCX_IMITATE_MEMSET:
      fill (ghost, pointer (a[0]), a[1], a[2]);
      return a[0];
    case NCX_IMITATE_STRLEN:
      return measure (ghost, pointer (a[0]));
    case NCX_IMITATE_STRCMP:
      return compare (ghost, pointer (a[0]), pointer (a[1]), SIZE_MAX, true);
    case NCX_IMITATE_STRNCMP:
    case NCX_IMITATE_MEMCMP:
      return compare (ghost, pointer (a[0]), pointer (a[1]), a[2],
                      function == NCX_IMITATE_STRNCMP);
    case NCX_IMITATE_STRCHR:
      return find_byte (ghost, a[0], (char)a[1]);
    case NCX_IMITATE_STRCSPN:
      return find_any (ghost, a[0], fetch (ghost, set, a[1])) - a[0];
    case NCX_IMITATE_SSCANF:
      return scan (ghost, NULL, a[0], a + 1);
    case NCX_IMITATE_STRTOL:
    case NCX_IMITATE_STRTOUL:
    case NCX_IMITATE_STRTOD:
      return parse_number (ghost, function, a[0], a[1], (int)a[2]);
    case NCX_IMITATE_ATOL:
      return parse_number (ghost, NCX_IMITATE_STRTOL, a[0], 0, 10);
    case NCX_IMITATE_ATOF:
      return parse_number (ghost, NCX_IMITATE_STRTOD, a[0], 0, 0);
    default:
      return imitate_input (ghost, function, a);
    }
}
