/* Ranks that diverge as a graph begins leave it to rank 0, also if they have
   divided it before.  */
/* { dg-runs "ranks=2 CALL=0" "ranks=2 CALL=1" } */
/* { dg-timeout 30 } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone [^\n]*: ranks diverged[^\n]*\n$} } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 20000,
  STEPS = 40
};

extern int ncx_world[]; /* The rank comes first.  */

static long now[N], next[N];
static int left[N];

static __attribute__ ((noipa)) void
advance (void)
{
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out > 0 } } */
        next[i] = now[left[i]];
      for (int i = 0; i < N; i++)
        now[i] = next[i];
    }
}

int
main (void)
{
  int parting = *getenv ("CALL") - '0', wrong = 0;

  for (int i = 0; i < N; i++)
    now[i] = i, left[i] = (i + 1) % N;
  for (int call = 0; call < 3; call++)
    {
      if (call == parting && ncx_world[0] == 1)
        remove ("absent");
      advance ();
    }
  for (int i = 0; i < N; i++)
    wrong += now[i] != (i + 3 * STEPS) % N;
  printf ("%d wrong\n", wrong);
}
