/* Each directive leaves a pair of markers, and clauses give addresses and sizes
   for all but plain scalars.  */
/* { dg-options "--ncx-quiet -fsyntax-only -fdump-tree-original=original -Wall -Wextra" } */

#define BINS 16
#define SUM(variable) reduction (+ : variable)

struct grid
{
  double energy, *rows;
  int n;
};

void
f (struct grid *g, double *p, int n)
{
  static int bins[BINS], table[4][8];
  double s = 0;
  int all = 1, top = 0;

#pragma ncx parallel SUM (s), reduction(&& : all) reduction(max : top) independent
  for (int i = 0; i < n; i++)
    s += p[i];
  /* { dg-final { scan-file original {ncx_marker_begin \(\d+\);} } } */

#pragma ncx parallel reduction(| : bins[2:BINS / 2], table) reduction(- : g->energy)
  bins[2] |= table[0][0];
  /* { dg-final { scan-file original {&bins \+ 8, 32, [^,]*&table, 128, [^,]*&g->energy, 8\)} } } */

#pragma ncx lockstep(1 + 1) reduction(+ : p[:n])
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        p[i] += j;
    }

#pragma ncx graph unordered state(*g, p[0:n])
  while (n--)
    p[n] = s;

#pragma ncx speculate
#pragma ncx serial
  do
    n++;
  while (n < all + top);

#pragma ncx tasks
  {
    for (int i = 0; i < n; i++)
      p[i] = 0;
  }
}

/* { dg-final { scan-file-times original {ncx_marker_begin} 7 } } */
/* { dg-final { scan-file-times original {ncx_marker_end} 7 } } */
/* { dg-final { scan-file-not original {ncx_address_probe} } } */
