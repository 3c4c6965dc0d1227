/* Wide streams work, fortified too, and so does a saved `stdout'.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3" "ranks=2 -D_FORTIFY_SOURCE=2" } */
/* { dg-stdin support/input.txt } */

#include "support/agree.h"

#include <locale.h>
#include <wchar.h>

int
main (void)
{
  FILE *saved = stdout;
  wchar_t word[20] = L"";
  int number = 0;

  setlocale (LC_ALL, "C.UTF-8");
  SHOW (wscanf (L"%d", &number));
  SHOW (number);

  FILE *file = fopen ("wide", "a+");
  for (int i = 0; i < 1000; i++)
    fwprintf (file, L"%d \u03c0\u00e9\n", i);
  SHOW (ftell (file));
  rewind (file);
  while (fwscanf (file, L"%d %19ls", &number, word) == 2)
    AGREE (number);
  SHOW (number + digest (word, sizeof word));
  SHOW (fclose (file));

  if (!freopen ("output", "a", stdout))
    return 1;
  wprintf (L"by name\n");
  fputws (L"by pointer\n", saved);
  wprintf (L"by name\n");
  return 0;
}
