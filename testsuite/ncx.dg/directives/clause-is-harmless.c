/* A clause names storage that a loop with no trips never reaches, so working
   out its place must not fault.  */
/* { dg-options "--ncx-quiet -Wall -Wextra -fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O0" "-O2" "-O1 -fsanitize=undefined -fno-sanitize=null" } */

#include <stdio.h>

struct grid
{
  struct grid *coarse;
  long total, *bins;
  int count;
};

__attribute__ ((noipa)) static void
tally (struct grid *g, int **which, int n, int parts)
{
#pragma ncx parallel reduction(+ : g->coarse->total, g->bins[:g->count / parts]) \
    reduction(+ : g[which[0][0]].total)
  for (int i = 0; i < n; i++)
    {
      g->coarse->total += i;
      g->bins[i % (g->count / parts)]++;
    }
}

int
main (void)
{
  long bins[3] = { 0 };
  int zero = 0, *which = &zero;
  struct grid coarse = { 0 }, fine = { &coarse, 0, bins, 6 };
  tally (NULL, NULL, 0, 0);
  tally (&fine, &which, 1000, 2);
  printf ("%ld %ld %ld\n", coarse.total, bins[0], bins[2]);
  return 0;
}
