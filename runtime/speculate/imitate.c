/* The C library as clones see it.  Only the functions of memory and of
   strings can be in a slice; what the others give is just a guess.  */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "speculate/print.h"
#include "speculate/scan.h"
#include "speculate/view.h"

/* Like strlen.  */

static size_t
measure (struct ncx_clone *clone, const char *text)
{
  size_t length = 0;
  while (ncx_view_load (clone, text + length, 1))
    length++;
  return length;
}

/* Like memcmp, or if IS_TEXT strncmp.  */

static int
compare (struct ncx_clone *clone, const char *a, const char *b, size_t size,
         bool is_text)
{
  for (size_t at = 0; at < size; at++)
    {
      int left = (int)ncx_view_load (clone, a + at, 1);
      int right = (int)ncx_view_load (clone, b + at, 1);
      if (left != right || (is_text && !left))
        return left - right;
    }
  return 0;
}

static struct ncx_input *
stream (struct ncx_clone *clone, const FILE *file)
{
  return ncx_input_find (&clone->inputs, file, -1);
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
read_bytes (struct ncx_clone *clone, struct ncx_input *input, char *to,
            size_t size, int delimiter)
{
  size_t done = 0;
  for (const char *found = NULL; done < size && !found;)
    {
      ncx_input_foresee (input, 1);
      size_t count = input->end - input->next;
      count = count < size - done ? count : size - done;
      if (delimiter != EOF && (found = memchr (input->next, delimiter, count)))
        count = found + 1 - input->next;
      ncx_view_put (clone, to + done, input->next, count);
      input->next += count;
      done += count;
    }
  return done;
}

/* Like fgets with any DELIMITER; returns the length.  */

static size_t
read_line (struct ncx_clone *clone, const FILE *file, char *line, size_t size,
           int delimiter)
{
  size_t length
      = read_bytes (clone, stream (clone, file), line, size - 1, delimiter);
  ncx_clone_store (clone, line + length, 1, 0);
  return length;
}

/* The buffer is taken to be large enough, or to grow in place.  */

static size_t
read_into_buffer (struct ncx_clone *clone, const FILE *file, uint64_t buffer,
                  int delimiter)
{
  char *line
      = ncx_word_pointer (ncx_view_load (clone, ncx_word_pointer (buffer), 8));
  return read_line (clone, file, line, SIZE_MAX, delimiter);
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
parse_number (struct ncx_clone *clone, int function, uint64_t from,
              uint64_t end, int base)
{
  char text[NCX_MAX_TEXT], *rest = ncx_view_text (clone, text, from);
  uint64_t bits
      = function == NCX_IMITATE_STRTOD   ? bits_of (strtod (text, &rest))
        : function == NCX_IMITATE_STRTOL ? (uint64_t)strtol (text, &rest, base)
                                         : strtoul (text, &rest, base);
  if (end)
    ncx_clone_store (clone, ncx_word_pointer (end), 8, from + (rest - text));
  return bits;
}

/* The first place from FROM on that ends the string or is in SET.  */

static uint64_t
find_any (struct ncx_clone *clone, uint64_t from, const char *set)
{
  while (
      !strchr (set, (char)ncx_view_load (clone, ncx_word_pointer (from), 1)))
    from++;
  return from;
}

/* Like strchr.  */

static uint64_t
find_byte (struct ncx_clone *clone, uint64_t from, char byte)
{
  uint64_t at = find_any (clone, from, (char[]){ byte, 0 });
  return (char)ncx_view_load (clone, ncx_word_pointer (at), 1) == byte ? at
                                                                       : 0;
}

/* Like strtok_r, with *REST in the runtime's memory.  */

static uint64_t
cut_token (struct ncx_clone *clone, uint64_t from, uint64_t delimiters,
           uint64_t *rest)
{
  char set[NCX_MAX_TEXT];
  uint64_t start = from ? from : *rest;
  ncx_view_text (clone, set, delimiters);
  while (ncx_view_load (clone, ncx_word_pointer (start), 1)
         && find_any (clone, start, set) == start)
    start++;
  uint64_t end = *rest = find_any (clone, start, set);
  if (ncx_view_load (clone, ncx_word_pointer (end), 1))
    ncx_clone_store (clone, ncx_word_pointer ((*rest)++), 1, 0);
  return end > start ? start : 0;
}

/* Like strtok_r, with the arguments A.  */

static uint64_t
cut_token_at (struct ncx_clone *clone, const uint64_t *a)
{
  uint64_t rest = ncx_view_load (clone, ncx_word_pointer (a[2]), 8);
  uint64_t token = cut_token (clone, a[0], a[1], &rest);
  ncx_clone_store (clone, ncx_word_pointer (a[2]), 8, rest);
  return token;
}

/* The library's state is read only for a loop that turns out to draw.  */

static struct ncx_generators *
started (struct ncx_clone *clone, enum ncx_generator generator)
{
  if (ncx_generator_start (&clone->generators, generator,
                           &clone->speculation->seeds))
    return &clone->generators;
  clone->speculation->generators |= generator;
  ncx_shield_escape ();
}

/* The next number of random, lrand48 or drand48, as FUNCTION says.  */

static uint64_t
draw (struct ncx_clone *clone, int function)
{
  int32_t small;
  long large;
  double fraction;
  if (function == NCX_IMITATE_RANDOM)
    {
      random_r (&started (clone, NCX_GENERATOR_RANDOM)->random, &small);
      return (uint64_t)small;
    }
  struct drand48_data *state = &started (clone, NCX_GENERATOR_RAND48)->rand48;
  if (function == NCX_IMITATE_LRAND48)
    {
      lrand48_r (state, &large);
      return (uint64_t)large;
    }
  drand48_r (state, &fraction);
  return bits_of (fraction);
}

/* Like rand_r.  */

static uint64_t
draw_from (struct ncx_clone *clone, unsigned *place)
{
  unsigned seed = (unsigned)ncx_view_load (clone, place, sizeof seed);
  int number = rand_r (&seed);
  ncx_clone_store (clone, place, sizeof seed, seed);
  return (uint64_t)number;
}

static uint64_t
imitate_input (struct ncx_clone *clone, int function, const uint64_t *a)
{
  switch (function)
    {
    case NCX_IMITATE_GETC:
      return read_byte (stream (clone, ncx_word_pointer (a[0])));
    case NCX_IMITATE_GETCHAR:
      return read_byte (stream (clone, stdin));
    case NCX_IMITATE_FGETS:
      read_line (clone, ncx_word_pointer (a[2]), ncx_word_pointer (a[0]),
                 (int)a[1], '\n');
      return a[0];
    case NCX_IMITATE_FREAD:
      read_bytes (clone, stream (clone, ncx_word_pointer (a[3])),
                  ncx_word_pointer (a[0]), a[1] * a[2], EOF);
      return a[2];
    case NCX_IMITATE_GETLINE:
      return read_into_buffer (clone, ncx_word_pointer (a[2]), a[0], '\n');
    case NCX_IMITATE_GETDELIM:
      return read_into_buffer (clone, ncx_word_pointer (a[3]), a[0],
                               (uint8_t)a[2]);
    case NCX_IMITATE_READ:
      return read_bytes (clone,
                         ncx_input_find (&clone->inputs, NULL, (int)a[0]),
                         ncx_word_pointer (a[1]), a[2], EOF);
    case NCX_IMITATE_SCANF:
      return ncx_imitate_scan (clone, stream (clone, stdin), 0, a);
    case NCX_IMITATE_FSCANF:
      return ncx_imitate_scan (clone, stream (clone, ncx_word_pointer (a[0])),
                               0, a + 1);
    default:
      ncx_shield_escape ();
    }
}

static uint64_t
imitate_parsing (struct ncx_clone *clone, int function, const uint64_t *a)
{
  char set[NCX_MAX_TEXT];
  switch (function)
    {
    case NCX_IMITATE_STRCHR:
      return find_byte (clone, a[0], (char)a[1]);
    case NCX_IMITATE_STRCSPN:
      return find_any (clone, a[0], ncx_view_text (clone, set, a[1])) - a[0];
    case NCX_IMITATE_SSCANF:
      return ncx_imitate_scan (clone, NULL, a[0], a + 1);
    case NCX_IMITATE_STRTOL:
    case NCX_IMITATE_STRTOUL:
    case NCX_IMITATE_STRTOD:
      return parse_number (clone, function, a[0], a[1], (int)a[2]);
    case NCX_IMITATE_ATOL:
      return parse_number (clone, NCX_IMITATE_STRTOL, a[0], 0, 10);
    case NCX_IMITATE_ATOF:
      return parse_number (clone, NCX_IMITATE_STRTOD, a[0], 0, 0);
    case NCX_IMITATE_STRCPY:
      ncx_view_move (clone, ncx_word_pointer (a[0]), ncx_word_pointer (a[1]),
                     measure (clone, ncx_word_pointer (a[1])) + 1);
      return a[0];
    case NCX_IMITATE_SPRINTF:
      return ncx_imitate_print (clone, ncx_word_pointer (a[0]), SIZE_MAX,
                                a + 1);
    case NCX_IMITATE_SNPRINTF:
      return ncx_imitate_print (clone, ncx_word_pointer (a[0]), a[1], a + 2);
    case NCX_IMITATE_STRTOK:
      return cut_token (clone, a[0], a[1], &clone->after_token);
    case NCX_IMITATE_STRTOK_R:
      return cut_token_at (clone, a);
    case NCX_IMITATE_TOLOWER:
      return (uint64_t)tolower ((int)a[0]);
    case NCX_IMITATE_TOUPPER:
      return (uint64_t)toupper ((int)a[0]);
    default:
      return imitate_input (clone, function, a);
    }
}

uint64_t
ncx_clone_imitate (struct ncx_clone *clone, int function,
                   const uint64_t *arguments)
{
  const uint64_t *a = arguments;
  switch (function)
    {
    case NCX_IMITATE_MEMMOVE:
      ncx_view_move (clone, ncx_word_pointer (a[0]), ncx_word_pointer (a[1]),
                     a[2]);
      return a[0];
    case NCX_IMITATE_FETCH:
      ncx_view_get (clone, ncx_word_pointer (a[0]), ncx_word_pointer (a[1]),
                    a[2]);
      return a[0];
    case NCX_IMITATE_PIN:
      ncx_mirror_pin_all (clone, (int)a[0], a + 1);
      return 0;
    case NCX_IMITATE_MEMSET:
      ncx_view_fill (clone, ncx_word_pointer (a[0]), a[1], a[2]);
      return a[0];
    case NCX_IMITATE_STRLEN:
      return measure (clone, ncx_word_pointer (a[0]));
    case NCX_IMITATE_STRCMP:
      return compare (clone, ncx_word_pointer (a[0]), ncx_word_pointer (a[1]),
                      SIZE_MAX, true);
    case NCX_IMITATE_STRNCMP:
    case NCX_IMITATE_MEMCMP:
      return compare (clone, ncx_word_pointer (a[0]), ncx_word_pointer (a[1]),
                      a[2], function == NCX_IMITATE_STRNCMP);
    case NCX_IMITATE_RANDOM:
    case NCX_IMITATE_DRAND48:
    case NCX_IMITATE_LRAND48:
      return draw (clone, function);
    case NCX_IMITATE_RAND_R:
      return draw_from (clone, ncx_word_pointer (a[0]));
    default:
      return imitate_parsing (clone, function, a);
    }
}
