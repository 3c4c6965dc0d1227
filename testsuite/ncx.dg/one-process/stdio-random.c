/* A long random series of calls on streams of every mode gives each rank the
   sequential program's results, also when some are made inside `once'.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=1" "ranks=2" "ranks=3 -O0" "ranks=2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64" } */

#include "support/agree.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static char block[50000];

static size_t
random_size (unsigned choice)
{
  return choice / 64 % (choice & 32 ? sizeof block : 40);
}

static long
take (FILE *file, unsigned choice)
{
  long number = 0;

  switch (choice % 5)
    {
    case 0:
      return getc (file);
    case 1:
      return fgets (block, 300, file) ? digest (block, strlen (block)) : 0;
    case 2:
      return fscanf (file, "%ld", &number) + number;
    case 3:
      return getc (file) == EOF ? 0 : ungetc ('7', file);
    default:
      return digest (block, fread (block, 1, random_size (choice), file));
    }
}

static long
give (FILE *file, unsigned choice)
{
  size_t size = random_size (choice);

  switch (choice % 3)
    {
    case 0:
      return putc ('a' + choice % 26, file);
    case 1:
      return fprintf (file, "%u\n", choice);
    default:
      for (size_t i = 0; i < size; i++)
        block[i] = "12 34\n5"[(i + choice) % 7];
      return fwrite (block, 1, size, file);
    }
}

/* A seek must separate reading from writing.  */

static void
burst (FILE *file, bool writes)
{
  for (int i = rand () % 6; i >= 0; i--)
    {
      unsigned choice = rand ();
      long result;

      if (rand () % 4 == 0)
        {
#pragma ncx once out(result)
          result = writes ? give (file, choice) : take (file, choice);
        }
      else
        result = writes ? give (file, choice) : take (file, choice);
      SHOW (result);
    }
  SHOW (feof (file) + 2 * ferror (file));
  SHOW (ftell (file));
  if (rand () % 2)
    SHOW (fseek (file, 0, SEEK_CUR));
  else
    SHOW (fseek (file, rand () % 90000, SEEK_SET));
  SHOW (ftell (file));
}

int
main (void)
{
  static const char *const modes[] = { "w+", "r+", "r", "a+", "a", "r+b" };
  static const int bufferings[] = { _IOFBF, _IOLBF, _IONBF };

  for (int round = 0; round < 18; round++)
    {
      const char *mode = modes[round % 6];
      FILE *file = fopen ("data", mode);

      if (round >= 12)
        setvbuf (file, NULL, bufferings[round % 3], 0);
      for (int i = round < 12 ? 60 : 6; i > 0; i--)
        burst (file, strchr (mode, '+') ? rand () % 2 : *mode != 'r');
      SHOW (fclose (file));
    }
  return 0;
}
