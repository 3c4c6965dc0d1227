/* The plugin's options as the driver knows them: their names and help.  */

#include "keys.h"

#include "words.h"

#include <string.h>

#define COUNT(array) (sizeof (array) / sizeof *(array))

static const struct
{
  const char *name, *value, *help;
} keys[] = {
  { "target", "=TARGET", "where regions run: openmp (default), mpi, serial" },
  { "strict", "", "a nest that stays sequential is an error" },
  { "quiet", "", "do not warn of a nest that stays sequential" },
  { "report", "[=FILE]", "say what was decided and why; as JSON in FILE" },
  { "scop", "", "treat #pragma scop as #pragma ncx parallel" },
  { "openmp", "", "take #pragma omp as NCX's directives; drop -fopenmp" },
  { "auto", "", "try every outermost loop as parallel" },
  { "vector-math", "",
    "let regions call vector exp, log, pow...; last bits vary" },
  { "dot", "=FILE", "draw the graphs of tasks blocks, for Graphviz" },
  { "disable", "=LIST", "switch off the optimisations in LIST" },
  { "dump", "[=steps]", "print the model and plans, or also each step" },
};

static const char *const targets[] = { "openmp", "mpi", "serial" };

/* The fewest single-letter edits between NAME and LENGTH bytes of TYPED.  */

static size_t
distance (const char *name, const char *typed, size_t length)
{
  size_t size = strlen (name), row[size + 1];

  for (size_t j = 0; j <= size; j++)
    row[j] = j;
  for (size_t i = 0; i < length; i++)
    {
      size_t diagonal = row[0]++;
      for (size_t j = 0; j < size; j++)
        {
          size_t replace = diagonal + (name[j] != typed[i]);
          diagonal = row[j + 1];
          size_t skip = 1 + (row[j] < diagonal ? row[j] : diagonal);
          row[j + 1] = replace < skip ? replace : skip;
        }
    }
  return row[size];
}

static void
check_target (const char *typed)
{
  for (size_t i = 0; i < COUNT (targets); i++)
    if (strcmp (targets[i], typed) == 0)
      return;
  for (size_t i = 0; i < COUNT (targets); i++)
    if (distance (targets[i], typed, strlen (typed))
        <= strlen (targets[i]) / 2)
      ncx_driver_fail ("unknown target '%s' in '--ncx-target=%s'; "
                       "did you mean '%s'?",
                       typed, typed, targets[i]);
  ncx_driver_fail ("unknown target '%s' in '--ncx-target=%s'; "
                   "the targets are 'openmp', 'mpi' and 'serial'",
                   typed, typed);
}

const char *
ncx_key_target (const char *option)
{
  size_t length = strcspn (option, "=");

  if (distance ("target", option, length) != 0)
    return NULL;
  if (!option[length])
    ncx_driver_fail ("'--ncx-target' needs a value, as in '--ncx-target=mpi'");
  check_target (option + length + 1);
  return option + length + 1;
}

void
ncx_key_check (const char *option)
{
  size_t length = strcspn (option, "=");
  const char *nearest = keys[0].name;

  for (size_t i = 1; i < COUNT (keys); i++)
    if (distance (keys[i].name, option, length)
        < distance (nearest, option, length))
      nearest = keys[i].name;

  size_t edits = distance (nearest, option, length);
  if (edits > strlen (nearest) / 2)
    ncx_driver_fail ("unknown option '--ncx-%s'; see 'ncxcc --help'", option);
  if (edits > 0)
    ncx_driver_fail ("unknown option '--ncx-%s'; did you mean '--ncx-%s%s'?",
                     option, nearest, option + length);
}

void
ncx_keys_describe (void)
{
  for (size_t i = 0; i < COUNT (keys); i++)
    printf ("  --ncx-%s%-*s%s\n", keys[i].name,
            (int)(16 - strlen (keys[i].name)), keys[i].value, keys[i].help);
}
