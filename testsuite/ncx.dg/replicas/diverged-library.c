/* Rank 0 also goes on alone if the ranks diverge with a file mapped, at a sort,
   or because one loops for ever.  The file gets rank 0's values, not those that
   another rank has stored since.  */
/* { dg-runs "ranks=3 HOW=sort" "ranks=2 HOW=other-sorts" "ranks=3 HOW=write" "ranks=2 HOW=unmap" "ranks=3 HOW=endless" } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone [^\n]*: ranks diverged[^\n]*\n$} } */

#include <ncx.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 200000
};

extern int ncx_world[]; /* The rank comes first.  */

static int
compare (const void *left, const void *right)
{
  long a = *(const long *)left, b = *(const long *)right;
  return (a > b) - (a < b);
}

static int
count_wrong (long last)
{
  static long saved[N];
  FILE *file = fopen ("data", "rb");
  int wrong = fread (saved, sizeof saved, 1, file) != 1;

  for (int i = 0; i < N; i++)
    wrong += saved[i] != (i < N - 1 ? i : last);
  return wrong;
}

int
main (void)
{
  char how = *getenv ("HOW");
  int rank = ncx_world[0];
  long *a = ncx_map ("data", N * sizeof *a);
#pragma ncx field(a[:N])

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] = how == 's' ? N - 1 - i : i;
  if (how == 'w' && a[N - 1] > 0)
    a[N - 1] = -1 - rank;
  if (how == 'e')
    /* NOLINTNEXTLINE(bugprone-infinite-loop): it is meant to be.  */
    for (volatile int turns = 0; rank != 0; turns ^= 1)
      continue;
  if (how == 'u' ? rank != 0 : how != 'e' && rank == (how == 's'))
    remove ("absent");
  if (how == 's' || (how == 'o' && rank != 0))
    ncx_sort (a, N, sizeof *a, compare);
  ncx_unmap (a);
  printf ("%d wrong\n", count_wrong (how == 'w' ? -1 : N - 1));
}
