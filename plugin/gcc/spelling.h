/* Looking a word up in a table, with a hint when it is not there.  */

#ifndef NCX_GCC_SPELLING_H
#define NCX_GCC_SPELLING_H

#include "gcc/compat.h"

struct ncx_word
{
  const char *spelling;
  int value;
};

/* The entry for WORD in TABLE, which ends with a null spelling.  If there is
   none, report an unknown WHAT at WHERE and return NULL.  */
const ncx_word *ncx_word_find (const ncx_word *table, const char *word,
                               const char *what, location_t where);

#endif
