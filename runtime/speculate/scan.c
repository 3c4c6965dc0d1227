/* Imitating the scanf family for a clone.  The format is taken one conversion
   at a time, which the C library's sscanf applies to a copy of the text, and
   the result is stored through the clone's view of memory.  */

#include "speculate/scan.h"

#include <string.h>

#include "speculate/view.h"

/* One conversion of a format, with the text before it and "%n" after.  */
struct conversion
{
  char format[NCX_MAX_TEXT + 2];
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

/* Returns the rest of FORMAT.  The clone ends at what might allocate, or is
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
convert (struct ncx_clone *clone, const struct conversion *conversion,
         const char *text, char *to)
{
  uint64_t bytes[NCX_MAX_TEXT / 8] = { 0 };
  int used = -1;
  if (!conversion->letter)
    (void)!sscanf (text, conversion->format, &used);
  else if (sscanf (text, conversion->format, bytes, &used) == 1)
    ncx_view_put (clone, to, bytes,
                  strchr ("sc[", conversion->letter)
                      ? strlen ((char *)bytes) + (conversion->letter != 'c')
                      : conversion->size);
  return used;
}

int
ncx_imitate_scan (struct ncx_clone *clone, struct ncx_input *input,
                  uint64_t source, const uint64_t *arguments)
{
  char format[NCX_MAX_TEXT], text[NCX_MAX_TEXT];
  int stored = 0;
  for (const char *rest = ncx_view_text (clone, format, arguments[0]); *rest;)
    {
      struct conversion conversion;
      rest = parse_conversion (rest, &conversion);
      if (input)
        {
          size_t length = ncx_input_foresee (input, NCX_MAX_TEXT - 1);
          *(char *)mempcpy (text, input->next, length) = 0;
        }
      else
        ncx_view_text (clone, text, source);
      int used = convert (
          clone, &conversion, text,
          conversion.letter ? ncx_word_pointer (arguments[1 + stored]) : NULL);
      if (used < 0)
        break;
      stored += conversion.letter != 0;
      source += used;
      if (input)
        input->next += used;
    }
  return stored;
}
