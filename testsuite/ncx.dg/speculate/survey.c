/* --ncx-auto classifies every loop.  The first two are the paper's.  */
/* { dg-additional-options "--ncx-auto --ncx-report --ncx-report=survey.json" } */
/* { dg-note {\(L1,B1\) 2, \(L1,B2\) 1, \(L1,B3\) 0, .*\(L2,B3\) 1, .*\(L3,B3\) 1} 0 } */
/* { dg-final { scan-file survey.json {"class": "\(L3,B3\)",\s*"exit"} } } */
/* { dg-final { scan-file survey.json {"distance": 2} } } */
/* { dg-final { scan-file survey.json {"\(L1,B1\)": 2} } } */

#include <stdio.h>

struct unit
{
  int class;
  unsigned busy;
} units[100];
int hash[4096], free_entries;
double grid[100][100];

unsigned
earliest (int wanted)
{
  unsigned minclk = -1;
  int i = 0;
  while (units[i].class != 0) /* { dg-note {\(L2,B3\)} } */
    {
      if (units[i].class == wanted && minclk > units[i].busy)
        {
          minclk = units[i].busy; /* { dg-note "'minclk' is carried .* unknown" } */
          if (minclk == 0)
            break;
        }
      i++;
    }
  return minclk;
}

void
compress (void)
{
  int c;
  while ((c = getchar ()) != EOF) /* { dg-note {\(L3,B3\)} } */
    { /* { dg-note "outside input ends it" .-1 } */
      int code = hash[c * 31 % 4096];
      hash[(code ^ c) % 4096] = free_entries;
      if (free_entries < 4096)
        free_entries += code;
    }
}

void
rows (void)
{
  for (int i = 2; i < 100; i++) /* { dg-note {\(L1,B2\)} } */
    for (int j = 1; j < 100; j++) /* { dg-note {\(L1,B1\)} } */
      grid[i][j] = grid[i - 2][j - 1] / 2;
  for (int i = 0; i < 100; i++) /* { dg-note "runs in parallel" } */
    grid[i][0] = i;
}
