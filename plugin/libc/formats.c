/* Reading printf and scanf formats.  The compiler runs where its programs
   do, so the sizes of types here are theirs.  */

#include "formats.h"

#include <printf.h>
#include <stdbool.h>
#include <string.h>

enum
{
  MAX_ARGUMENTS = 256
};

void
ncx_format_reach_print (const char *format, int *reach, size_t count)
{
  int types[MAX_ARGUMENTS] = { 0 };
  size_t known = parse_printf_format (format, MAX_ARGUMENTS, types);

  for (size_t i = 0; i < count && i < known && i < MAX_ARGUMENTS; i++)
    if (types[i] == PA_POINTER)
      reach[i] = NCX_REACH_NONE;
}

/* A conversion's length modifier is the LENGTH characters at MODIFIER.  */

static int
integer_size (const char *modifier, size_t length)
{
  if (length == 0)
    return sizeof (int);
  if (*modifier == 'h')
    return length == 1 ? sizeof (short) : sizeof (char);
  if (length == 1 && strchr ("lzt", *modifier))
    return sizeof (long);
  return sizeof (long long);
}

static int
real_size (const char *modifier, size_t length)
{
  if (length == 0)
    return sizeof (float);
  return length == 1 && *modifier == 'l' ? sizeof (double)
                                         : sizeof (long double);
}

static int
conversion_reach (const char *modifier, size_t length, bool has_width)
{
  char conversion = modifier[length];

  if (strchr ("diouxXn", conversion))
    return integer_size (modifier, length);
  if (strchr ("aAeEfFgG", conversion))
    return real_size (modifier, length);
  if (conversion == 'c' && length == 0 && !has_width)
    return sizeof (char);
  return NCX_REACH_OBJECT;
}

/* The end of the conversion whose letter is at AT, or NULL.  */

static const char *
skip_conversion (const char *at)
{
  if (*at != '[')
    return at;
  at += at[1] == '^' ? 2 : 1;
  return *at ? strchr (at + 1, ']') : NULL;
}

void
ncx_format_reach_scan (const char *format, int *reach, size_t count)
{
  if (strchr (format, '$'))
    return;

  for (const char *at = format; count > 0 && (at = strchr (at, '%')); at++)
    {
      size_t flags = strspn (++at, "*'I");
      bool stores = !memchr (at, '*', flags);
      size_t width = strspn (at + flags, "0123456789");
      const char *modifier = at + flags + width;
      size_t length = strspn (modifier, "hlLqjztm");

      if (!modifier[length] || !(at = skip_conversion (modifier + length)))
        return;
      if (stores && modifier[length] != '%')
        {
          *reach++ = conversion_reach (modifier, length, width > 0);
          count--;
        }
    }
}
