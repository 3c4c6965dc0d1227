/* Ranks that diverge while steps have run ahead of a convergence test leave
   rank 0 with the arrays of the step that it is in.  */
/* { dg-runs "ranks=3 HOW=call WHO=1 AT=25" "ranks=2 HOW=leave WHO=1 AT=26" "ranks=2 HOW=read WHO=0 AT=27" } */
/* { dg-timeout 60 } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone [^\n]*: ranks diverged[^\n]*\n$} } */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum
{
  N = 20000,
  STEPS = 40
};

extern int ncx_world[]; /* The rank comes first.  */

static long levels[2][N], expected[2][N];

#define STEP(from, to, total)                                     \
  for (int i = 1; i < N - 1; i++)                                 \
    {                                                             \
      (to)[i] = ((from)[i - 1] + (from)[i + 1] + (to)[i]) & 4095; \
      (total) += (to)[i];                                         \
    }

int
main (void)
{
  char how = *getenv ("HOW");
  int at = atoi (getenv ("AT")), who = atoi (getenv ("WHO")), steps = 0;
  int parting = ncx_world[0] == who ? at : -1;
  long wrong = 0, digest = 0;

  for (int i = 0; i < N; i++)
    levels[0][i] = expected[0][i] = i;
#pragma ncx parallel
  while (steps < STEPS)
    {
      long total = 0, *from = levels[steps % 2], *to = levels[!(steps % 2)];
      STEP (from, to, total) /* { dg-profile { here | .ahead > 10 } } */
      digest += total * ++steps;
      if (steps == parting && how == 'c')
        wrong += time (NULL) < 0;
      if (steps == parting && how == 'r')
        wrong += to[N - 9] < 0;
      if (total < 0 || (steps == parting && how == 'l'))
        break;
    }
  for (int t = 0; t < steps; t++)
    {
      long total = 0;
      STEP (expected[t % 2], expected[!(t % 2)], total)
      digest -= total * (t + 1);
    }
  for (int i = 0; i < N; i++)
    wrong += levels[0][i] != expected[0][i] || levels[1][i] != expected[1][i];
  printf ("%ld wrong\n", wrong + (digest != 0));
}
