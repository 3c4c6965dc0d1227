/* Command lines as lists of words.  The driver ends in exec, so it frees
   nothing.  */

#ifndef NCX_DRIVER_WORDS_H
#define NCX_DRIVER_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct ncx_words
{
  char **word; /* Ends with NULL, unless there are no words.  */
  size_t count;
};

/* Print an error as gcc would, and exit with status 1.  */
_Noreturn void ncx_driver_fail (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Append the word that FORMAT makes.  */
void ncx_words_add (struct ncx_words *words, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Append ARGUMENT or, if it names a response file, the words in that file.
   Return whether it did name one.  */
bool ncx_words_expand (struct ncx_words *words, const char *argument);

/* Print the words from FIRST on as one line, which both a shell and gcc's
   reader of response files split into the same words.  */
void ncx_words_print (const struct ncx_words *words, size_t first, FILE *out);

#endif
