/* Ranks that diverge while a graph's values are divided among them leave it to
   rank 0, with what other code has stored meanwhile.  */
/* { dg-runs "ranks=3 HOW=call WHO=1" "ranks=2 HOW=call WHO=0" "ranks=3 HOW=leave WHO=2" "ranks=2 HOW=read WHO=0" "ranks=2 HOW=read WHO=1" } */
/* { dg-timeout 60 } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone [^\n]*: ranks diverged[^\n]*\n$} } */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum
{
  N = 20000,
  STEPS = 40,
  PARTING = 25
};

extern int ncx_world[]; /* The rank comes first.  */

static long now[N], next[N], expected[2][N];
static int left[N];

int
main (void)
{
  char how = *getenv ("HOW");
  int parting = ncx_world[0] == *getenv ("WHO") - '0' ? PARTING : -1;
  long sum = 0;

  for (int i = 0; i < N; i++)
    now[i] = expected[0][i] = i, left[i] = (i + 1) % N;
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out > 20 and .spread > 20 and .spread < 30 } } */
        next[i] = now[left[i]] + 1;
      for (int i = 0; i < N; i++)
        now[i] = next[i];
      now[N - 5] = t;
      if (t == parting && how == 'c')
        sum += time (NULL) < 0;
      if (t == parting && how == 'r')
        sum += now[N / 2] < 0;
      if (t == parting && how == 'l')
        break;
    }
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++)
        expected[!(t % 2)][i] = expected[t % 2][left[i]] + 1;
      expected[!(t % 2)][N - 5] = t;
    }
  for (int i = 0; i < N; i++)
    sum += now[i] != expected[STEPS % 2][i];
  printf ("%ld wrong\n", sum);
}
