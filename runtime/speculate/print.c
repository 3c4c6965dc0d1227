/* Imitating sprintf for a clone, exactly, so that it can be in a slice.  The C
   library's snprintf prints one conversion at a time into a buffer, which is
   stored through the clone's view of memory.  Only integers and strings are
   taken: other conversions may allocate, or depend on the thread's locale.  */

#include "speculate/print.h"

#include <string.h>

#include "speculate/view.h"

enum
{
  MOST_DIGITS = 2, /* Of a width or precision.  */
  MOST_SPECIFICATION = 24
};

/* The letter that ends the conversion which starts at PERCENT, or NULL if it
   is not one that is imitated.  */

static const char *
find_letter (const char *percent)
{
  const char *width = percent + 1 + strspn (percent + 1, "-+ #0");
  const char *point = width + strspn (width, "0123456789");
  const char *modifier
      = *point == '.' ? point + 1 + strspn (point + 1, "0123456789") : point;
  const char *letter = modifier + strspn (modifier, "hljzt");
  return *letter
                 && strchr (letter > modifier ? "diouxX" : "diouxXcs%",
                            *letter)
                 && point - width <= MOST_DIGITS
                 && modifier - point <= 1 + MOST_DIGITS
                 && letter - percent < MOST_SPECIFICATION - 1
             ? letter
             : NULL;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* Print ARGUMENT into TEXT by the conversion from PERCENT to LETTER.  Returns
   its length, which is too great if it does not fit.  */

static size_t
convert (struct ncx_clone *clone, char text[NCX_MAX_TEXT], const char *percent,
         const char *letter, uint64_t argument)
{
  char format[MOST_SPECIFICATION], string[NCX_MAX_TEXT];
  *(char *)mempcpy (format, percent, letter + 1 - percent) = 0;
  if (*letter == 's')
    return snprintf (text, NCX_MAX_TEXT, format,
                     ncx_view_text (clone, string, argument));
  return strchr ("ljzt", letter[-1])
             ? snprintf (text, NCX_MAX_TEXT, format, (long)argument)
             : snprintf (text, NCX_MAX_TEXT, format, (int)argument);
}

/* A slice is lost, whereas other code only goes on with a worse guess.  */

static int
give_up (const struct ncx_clone *clone)
{
  if (clone->record)
    ncx_shield_escape ();
  return 0;
}

/* Within a slice, the format is a constant.  */

int
ncx_imitate_print (struct ncx_clone *clone, char *to, size_t room,
                   const uint64_t *arguments)
{
  size_t done = 0, most = room ? room - 1 : 0;
  for (const char *rest = ncx_word_pointer (*arguments); *rest;)
    {
      char buffer[NCX_MAX_TEXT];
      const char *text = rest;
      size_t length = strchrnul (rest, '%') - rest;
      rest += length;
      if (!length)
        {
          const char *letter = find_letter (rest);
          if (!letter)
            return give_up (clone);
          length = convert (clone, buffer, rest, letter,
                            *letter == '%' ? 0 : *++arguments);
          if (length >= NCX_MAX_TEXT - 1)
            return give_up (clone);
          text = buffer;
          rest = letter + 1;
        }
      if (done < most)
        ncx_view_put (clone, to + done, text,
                      length < most - done ? length : most - done);
      done += length;
    }
  if (room)
    ncx_clone_store (clone, to + (done < most ? done : most), 1, 0);
  return (int)done;
}
