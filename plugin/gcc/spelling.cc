/* Looking a word up in a table, with a hint when it is not there.  */

#include "gcc/spelling.h"

static void
report_unknown (const auto_vec<const char *> &known, const char *word,
                const char *what, location_t where)
{
  auto_diagnostic_group group;
  char *list;
  const char *hint = candidates_list_and_hint (word, list, known);
  if (hint)
    error_at (where, "unknown %s %qs; did you mean %qs?", what, word, hint);
  else
    {
      error_at (where, "unknown %s %qs", what, word);
      inform (where, "the choices are: %s", list);
    }
  XDELETEVEC (list);
}

const ncx_word *
ncx_word_find (const ncx_word *table, const char *word, const char *what,
               location_t where)
{
  auto_vec<const char *> known;
  for (const ncx_word *entry = table; entry->spelling; entry++)
    {
      if (strcmp (entry->spelling, word) == 0)
        return entry;
      known.safe_push (entry->spelling);
    }
  report_unknown (known, word, what, where);
  return NULL;
}
