/* Lists of words, and gcc's response files.  */

#include "words.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum
{
  MAX_NESTING = 64
};

void
ncx_driver_fail (const char *format, ...)
{
  va_list values;

  va_start (values, format);
  fputs ("ncxcc: error: ", stderr);
  vfprintf (stderr, format, values);
  fputc ('\n', stderr);
  va_end (values);
  exit (EXIT_FAILURE);
}

void
ncx_words_add (struct ncx_words *words, const char *format, ...)
{
  char **grown = reallocarray (words->word, words->count + 2, sizeof *grown);
  va_list values;

  va_start (values, format);
  if (!grown || vasprintf (&grown[words->count], format, values) < 0)
    ncx_driver_fail ("out of memory");
  va_end (values);
  grown[++words->count] = NULL;
  words->word = grown;
}

/* Cut the next word from *TEXT, in place; NULL if none is left.  As in gcc,
   either kind of quote groups, and a backslash escapes even inside quotes.  */

static char *
cut_word (char **text)
{
  char *in = *text + strspn (*text, " \t\n\v\f\r");
  char *word = in, *out = in, quote = 0;

  if (!*in)
    return NULL;
  for (; *in && (quote || !isspace ((unsigned char)*in)); in++)
    if (*in == '\\' && in[1])
      *out++ = *++in;
    else if (*in == quote)
      quote = 0;
    else if (!quote && (*in == '\'' || *in == '"'))
      quote = *in;
    else
      *out++ = *in;
  *text = *in ? in + 1 : in;
  *out = '\0';
  return word;
}

static bool
expand (struct ncx_words *words, const char *argument, int depth)
{
  FILE *file = argument[0] == '@' ? fopen (argument + 1, "r") : NULL;
  if (!file)
    {
      ncx_words_add (words, "%s", argument);
      return false;
    }
  if (depth == MAX_NESTING)
    ncx_driver_fail ("response file '%s' includes itself", argument + 1);

  char *text = NULL;
  size_t capacity = 0;
  bool empty = getdelim (&text, &capacity, '\0', file) < 0;
  if (ferror (file))
    ncx_driver_fail ("cannot read response file '%s': %m", argument + 1);
  fclose (file);
  for (char *rest = text, *word; !empty && (word = cut_word (&rest));)
    expand (words, word, depth + 1);
  free (text);
  return true;
}

bool
ncx_words_expand (struct ncx_words *words, const char *argument)
{
  return expand (words, argument, 0);
}

/* A quote or a backslash is escaped outside the quotes, where the shell and
   gcc agree on what a backslash means.  */

static void
print_word (const char *word, FILE *out)
{
  bool plain = *word != '\0';
  for (const char *c = word; *c; c++)
    plain &= isalnum ((unsigned char)*c) || strchr ("_-+=/.,:@%", *c);
  if (plain)
    {
      fputs (word, out);
      return;
    }
  fputc ('\'', out);
  for (const char *c = word; *c; c++)
    fprintf (out, strchr ("'\\", *c) ? "'\\%c'" : "%c", *c);
  fputc ('\'', out);
}

void
ncx_words_print (const struct ncx_words *words, size_t first, FILE *out)
{
  for (size_t i = first; i < words->count; i++)
    {
      print_word (words->word[i], out);
      fputc (i + 1 < words->count ? ' ' : '\n', out);
    }
}
