/* Text and numbers as C spells them.  */

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "phml/write.h"

static int column;

void
phml_put (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  column += vprintf (format, arguments);
  va_end (arguments);

  const char *newline = strrchr (format, '\n');
  if (newline)
    column = (int)strlen (newline + 1);
}

void
phml_allow_break (void)
{
  if (column > 60)
    phml_put ("\n       ");
}

const char *
phml_escape (const char *text)
{
  char *escaped = ncx_arena_allocate (4 * strlen (text) + 1), *end = escaped;

  /* A question mark could start a trigraph.  */
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    end += sprintf (
        end, isprint (*c) && !strchr ("\"\\?", *c) ? "%c" : "\\%03o", *c);
  return escaped;
}

const char *
phml_real (double x)
{
  static char text[32];

  if (!isfinite (x))
    return isnan (x) ? "NAN" : x < 0 ? "-HUGE_VAL" : "HUGE_VAL";
  int length = sprintf (text, "%.15g", x);
  if (strtod (text, NULL) != x)
    length = sprintf (text, "%.17g", x);
  if (!strpbrk (text, ".e"))
    memcpy (text + length, ".0", sizeof ".0");
  return text;
}
