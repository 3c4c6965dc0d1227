/* Where control depends on a value that differs between ranks, rank 0 goes on
   alone, with its data: those at other ranks, and those still to be computed.
   So it does if another rank crashes.  */
/* { dg-runs "ranks=3 HOW=call" "ranks=2 HOW=read" "ranks=2 HOW=queued" "ranks=3 HOW=fault" } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone [^\n]*: rank[^\n]* (diverged|died)[^\n]*\n$} } */
/* { dg-status 3 } */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum
{
  N = 200000
};

extern int ncx_world[]; /* The rank comes first.  */

static long a[N];
#pragma ncx field(a[:N])

static void
add (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] += i;
}

int
main (void)
{
  char how = *getenv ("HOW");
  int rank = ncx_world[0], wrong = 0;
  int *volatile pointer = rank == 1 ? NULL : &wrong;

  add ();
  wrong += a[0] != 0;
  if (how == 'r')
    wrong += a[N - 1 - rank * N / 4] != N - 1;
  if (how == 'f')
    *pointer += 0 * rank + (a[0] != 0);
  if (how == 'q')
    add ();
  if ((how == 'c' || how == 'q') && rank == 0)
    remove ("absent");
  if (how != 'q')
    add ();
  if (how == 'q' && rank != 0)
    remove ("absent");
  for (int i = 0; i < N; i++)
    wrong += a[i] != 2 * i;
  printf ("%d wrong\n", wrong);
  return 3;
}
